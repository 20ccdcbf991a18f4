"""Hands behind gripper actions, which take a goal and go there at their own pace."""

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.protocol import STILL_SECONDS, Reading, Robot
from devrobo.robot.rig import Hand, Rig
from devrobo.robot.trajectory import hold

TOLERANCE_SHARE = 0.01  # Of a gripper's stroke.
ROUNDING = 1e-9


def gripper_hands(rig: Rig) -> list[Hand]:
    """The hands that take goals, and not trajectories."""
    return [arm.hand for arm in rig.arms.values() if arm.hand.gripper]


def grip_tolerance(rig: Rig, hand: Hand) -> float:
    """How near its goal a gripper has arrived, and how far it must go to have moved."""
    limits = rig.model.limits[hand.joints[0]]
    return TOLERANCE_SHARE * (limits.upper - limits.lower)


def goals_along(planned: Array) -> Array:
    """For each of a joint's setpoints, where the opening or closing then under way will end."""
    steps = np.diff(planned)
    directions = np.sign(steps) * (abs(steps) > ROUNDING)
    ends = np.append(np.flatnonzero(np.diff(directions)) + 1, len(steps))
    return planned.take(ends[np.searchsorted(ends[:-1], np.arange(len(planned)), side="right")])


class Fingers:
    """Watches a gripper's joint since its last goal.

    Attributes:
        position: At the last reading.
        has_moved: Whether it has moved at all.
        rested: Seconds since it last moved.
    """

    def __init__(self, rig: Rig, hand: Hand, reading: Reading) -> None:
        self.column = rig.span(hand).start
        self.tolerance = grip_tolerance(rig, hand)
        self.position = self._anchor = reading.positions.item(self.column)
        self.has_moved, self.rested, self._since = False, 0.0, reading.time

    def observe(self, reading: Reading) -> None:
        """Take in a reading."""
        self.position = reading.positions.item(self.column)
        if abs(self.position - self._anchor) > self.tolerance:
            self.has_moved, self._anchor, self._since = True, self.position, reading.time
        self.rested = reading.time - self._since


class Grip:
    """Gives one gripper its goals. Each new goal might loosen it, so none is repeated.

    Attributes:
        goal: The last one given.
        is_under_way: Whether the fingers have yet to arrive or stall.
    """

    def __init__(self, robot: Robot, hand: Hand, reading: Reading) -> None:
        self._robot, self._hand = robot, hand
        self._fingers = Fingers(robot.rig, hand, reading)
        self.column = self._fingers.column
        self.goal = self._earlier_goal = self._fingers.position
        self.is_under_way = False

    def aim(self, goal: float, reading: Reading) -> None:
        """Send the fingers somewhere, unless that is their goal already."""
        if abs(goal - self.goal) > self._fingers.tolerance:
            self._earlier_goal, self.goal, self.is_under_way = self.goal, goal, True
            self._fingers = Fingers(self._robot.rig, self._hand, reading)
            self._robot.send(self._hand.controller, hold(self._hand.joints, np.array([goal]), 0))

    def hold(self, goal: float, reading: Reading) -> None:
        """Like `aim`, for a goal that no stop will undo."""
        if abs(goal - self.goal) > self._fingers.tolerance:
            self.aim(goal, reading)
            self._earlier_goal = goal

    def observe(self, reading: Reading, is_under_way: bool) -> None:
        """Take in a reading, and whether the gripper has yet to arrive or stall."""
        self._fingers.observe(reading)
        self.is_under_way = is_under_way

    def resting_goal(self) -> float:
        """The goal for a stop: it halts fingers that move, and keeps whatever they grip."""
        if not self.is_under_way:
            return self.goal
        if not self._fingers.has_moved:  # The goal may yet be taken up, and must then be undone.
            return self._earlier_goal
        return self._fingers.position if self._fingers.rested < STILL_SECONDS else self.goal
