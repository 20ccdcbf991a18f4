"""The simulated camera, and sight through it in one process."""

from collections.abc import Callable
from functools import cache

import numpy as np

from devrobo.robot.protocol import Reading
from devrobo.robot.sight import Look, SeenObject
from devrobo.sim.depth_noise import spoil
from devrobo.sim.physics import DepthImage
from devrobo.sim.simulation import Simulation

CAMERA_STREAM = 1  # Keeps the camera's noise apart from all else that a seed fixes.


def simulated_camera(simulation: Simulation, seed: int = 0) -> Callable[[], DepthImage]:
    """Call what this returns for an image of the scene as it is, with the rig's noise."""
    random = np.random.default_rng([seed, CAMERA_STREAM])
    return lambda: spoil(simulation.physics.depth(), simulation.robot.rig.noise, random)


def simulated_look(simulation: Simulation, seed: int = 0) -> Look:
    """For `Arms(robot, look=...)`. Nothing is imported or built before the first look."""
    rig, take = simulation.robot.rig, simulated_camera(simulation, seed)

    @cache
    def start() -> Look:
        from devrobo.perception.objects import ObjectFinder, to_cloud

        finder, intrinsics = ObjectFinder(rig), rig.require_camera().intrinsics
        return lambda reading: finder.see(to_cloud(take(), intrinsics), reading.positions).objects

    def look(reading: Reading) -> list[SeenObject]:
        return start()(reading)

    return look
