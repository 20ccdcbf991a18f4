"""Runs trajectories under the checks that hold for every motion, and stops the arms."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from math import hypot, isfinite
from time import sleep

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.checks import check_setpoints, check_start, unsafe
from devrobo.robot.clearance import Clearance
from devrobo.robot.commander import Commander
from devrobo.robot.interlock import unchecked
from devrobo.robot.protocol import STILL_SECONDS, Reading, Robot
from devrobo.robot.rig import Rig
from devrobo.robot.trace import Felt
from devrobo.robot.trajectory import Trajectory, hold
from devrobo.robot.wrenches import corrections

STOP_SECONDS = 1.0
EASE_SECONDS = 0.1
BRIDGED_SECONDS = 0.1  # Of the readings between two motions, watchers are told so many.
BLIND_HOLDS = 3  # Sent when the sensors cannot show that the arms have stopped.

Watcher = Callable[[Felt], None]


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
        reading: The last sound reading, without the tools' weight.
        reported: That reading's wrenches as the drivers gave them.
        speed_share: The share of full speed that no motion may exceed.
        may_touch: Whether a motion may press, or end by contact.
        watchers: Told of each reading in a motion. They must be quick, and raise to stop it.
        on_setpoints: Told where the setpoints are heading, before and after each motion.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._rig = rig = robot.rig
        self._limits = rig.limits
        self._interruption: DevroboError | None = None
        self._last_motion: tuple[float, list[Watcher]] = 0.0, []  # Its end, and who watched it.
        self._is_arm = rig.is_arm_joint.astype(float)
        self._corrections = corrections(rig)
        self.clearance = Clearance(rig)
        self.speed_share, self.may_touch = 1.0, True
        self.watchers: list[Watcher] = []
        self.on_setpoints: Callable[[Array], None] = lambda _: None
        self.bias = np.zeros((len(rig.arms), 6))
        self.reading = self.look()
        self.carry_on_from(self.reading.positions)

    def carry_on_from(self, setpoints: Array) -> None:
        """Take it that the controllers are holding these setpoints. Nothing is sent."""
        self.setpoints = setpoints
        self._commander = Commander(self._robot, replace(self.reading, positions=setpoints))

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
        self,
        trajectory: Trajectory,
        until: Callable[[Array], bool] | None = None,
        path: Array | None = None,
        onto: Collection[str] = (),
    ) -> bool:
        """Check a trajectory for all joints, and follow it. True if `until` ended it early.

        Args:
            until: Asked about the tared wrenches of each reading.
            path: Where the joints will go, if their setpoints lie beyond that to press.
            onto: The links, and the hands by their arms' names, that it may end by touching.
        """
        self.raise_if_interrupted()
        planned, speeds = trajectory.sample_every(self._rig.period)
        check_setpoints(self._rig, planned, speeds, self.speed_share)
        path = trajectory.positions if path is None else path
        if obstruction := self.clearance.obstruction(path, onto if until else None):
            raise unsafe(f"drive {obstruction}", "Check the behaviour against the rig file.")
        # A press that meets nothing goes all the way to its setpoints.
        if zone := self.clearance.trespass(trajectory.positions):
            raise unsafe(f"press into the keep-out zone {zone}", "Press less, or further from it.")
        if not self.may_touch and (until or not np.allclose(path[-1], planned[-1])):
            raise unchecked()
        commander, met = self._commander, False
        with self._robot.moving() as start:
            self._bridge()
            self._accept(start)
            self._check_tracking(start.positions, planned[0], "is not at the start of")
            check_start(self._rig, planned[0], self.setpoints, start.positions)
            self.on_setpoints(planned[-1])
            with self._stopping_on_error():
                commander.begin(trajectory, planned, start)
                while commander.is_busy:
                    _, wrenches, positions = self._feel()
                    self.setpoints = commander.advance(self.reading)
                    self._check_tracking(positions, self.setpoints, "did not follow")
                    if until and not met and (met := until(wrenches)):
                        commander.cut_short(self.setpoints, self.reading)
        return met

    def watch(
        self, done: Callable[[Felt], bool], before_stop: Callable[[], None] = lambda: None
    ) -> None:
        """Guard the forces while someone else moves the arms, until `done` says so.

        Args:
            before_stop: Tells that someone to cease, who would otherwise fight the hold.
        """
        with self._robot.moving(), self._stopping_on_error(), ExitStack() as on_error:
            on_error.callback(before_stop)
            self._bridge()
            while not done(self._feel()):
                pass
            on_error.pop_all()

    def nudge(self, setpoints: Array) -> None:
        """While watching: move towards these setpoints for one period, unless that is unsafe."""
        rig, stride = self._rig, self._rig.top_speeds * self._rig.period
        stride = np.where(rig.is_arm_joint, self.speed_share * stride, stride)
        for hand in (arm.hand for arm in rig.arms.values() if arm.hand.gripper):
            stride[rig.span(hand)] = np.inf  # It takes a goal, and sets its own pace.
        step = (setpoints.clip(rig.lower, rig.upper) - self.setpoints).clip(-stride, stride)
        if step.any() and self.clearance.permits(self.setpoints, self.setpoints + step):
            self.setpoints = self.setpoints + step
            self._commander.hold_at(self.setpoints, self.reading)

    def _feel(self) -> Felt:
        self.raise_if_interrupted()
        felt = self._tell(self.watchers, self._robot.read())
        self._check_load(felt[1])
        return felt

    def _bridge(self) -> None:
        """A touch peaks just after its motion ends, and a trace that goes on must have that."""
        ended, earlier = self._last_motion
        staying = [watcher for watcher in self.watchers if watcher in earlier]
        for reading in self._robot.passed():
            if staying and ended < reading.time <= ended + BRIDGED_SECONDS:
                self._tell(staying, reading)

    def _tell(self, watchers: list[Watcher], reading: Reading) -> Felt:
        reading = self._accept(reading)
        felt = reading.time, reading.wrenches - self.bias, reading.positions
        for watcher in watchers:
            watcher(felt)
        return felt

    @contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
            self._last_motion = self.reading.time, list(self.watchers)
        except BaseException:
            self._last_motion = 0.0, []
            self._stop()
            raise
        finally:
            self.on_setpoints(self.setpoints)

    def _stop(self) -> None:
        """Arms hold where they are, which relieves any force. Hands keep their grip."""
        grips = self._commander.keeping_grips(self.setpoints)
        self.setpoints = np.where(self._rig.is_arm_joint, self.reading.positions, grips)
        deadline = self.reading.time + STOP_SECONDS
        holds = stop_trajectories(self._rig, self.setpoints)
        # Again and again, since a controller may drop a message.
        try:
            while True:
                self._commander.hold(holds, self.reading)
                before = self.reading
                while self.reading.time - before.time < STILL_SECONDS:
                    self._accept(self._robot.read())
                if self.reading.is_still_since(before) or self.reading.time > deadline:
                    return
        except DevroboError:
            for _ in range(BLIND_HOLDS):
                sleep(self._rig.period)
                self._commander.hold(holds, self.reading)

    def _accept(self, reading: Reading) -> Reading:
        positions, wrenches = reading.positions, reading.wrenches.ravel()
        if not isfinite(positions.dot(positions) + wrenches.dot(wrenches)):
            sensor = "A wrench" if np.isfinite(positions).all() else "A joint position"
            raise DevroboError(
                ErrorCode.SENSOR_FAULT, f"{sensor} is not a number. Check the robot's driver."
            )
        self.reported = reading.wrenches
        for correct in self._corrections:
            reading = Reading(reading.time, positions, correct(positions, reading.wrenches))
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
