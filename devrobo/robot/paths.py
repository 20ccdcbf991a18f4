"""Turns fingertip targets into a joint trajectory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, hypot, isfinite

import numpy as np
from numpy.typing import ArrayLike

from devrobo.arrays import Array
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import rotation_matrix, rotation_vector
from devrobo.robot.trajectory import Trajectory, time_path

KNOT_SPACING = 0.04
METRES_PER_RADIAN = 0.15  # Turning a hand or a finger counts as travel at this radius.


@dataclass(frozen=True)
class Target:
    """Where a hand should be, in the world frame.

    Attributes:
        position: Of the named `tip`.
        rotation: Of the hand's frame.
        posture: One of the hand's postures, or None to keep the present one.
        force: What the tip should exert there on whatever it touches.
    """

    position: Array
    rotation: Array
    tip: str = "fingers"
    posture: str | None = None
    force: Array = field(default_factory=lambda: np.zeros(3))

    def shifted(self, offset: ArrayLike) -> "Target":
        """The same, moved by an offset."""
        return replace(self, position=self.position + np.asarray(offset))

    def pressing(self, force: ArrayLike) -> "Target":
        """The same, exerting a force."""
        return replace(self, force=np.asarray(force, dtype=float))


@dataclass(frozen=True)
class Stance:
    """Where the joints should be, and the setpoints that also press as hard as wanted."""

    positions: Array
    setpoints: Array


@dataclass(frozen=True)
class Motion:
    """Timed setpoints, and the path that the joints take while they press as hard as wanted."""

    trajectory: Trajectory
    path: Array

    @property
    def end(self) -> Stance:
        """Where it leaves the arms."""
        return Stance(self.path[-1], self.trajectory.positions[-1])


class PathPlanner:
    """Plans straight lines for fingertips and for joints, slowed to a share of full speed."""

    def __init__(self, rig: Rig, kinematics: Kinematics, speed_share: Callable[[], float]) -> None:
        self._speed_share = speed_share
        self._rig = rig
        self._kinematics = kinematics

    def through(
        self, start: Stance, routes: Mapping[str, Sequence[Target]], speed: float
    ) -> Motion:
        """Lead each named arm through its targets. They start and end together."""
        if not 0 < speed < np.inf:
            raise BadInputError(f"A speed must be a positive number, not {speed}.")
        if not routes:
            raise BadInputError("A motion needs a target for at least one arm.")
        legs = {arm: self._legs(start.positions, arm, route) for arm, route in routes.items()}
        length = max(len(route) * max(leg.length for leg in route) for route in legs.values())
        count = max(2, ceil(length / KNOT_SPACING), *map(len, legs.values()))

        knots, setpoints = [start.positions], [start.setpoints]
        for knot in range(1, count + 1):
            positions, offsets = knots[-1].copy(), start.setpoints - start.positions
            for arm, route in legs.items():
                index = ceil(knot * len(route) / count) - 1
                share = knot * len(route) / count - index
                positions = self._reach(positions, arm, route[index], share)
                self._press(offsets, positions, arm, route[index].end)
            knots.append(positions)
            setpoints.append(positions + offsets)
        return self._finish(np.array(knots), np.array(setpoints), length / speed)

    def to_joints(self, start: Stance, goal: Array, speed: float) -> Motion:
        """Move all joints in proportion, the arms' at no more than `speed` radians a second."""
        angle = float(np.abs(goal - start.positions)[self._rig.is_arm_joint].max())
        knots = np.linspace(start.positions, goal, 2 + ceil(angle / 0.05))
        return self._finish(knots, np.linspace(start.setpoints, goal, len(knots)), angle / speed)

    def _legs(self, positions: Array, arm: str, route: Sequence[Target]) -> list["_Leg"]:
        hand = self._rig.arm(arm).hand
        if len({target.tip for target in route}) != 1:
            raise BadInputError(f"The {arm} arm needs one or more targets, all for the same tip.")
        position, rotation = self._kinematics.pose(positions, arm, route[0].tip)
        posture = positions[self._rig.span(hand)]
        legs = []
        for end in route:
            if not isfinite(end.position.sum() + end.rotation.sum() + end.force.sum()):
                raise DevroboError(ErrorCode.UNSAFE_MOTION, f"A target is not finite: {end}.")
            if hypot(*end.force.tolist()) > self._rig.limits.force:
                raise DevroboError(
                    ErrorCode.UNSAFE_MOTION,
                    f"A target presses harder than the rig's limit of {self._rig.limits.force} N.",
                )
            shape = posture if end.posture is None else np.array(hand.posture(end.posture))
            turn = rotation_vector(end.rotation @ rotation.T)
            legs.append(_Leg(end, end.position - position, turn, shape, shape - posture))
            position, rotation, posture = end.position, end.rotation, shape
        return legs

    def _reach(self, start: Array, arm: str, leg: "_Leg", share: float) -> Array:
        left = 1 - share
        start[self._rig.span(self._rig.arms[arm].hand)] = leg.posture - left * leg.reshape
        position = leg.end.position - left * leg.shift
        rotation = rotation_matrix(-left * leg.turn) @ leg.end.rotation
        return self._kinematics.solve(start, arm, leg.end.tip, position, rotation)

    def _press(self, offsets: Array, positions: Array, arm: str, target: Target) -> None:
        group = self._rig.arms[arm]
        offsets[self._rig.span(group)] = offsets[self._rig.span(group.hand)] = 0
        if target.force.any():
            offsets += self._kinematics.deflection(positions, arm, target.tip, target.force)

    def _finish(self, knots: Array, setpoints: Array, seconds: float) -> Motion:
        rig, share = self._rig, self._speed_share()
        setpoints = setpoints.clip(rig.lower, rig.upper)
        trajectory = time_path(rig.joints, setpoints, seconds / share, rig.top_speeds * share)
        return Motion(trajectory, knots)


@dataclass(frozen=True)
class _Leg:
    """A straight stretch: its end, and how far the tip, the hand and the fingers go to reach it."""

    end: Target
    shift: Array
    turn: Array
    posture: Array
    reshape: Array

    @property
    def length(self) -> float:
        angle: float = max(hypot(*self.turn.tolist()), max(map(abs, self.reshape.tolist())) / 2)
        return max(hypot(*self.shift.tolist()), METRES_PER_RADIAN * angle)
