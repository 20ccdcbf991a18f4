"""Lets a person lead the arms by hand, and records where they go."""

from collections.abc import Callable
from queue import SimpleQueue

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.trace import Felt, Trace
from devrobo.skills.teaching.motion import LONGEST_SECONDS, TaughtMotion
from devrobo.skills.teaching.smoothing import smooth

# A joint follows only what deflects it further than this, so it neither drifts nor sags.
ARM_SLACK = 0.002
FINGER_SLACK_SHARE = 0.015  # Of its range.


class Guiding:
    """The setpoints trail the measured positions, which leaves a person only the damping to feel.

    They never trail into the cell or out of range, so there the arm pushes back.
    """

    def __init__(self, arms: Arms) -> None:
        self._arms, rig = arms, arms.rig
        self._slack = np.where(
            rig.is_arm_joint, ARM_SLACK, FINGER_SLACK_SHARE * (rig.upper - rig.lower)
        )
        for hand in (arm.hand for arm in rig.arms.values() if arm.hand.gripper):
            self._slack[rig.span(hand)] = np.inf
        self._postures: SimpleQueue[tuple[slice, list[float]]] = SimpleQueue()

    def set_posture(self, arm: str, posture: str) -> None:
        """From any thread: have a hand take a posture, and keep it against what it grips."""
        hand = self._arms.rig.arm(arm).hand
        self._postures.put((self._arms.rig.span(hand), hand.posture(posture)))

    def record(
        self, attend: Callable[[Callable[[Felt], bool]], None], seconds: float = LONGEST_SECONDS
    ) -> TaughtMotion:
        """Record for some seconds of robot time, or until `attend` returns sooner.

        Args:
            attend: Guards the arms until its argument says so, as `Guard.watch` does.
        """
        arms, guard = self._arms, self._arms.guard
        arms.tare()
        seen = arms.look() if arms.has_camera else []
        wanted, shown = guard.setpoints.copy(), list[Felt]()

        def follow(felt: Felt) -> bool:
            time, wrenches, measured = felt
            self._trail(wanted, measured)
            guard.nudge(wanted)
            shown.append(
                (time, wrenches, np.where(arms.rig.is_arm_joint, measured, guard.setpoints))
            )
            return time - shown[0][0] >= min(seconds, LONGEST_SECONDS)

        try:
            attend(follow)
        finally:
            arms.take_over()
        return smooth(arms.rig, Trace.of(shown), seen)

    def _trail(self, wanted: Array, measured: Array) -> None:
        while not self._postures.empty():
            span, posture = self._postures.get()
            wanted[span], self._slack[span] = posture, np.inf
        trailing = np.isfinite(self._slack)
        wanted[trailing] = self._arms.guard.setpoints.clip(
            measured - self._slack, measured + self._slack
        )[trailing]
