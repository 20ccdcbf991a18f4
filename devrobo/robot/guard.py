"""Runs trajectories under the checks that hold for every motion, and stops the arms."""

from collections.abc import Callable
from contextlib import suppress
from math import hypot, isfinite

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.protocol import STILL_SECONDS, Reading, Robot
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory, hold

SETTLE_PERIODS = 2  # A trajectory may start this late.
STOP_SECONDS = 1.0
EASE_SECONDS = 0.1

Felt = tuple[float, Array]
"""A robot time, and the tared wrenches then."""


def stop_trajectories(rig: Rig, setpoints: Array) -> dict[str, Trajectory]:
    """For each controller, the one point that holds it at these setpoints.

    A controller sets out from the measured position. So an arm lets go of any force at once, and
    eases back if it has gone on since the reading. A hand would lose its grip that way.
    """
    hands = {arm.hand.controller for arm in rig.arms.values()}
    return {
        controller: hold(rig.joints, setpoints, 0 if controller in hands else EASE_SECONDS).select(
            joints
        )
        for controller, joints in rig.controllers.items()
    }


class Guard:
    """The only sender of trajectories. Whatever ends a motion early, the arms are left holding.

    Attributes:
        bias: What each wrist reads when nothing touches its hand.
        setpoints: The last joint setpoints sent.
        reading: The last sound reading.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._rig = rig = robot.rig
        self._limits = rig.limits
        self._interruption: DevroboError | None = None
        self._is_arm = rig.is_arm_joint.astype(float)
        self.bias = np.zeros((len(rig.arms), 6))
        self.reading = self.look()
        self.setpoints = self.reading.positions

    def interrupt(self, reason: DevroboError) -> None:
        """From any thread: end the present motion, and each later one, with this error."""
        self._interruption = self._interruption or reason

    def resume(self) -> None:
        """Allow motion again after `interrupt`."""
        self._interruption = None

    def raise_if_interrupted(self) -> None:
        """Raise the error that `interrupt` was given, if any."""
        if self._interruption:
            raise self._interruption

    def look(self) -> Reading:
        """The newest reading."""
        with self._robot.moving() as reading:
            return self._accept(reading)

    def run(
        self, trajectory: Trajectory, until: Callable[[Array], bool] | None = None
    ) -> tuple[list[Felt], bool]:
        """Follow a trajectory for all joints to its end, or until the tared wrenches say so.

        Returns:
            What was felt, and whether `until` ended the motion.
        """
        self.raise_if_interrupted()
        planned, _ = trajectory.sample_every(self._rig.period)
        rate, last = self._rig.control_rate, len(planned) - 1
        felt: list[Felt] = []
        with self._robot.moving() as start:
            reading = self._accept(start)
            self._check_tracking(start.positions, planned[0], "is not at the start of")
            end = start.time + trajectory.duration + SETTLE_PERIODS / rate
            try:
                self._send(trajectory)
                while reading.time < end:
                    self.raise_if_interrupted()
                    reading = self._accept(self._robot.read())
                    self.setpoints = planned[min(round((reading.time - start.time) * rate), last)]
                    wrenches = reading.wrenches - self.bias
                    felt.append((reading.time, wrenches))
                    self._check_load(wrenches)
                    self._check_tracking(reading.positions, self.setpoints, "did not follow")
                    if until and until(wrenches):
                        self._send(hold(self._rig.joints, self.setpoints, 0))
                        return felt, True
            except BaseException:
                self._stop()
                raise
        return felt, False

    def _stop(self) -> None:
        """Arms hold where they are, which relieves any force. Hands keep their grip."""
        self.setpoints = np.where(self._rig.is_arm_joint, self.reading.positions, self.setpoints)
        deadline = self.reading.time + STOP_SECONDS
        # Without readings the one hold already sent is all that can be done.
        with suppress(DevroboError):
            while True:
                # Again and again: a controller may drop a message.
                for controller, holding in stop_trajectories(self._rig, self.setpoints).items():
                    self._robot.send(controller, holding)
                before = self.reading
                while self.reading.time - before.time < STILL_SECONDS:
                    self._accept(self._robot.read())
                if self.reading.is_still_since(before) or self.reading.time > deadline:
                    return

    def _send(self, trajectory: Trajectory) -> None:
        for controller, joints in self._rig.controllers.items():
            self._robot.send(controller, trajectory.select(joints))

    def _accept(self, reading: Reading) -> Reading:
        positions, wrenches = reading.positions, reading.wrenches.ravel()
        if not isfinite(positions.dot(positions) + wrenches.dot(wrenches)):
            sensor = "A wrench" if np.isfinite(positions).all() else "A joint position"
            raise DevroboError(
                ErrorCode.SENSOR_FAULT, f"{sensor} is not a number. Check the robot's driver."
            )
        self.reading = reading
        return reading

    def _check_load(self, wrenches: Array) -> None:
        limits = self._limits
        for row, (fx, fy, fz, tx, ty, tz) in enumerate(wrenches.tolist()):
            force, torque = hypot(fx, fy, fz), hypot(tx, ty, tz)
            if force > limits.force or torque > limits.torque:
                arm = list(self._rig.arms)[row]
                raise DevroboError(
                    ErrorCode.EXCESS_FORCE,
                    f"The {arm} wrist felt {force:.0f} N and {torque:.1f} Nm, and the rig allows "
                    f"{limits.force:g} N and {limits.torque:g} Nm. The arms have stopped: clear "
                    "what is in their way.",
                )

    def _check_tracking(self, measured: Array, wanted: Array, fault: str) -> None:
        errors = abs(measured - wanted) * self._is_arm  # A finger may stall on what it grips.
        if errors[worst := errors.argmax()] > self._limits.tracking_error:
            raise DevroboError(
                ErrorCode.CONTROLLER_FAULT,
                f"{self._rig.joints[worst]} {fault} its trajectory: it is {errors[worst]:.2f} rad "
                "away. Check that its controller is active and that nothing else commands it.",
            )
