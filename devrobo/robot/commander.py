"""Hands trajectories to a rig's controllers, and knows how far along they are."""

from collections.abc import Iterable, Mapping

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.grippers import Grip, goals_along, gripper_hands
from devrobo.robot.protocol import Reading, Robot
from devrobo.robot.trajectory import Trajectory, hold

SETTLE_PERIODS = 2  # A trajectory that is taken up may start this late.
# How far one controller may get ahead of another: in the first round, and in any. If all are slow
# to accept, a narrow lead would have them take turns at being held.
LEAD_PERIODS, WIDEST_LEAD = 3, 12
START_SECONDS = 1.0
GRIP_SECONDS = 8.0  # Beyond the trajectory's end.


class Commander:
    """The timing of motions, whatever carries them to the controllers.

    A motion's clock starts once all controllers have taken it up. It was checked with the arms in
    step, so one that is kept waiting by another is held at the start, and then sent off again.

    Attributes:
        is_busy: Whether the motion that was begun has yet to end.
    """

    def __init__(self, robot: Robot, reading: Reading) -> None:
        self._robot, self._rig = robot, robot.rig
        self._grips = {h.controller: Grip(robot, h, reading) for h in gripper_hands(robot.rig)}
        self._followers = {c: j for c, j in robot.rig.controllers.items() if c not in self._grips}
        self.is_busy = False

    def begin(self, trajectory: Trajectory, planned: Array, reading: Reading) -> None:
        """Send a trajectory for all joints. `planned` is its setpoints, a row for each period."""
        self._planned = planned.copy() if self._grips else planned
        for grip in self._grips.values():
            self._planned[:, grip.column] = goals_along(planned[:, grip.column])
        self._duration = trajectory.duration + SETTLE_PERIODS * self._rig.period
        self._sent = self._start = reading.time
        self._starting: dict[str, Trajectory] = {}
        self._leads: dict[str, int] = {}
        self._allowed_lead = LEAD_PERIODS
        self.is_busy = True
        for controller, joints in self._followers.items():
            part = trajectory.select(joints)
            self._robot.send(controller, part)
            if len(part.times) > 1:
                self._starting[controller] = part

    def advance(self, reading: Reading) -> Array:
        """Take in the motion's next reading, and give the setpoints at that time."""
        awaited = self._robot.awaited()
        if self._starting:
            self._start_together(reading.time, [c for c in self._starting if c in awaited])
        elapsed = reading.time - self._start
        row = min(round(elapsed * self._rig.control_rate), len(self._planned) - 1)
        setpoints: Array = self._planned[row]
        for controller, grip in self._grips.items():
            grip.observe(reading, controller in awaited)
            if not self._starting:
                grip.aim(setpoints.item(grip.column), reading)
        if reading.time >= self._start + self._duration:
            self.is_busy = self._is_gripping()
            if awaited and elapsed > self._duration + GRIP_SECONDS:
                raise _overdue(awaited, f"neither arrived nor stalled within {GRIP_SECONDS:g} s")
        return setpoints

    def cut_short(self, setpoints: Array, reading: Reading) -> None:
        """End the motion at these setpoints. Grippers still finish what they have begun."""
        self._planned, self._starting = setpoints[None], {}
        self._start, self._duration = reading.time, 0
        self.hold_at(setpoints, reading)
        self.is_busy = self._is_gripping()

    def hold_at(self, setpoints: Array, reading: Reading) -> None:
        """Put all joints' setpoints here at once."""
        holding = hold(self._rig.joints, setpoints, 0)
        self.hold({c: holding.select(j) for c, j in self._rig.controllers.items()}, reading)

    def hold(self, points: Mapping[str, Trajectory], reading: Reading) -> None:
        """Give each controller its one point. This never waits."""
        for controller in self._followers:
            self._robot.send(controller, points[controller])
        for controller, grip in self._grips.items():
            grip.hold(points[controller].positions.item(), reading)

    def keeping_grips(self, setpoints: Array) -> Array:
        """These setpoints, with each gripper's goal for a stop."""
        setpoints = setpoints.copy()
        for grip in self._grips.values():
            setpoints[grip.column] = grip.resting_goal()
        return setpoints

    def _is_gripping(self) -> bool:
        return any(grip.is_under_way for grip in self._grips.values())

    def _start_together(self, time: float, late: list[str]) -> None:
        held = [
            controller for controller, lead in self._leads.items() if lead >= self._allowed_lead
        ]
        if not late and not held:
            self._starting = {}
            return
        if late and time - self._sent > START_SECONDS:
            raise _overdue(late, f"did not take up a trajectory within {START_SECONDS:g} s")
        self._start = time
        if not late:
            for controller in held:
                self._robot.send(controller, self._starting[controller])
            self._leads, self._allowed_lead = {}, min(2 * self._allowed_lead, WIDEST_LEAD)
            return
        for controller, part in self._starting.items():
            if controller not in late:
                self._leads[controller] = self._leads.get(controller, 0) + 1
                if self._leads[controller] == self._allowed_lead:
                    self._robot.send(controller, hold(part.joints, part.positions[0], 0))


def _overdue(controllers: Iterable[str], fault: str) -> DevroboError:
    return DevroboError(
        ErrorCode.CONTROLLER_FAULT,
        f"{' and '.join(sorted(controllers))} {fault}. Check that the driver is running, and "
        "that its machine is not overloaded.",
    )
