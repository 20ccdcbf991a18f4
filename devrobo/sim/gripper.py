"""The simulators' stand-in for a gripper behind one of ros2_control's gripper actions."""

from devrobo.robot.grippers import Fingers
from devrobo.robot.protocol import Reading
from devrobo.robot.rig import Hand, Rig


class SimulatedGripper:
    """Goes to each goal at its own speed, and squeezes no harder than its `max_effort`.

    Attributes:
        is_under_way: Whether it has yet to arrive or stall.
        has_arrived: Whether its last goal ended at the position asked for.
    """

    def __init__(self, rig: Rig, hand: Hand) -> None:
        assert hand.gripper
        self._rig, self._hand, self._settings = rig, hand, hand.gripper
        self._give = hand.gripper.max_effort / hand.stiffness[0]
        self._goal = self._setpoint = hand.rest[0]
        self._fingers = Fingers(rig, hand, Reading(0, rig.home, rig.home[:0]))
        self.column = self._fingers.column
        self.is_under_way = self.has_arrived = False

    def aim(self, goal: float, reading: Reading) -> None:
        """Take a new goal."""
        self._fingers = Fingers(self._rig, self._hand, reading)
        self._goal, self.is_under_way = goal, True

    def observe(self, reading: Reading) -> None:
        """Take in a reading. Once stalled, the fingers go on squeezing."""
        fingers = self._fingers
        fingers.observe(reading)
        if self.is_under_way:
            self.has_arrived = abs(self._goal - fingers.position) < fingers.tolerance
            stalled = fingers.rested > self._settings.stall_timeout
            self.is_under_way = not (self.has_arrived or stalled)

    def update(self) -> tuple[float, float]:
        """The setpoint and the velocity for the next period."""
        before, position = self._setpoint, self._fingers.position
        stride = self._settings.speed * self._rig.period
        wanted = min(max(self._goal, before - stride), before + stride)
        self._setpoint = min(max(wanted, position - self._give), position + self._give)
        is_free = self._setpoint == wanted
        return self._setpoint, is_free * (wanted - before) * self._rig.control_rate
