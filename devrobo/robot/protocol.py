"""What every backend offers, and all that a real rig offers: trajectories in, readings out."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from devrobo.arrays import Array
from devrobo.robot.trajectory import Trajectory

if TYPE_CHECKING:  # It brings MuJoCo, which a reader of memories has no use for.
    from devrobo.robot.rig import Rig

STILL_SPEED = 0.02
STILL_SECONDS = 0.05


@dataclass(slots=True)
class Reading:
    """The sensors at one control period.

    Attributes:
        time: Robot time in seconds.
        positions: Measured joint positions, in the order of `Rig.joints`.
        wrenches: For each arm, the force and torque on its hand, in the hand's frame, untared.
    """

    time: float
    positions: Array
    wrenches: Array

    def is_still_since(self, before: "Reading") -> bool:
        """Whether no joint has moved to speak of since a reading `STILL_SECONDS` or more ago."""
        travel = abs(self.positions - before.positions).max()
        return bool(travel <= STILL_SPEED * (self.time - before.time))


class Robot(Protocol):
    """A rig's controllers and sensors. No call waits for ever: a fault is a `DevroboError`."""

    @property
    def rig(self) -> "Rig":
        """The cell that this robot is."""

    def moving(self) -> AbstractContextManager[Reading]:
        """Bracket a motion, and give the newest reading. Inside, call `read` without pause."""

    def passed(self) -> Sequence[Reading]:
        """At the start of a motion: the last few readings that went by since the one before."""

    def read(self) -> Reading:
        """Wait for the next control period's reading."""

    def send(self, controller: str, trajectory: Trajectory) -> None:
        """Replace a controller's trajectory with this one, without waiting for it.

        A trajectory of one point is a hold, and goes the quickest way. To a gripper, it is a goal.
        """

    def awaited(self) -> Collection[str]:
        """The controllers yet to take up their trajectory, and the grippers yet to arrive or stall.

        Raises for one that has rejected or aborted what it was sent, or has left.
        """
