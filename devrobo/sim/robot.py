"""A simulated rig: physics behind controllers and imperfect sensors."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from devrobo.robot.protocol import Reading
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory
from devrobo.robot.wrenches import distortions
from devrobo.sim.controllers import Controllers
from devrobo.sim.physics import Physics
from devrobo.sim.sensors import sensor_errors


class SimulatedRobot:
    """Implements `Robot`. Time passes only in `read`, one control period a call.

    Attributes:
        onlookers: Called with each reading: the partner, who waits for free hands, and cameras.
    """

    def __init__(self, rig: Rig, physics: Physics, random: np.random.Generator) -> None:
        self.rig = rig
        self.onlookers: list[Callable[[Reading], None]] = []
        self._physics = physics
        self.controllers = Controllers(rig)
        self._errors = sensor_errors(rig, random)
        self._distortions = distortions(rig.as_built)
        self._period = rig.period
        self._ticks = 0
        self.latest = self.read()

    @contextmanager
    def moving(self) -> Iterator[Reading]:
        """Give the newest reading."""
        yield self.latest

    def passed(self) -> Sequence[Reading]:
        """None, since time stands still between motions."""
        return ()

    def read(self) -> Reading:
        """Simulate one control period."""
        positions, wrenches = self._physics.step(*self.controllers.update())
        position_error, wrench_error = next(self._errors)
        wrenches = wrenches + wrench_error  # Noise enters before a dead band.
        for distort in self._distortions:
            wrenches = distort(positions, wrenches)
        self._ticks += 1
        self.latest = Reading(self._ticks * self._period, positions + position_error, wrenches)
        for gripper in self.controllers.grippers.values():
            gripper.observe(self.latest)
        for onlooker in self.onlookers:
            onlooker(self.latest)
        return self.latest

    def send(self, controller: str, trajectory: Trajectory) -> None:
        """Replace a controller's trajectory with this one, starting now."""
        self.controllers.command(controller, trajectory, self.latest)

    def awaited(self) -> Collection[str]:
        """The grippers that have yet to arrive or stall."""
        return [name for name, gripper in self.controllers.grippers.items() if gripper.is_under_way]
