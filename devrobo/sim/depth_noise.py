"""What makes a simulated depth image imperfect, whichever engine drew it."""

import numpy as np

from devrobo.robot.simulated import Noise
from devrobo.sim.physics import DepthImage

EDGE_STEP = 0.02
EDGE_ODDS = 10  # How many times likelier a hole is at an edge.


def spoil(depth: DepthImage, noise: Noise, random: np.random.Generator) -> DepthImage:
    """Add a triangulating camera's errors: noise that grows with the square of depth, and holes.

    Holes are NaN, as REP 117 has it. They are likelier where the depth jumps.
    """
    measured = np.where(np.isfinite(depth), depth, np.float32(0))
    noisy: DepthImage = depth + noise.depth * measured**2 * random.standard_normal(
        depth.shape, np.float32
    )
    edges = np.zeros(depth.shape, bool)
    edges[1:] = np.abs(np.diff(measured, axis=0)) > EDGE_STEP
    edges[:, 1:] |= np.abs(np.diff(measured, axis=1)) > EDGE_STEP
    chance = noise.depth_holes / (1 + (EDGE_ODDS - 1) * float(edges.mean()))
    draws = random.random(depth.shape, np.float32)
    noisy[(draws < chance) | edges & (draws < EDGE_ODDS * chance)] = np.nan
    return noisy
