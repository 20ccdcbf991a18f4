"""The executor's side of arming and stopping: the interlock's services, and what trips it."""

import time
from collections.abc import Callable

from std_msgs.msg import String
from std_srvs.srv import Trigger

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.guard import Guard
from devrobo.robot.interlock import Interlock
from devrobo_msgs.msg import Heartbeat
from devrobo_msgs.srv import Arm
from devrobo_nodes import names
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.ros_robot import RosRobot
from devrobo_nodes.streams import newest

CHECK_SECONDS = 0.1
WATCHDOG_SILENCE = 1.0
SIMULATED_SILENCE = 6.0  # A simulation shares its machine, and a false alarm is the worse harm.


class Safety:
    """All of it runs on the node's thread, but for `check_watchdog`.

    Args:
        goal: Describes the goal that owns the arms, or is empty.
    """

    def __init__(
        self,
        node: DevroboNode,
        robot: RosRobot,
        guard: Guard,
        interlock: Interlock,
        goal: Callable[[], str],
    ) -> None:
        self._robot, self._guard, self._interlock, self._goal = robot, guard, interlock, goal
        self._watchdog_heard = time.monotonic()
        node.create_subscription(Heartbeat, names.WATCHDOG_HEARTBEAT, self._hear, newest())
        node.create_subscription(String, names.HALT, self._halt, 10)
        node.serve(Arm, names.ARM, self._arm)
        node.create_service(Trigger, names.DISARM, self._disarm)
        node.create_service(Trigger, names.CLEAR_STOP, self._clear)
        node.every(CHECK_SECONDS, self._check_in)

    def check_watchdog(self) -> None:
        """End any goal if the watchdog has gone."""
        if fault := self._watchdog_fault():
            self._interlock.distrust(str(fault))
            self._guard.interrupt(fault)

    def _check_in(self) -> None:
        self._robot.beat_while_idle()
        self.check_watchdog()
        if self._interlock.is_real and (fault := self._robot.idle_fault()):
            self._trip(fault)

    def _watchdog_fault(self) -> DevroboError | None:
        silence = WATCHDOG_SILENCE if self._interlock.is_real else SIMULATED_SILENCE
        if time.monotonic() - self._watchdog_heard < max(silence, self._robot.patience):
            return None
        reason = "The watchdog is silent, and the arms do not move without it. See its output."
        return DevroboError(ErrorCode.PEER_LOST, reason)

    def _hear(self, _: Heartbeat) -> None:
        self._watchdog_heard = time.monotonic()

    def _halt(self, reason: String) -> None:
        self._trip(DevroboError(ErrorCode.STOPPED, reason.data))

    def _trip(self, error: DevroboError) -> None:
        self._guard.interrupt(error)  # First, since a latch waits for the disk.
        self._interlock.note(error.code, str(error))

    def _arm(self, request: Arm.Request) -> Arm.Response:
        if goal := self._goal():
            raise DevroboError(ErrorCode.BUSY, f"The arms are busy with `{goal}`. Wait for it.")
        if fault := self._watchdog_fault() or self._robot.idle_fault():
            raise DevroboError(fault.code, f"{fault} `devrobo doctor` says more.")
        self._interlock.arm(request.speed or self._robot.rig.limits.reduced_speed)
        return Arm.Response(success=True, message=f"Armed, at {self._interlock.speed:.0%} speed.")

    def _disarm(self, _: Trigger.Request, reply: Trigger.Response) -> Trigger.Response:
        self._interlock.disarm("a person disarmed them")
        self._guard.interrupt(
            DevroboError(ErrorCode.DISARMED, "The arms were disarmed on request.")
        )
        reply.success, reply.message = True, "Disarmed."
        return reply

    def _clear(self, _: Trigger.Request, reply: Trigger.Response) -> Trigger.Response:
        reason = self._interlock.clear()
        reply.success, reply.message = (
            True,
            f"Cleared: {reason}" if reason else "No stop is latched.",
        )
        return reply
