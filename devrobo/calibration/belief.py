"""The cell as far as it has been measured, and the motions that are safe in it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from devrobo.arrays import Array
from devrobo.calibration.room import Margins, Pairs, Room
from devrobo.calibration.shapes import Shapes
from devrobo.errors import DevroboError
from devrobo.robot.clearance import Clearance
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.paths import Motion, PathPlanner, Stance, Target
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import rotation_matrix

UP = np.array([0.0, 0.0, 1.0])
TURNS = (0, 45, -45, 90, -90, 135, -135, 180)
CHECK_STEP = 0.05  # Radians.

Way = list[Array]
"""The joint positions to pass through from home, each in a straight line from the last."""


@dataclass(frozen=True)
class Stroke:
    """A straight approach that should end by touching.

    Attributes:
        way: To where it starts.
        end: Where the hand gives up.
        onto: The links that it may touch.
    """

    arm: str
    way: Way
    end: Target
    onto: Collection[str]


def level(heading: float) -> Array:
    """The direction along the table at this angle from the x axis."""
    return np.array([np.cos(heading), np.sin(heading), 0])


def leaning(heading: float, angle: float) -> Array:
    """The rotation that swings a hand from pointing down towards a heading."""
    return rotation_matrix(angle * np.cross(level(heading), UP))


class Belief:
    """A rig, and the margins that cover what is not known of it yet. It moves nothing."""

    def __init__(self, rig: Rig, margins: Margins, speed_share: Callable[[], float]) -> None:
        self.rig, self.margins = rig, margins
        self.kinematics, self.shapes, self.clearance = Kinematics(rig), Shapes(rig), Clearance(rig)
        self.room = Room(self.shapes, margins, rig.home)
        self._planner = PathPlanner(rig, self.kinematics, speed_share)

    def tip(self, positions: Array, arm: str) -> Target:
        """The pose of a hand's first tip."""
        tip = next(iter(self.rig.arms[arm].hand.tips))
        return Target(*self.kinematics.pose(positions, arm, tip), tip=tip)

    def upright(self, arm: str) -> Array:
        """The rotation of a hand that points down, as like its home as can be."""
        across = self.tip(self.rig.home, arm).rotation
        heading = np.arctan2(across[1, 0] + across[0, 1], across[0, 0] - across[1, 1])
        return np.column_stack([level(heading), level(heading - np.pi / 2), -UP])

    def tilted(self, arm: str, side: float, angle: float) -> list[Array]:
        """The rotations of a hand that leans to one of its sides, the least turned first."""
        tilt = leaning(side, angle) @ self.upright(arm)
        return [rotation_matrix(np.radians(turn) * UP) @ tilt for turn in TURNS]

    def reach(self, arm: str) -> Array:
        """From a hand's frame to its tip, along the hand's axes."""
        tip = self.tip(self.rig.home, arm)
        origin, axes = self.kinematics.frame(self.rig.home, self.rig.arms[arm].hand.frame)
        return np.asarray((tip.position - origin) @ axes)

    def posed(self, start: Array, arm: str, position: Array, rotation: Array) -> Array | None:
        """The joint positions with one hand's tip moved to a pose, if it reaches there."""
        try:
            return self.kinematics.solve(start, arm, self.tip(start, arm).tip, position, rotation)
        except DevroboError:
            return None

    def is_clear(self, corners: Sequence[Array]) -> bool:
        """Whether straight lines through these joint positions keep the margins."""
        for start, end in pairwise(corners):
            path = np.linspace(start, end, 2 + ceil(abs(end - start).max() / CHECK_STEP))
            if not self.room.admits(path[:0:-1]) or self.clearance.obstruction(path):
                return False
        return True

    def way_to(self, arm: str, position: Array, rotation: Array) -> Way | None:
        """The way to a pose for one hand, if there is a straight one."""
        goal = self.posed(self.rig.home, arm, position, rotation)
        return [goal] if goal is not None and self.is_clear([self.rig.home, goal]) else None

    def stroke(
        self, arm: str, way: Way, travel: Array, onto: Collection[str], meant: Pairs
    ) -> Stroke | None:
        """An approach from the end of a way, if it keeps the margins of all pairs not `meant`."""
        end = self.tip(way[-1], arm).shifted(travel)
        try:
            path = self.line(way[-1], arm, end, 1.0).path
        except DevroboError:
            return None
        is_clear = self.room.admits(path, meant) and not self.clearance.obstruction(path, onto)
        return Stroke(arm, way, end, onto) if is_clear else None

    def line(self, start: Array, arm: str, end: Target, speed: float) -> Motion:
        """A straight motion of one hand."""
        return self._planner.through(Stance(start, start), {arm: [end]}, speed)

    def swing(self, start: Array, end: Array, speed: float) -> Motion:
        """A straight motion of the joints."""
        return self._planner.to_joints(Stance(start, start), end, speed)
