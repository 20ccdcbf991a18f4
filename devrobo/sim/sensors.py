"""What makes simulated sensors imperfect: noise, bias and drift."""

from collections.abc import Iterator

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.rig import Rig

BLOCK = 1000  # Periods drawn at a time.
DRIFT_MEMORY_SECONDS = 3600  # Drift wanders about the bias, so it stays bounded over weeks.


def sensor_errors(rig: Rig, random: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """For each control period, what to add to the joint positions and to the wrenches."""
    noise, shape = rig.noise, (BLOCK, len(rig.arms), 6)
    bias = random.normal(0, np.repeat([noise.force_bias, noise.torque_bias], 3), shape[1:])
    step = np.repeat([noise.force_drift, noise.torque_drift], 3) * rig.period**0.5
    jitter = np.repeat([noise.force, noise.torque], 3)
    rounding = 3**0.5 * noise.position  # An encoder errs evenly within one count.
    drift = np.zeros(shape)
    while True:
        remembered = drift[-1] * np.exp(-BLOCK * rig.period / DRIFT_MEMORY_SECONDS)
        drift = remembered + (step * random.standard_normal(shape)).cumsum(axis=0)
        positions = random.uniform(-rounding, rounding, (BLOCK, len(rig.joints)))
        yield from zip(
            positions, bias + drift + jitter * random.standard_normal(shape), strict=True
        )
