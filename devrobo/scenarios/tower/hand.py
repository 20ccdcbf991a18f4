"""How one hand, a parallel gripper, comes to an object, holds it and leaves."""

from math import atan2, pi

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.rotations import from_rpy
from devrobo.robot.sight import SeenObject

ARM = "right"
UP = np.array([0.0, 0.0, 1.0])
CLEARANCE = 0.025
CEILING = 0.385  # As high as the thumb reaches over the whole workplace.
SPEED = 0.45
TOUCH_SPEED, TOUCH_FORCE = 0.04, 3.0
LEAST_SQUEEZE = 0.004
NEAR_HOME = 0.03
STEADYING_SECONDS = 0.3  # The arm sways after a stop, and the jaws centre in one direction only.


class Hand:
    """That of one arm. Its targets are the thumb's.

    Attributes:
        home: Where the thumb is when the arm is at home.
    """

    def __init__(self, arms: Arms, arm: str) -> None:
        self._arms, self._arm, self._hand = arms, arm, arms.rig.arm(arm).hand
        self.tip_radius = self._hand.tip_radius
        self.home = Target(*arms.kinematics.pose(arms.rig.home, arm, "thumb"), tip="thumb")

    @property
    def thumb(self) -> Target:
        """Where it is now."""
        return self._arms.pose(self._arm, "thumb")

    @property
    def is_gripping(self) -> bool:
        """Whether something keeps the jaws from closing as far as they are told."""
        told, measured = self._arms.guard.setpoints, self._arms.guard.reading.positions
        return self._thumb_offset(told) - self._thumb_offset(measured) > LEAST_SQUEEZE

    def downward(self, heading: float) -> Array:
        """Pointing down, with the fingers at this heading or its opposite: the nearer to home's."""
        least = atan2(self.home.rotation[1, 0], self.home.rotation[0, 0]) - pi / 2
        return from_rpy([pi, 0, least + (heading - least) % pi])

    def across(self, target: SeenObject) -> Array:
        """With jaws that close on an object's width."""
        return self.downward(pi / 2 + (0 if target.features["round"] > 0.5 else target.yaw))

    def centred(self, point: Array, rotation: Array, posture: str) -> Target:
        """With its axis through a point, and its thumb's tip as high as that."""
        offset = self._thumb_offset(self._with_posture(posture))
        return Target(point + offset * rotation[:, 0], rotation, "thumb", posture)

    def move(self, target: Target, speed: float = SPEED) -> None:
        """In a straight line."""
        self._arms.move({self._arm: target}, speed)

    def touch(self, target: Target, force: float = TOUCH_FORCE, speed: float = TOUCH_SPEED) -> bool:
        """Move until resisted. False if the target comes first."""
        return self._arms.touch({self._arm: target}, force, speed)

    def come_over(self, target: Target, highest: float) -> None:
        """From home to above a target, over things this high."""
        clear = highest + CLEARANCE
        if self.thumb.position[2] < clear:
            self.move(at_height(self.thumb, clear))
        self.move(at_height(target, clear))

    def close_on(self, target: SeenObject) -> bool:
        """Pinch an object that is between the jaws. False if they stay empty."""
        self._arms.wait(STEADYING_SECONDS)
        self._arms.move_joints(self._with_posture("pinch"))
        if held := self.is_gripping:
            self._arms.carry(self._arm, target.position, target.size, from_rpy([0, 0, target.yaw]))
        return held

    def let_go(self, highest: float) -> None:
        """Open the jaws, and leave."""
        self._arms.let_go(self._arm)
        self._arms.move_joints(self._with_posture("wide"))
        self.leave(highest)

    def leave(self, highest: float) -> None:
        """Rise over things this high, and come down only where that is safe: at home."""
        clear = max(highest + CLEARANCE, self.thumb.position[2])
        self.move(at_height(self.thumb, clear))
        if clear > self.home.position[2]:
            self.move(at_height(self.home, clear))
        self._arms.go_home()

    def _thumb_offset(self, joints: Array) -> float:
        """How far the thumb lies from the hand's axis at these joint positions: less than 0."""
        kinematics = self._arms.kinematics
        origin, axes = kinematics.frame(joints, self._hand.frame)
        return float((kinematics.pose(joints, self._arm, "thumb")[0] - origin) @ axes[:, 0])

    def _with_posture(self, posture: str) -> Array:
        joints = self._arms.guard.setpoints.copy()
        joints[self._arms.rig.span(self._hand)] = self._hand.posture(posture)
        return joints


def at_height(target: Target, height: float) -> Target:
    """The same, straight above or below."""
    return target.shifted((min(height, CEILING) - target.position[2]) * UP)


def park(arms: Arms, arm: str = ARM) -> None:
    """Set down what is held, on whatever is under it, and go home over any tower."""
    hand = Hand(arms, arm)
    if np.linalg.norm((hand.thumb.position - hand.home.position)[:2]) > NEAR_HOME:
        if hand.is_gripping:
            told = Target(
                *arms.kinematics.pose(arms.guard.setpoints, arm, "thumb"), "thumb", "pinch"
            )
            hand.touch(at_height(told, 2 * hand.tip_radius))
        hand.let_go(CEILING)
    arms.let_go(arm)
    arms.go_home()
