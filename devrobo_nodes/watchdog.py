"""The `watchdog` node: serves `stop`, and holds the arms when a motion goes unguarded."""

import time
from itertools import islice

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from devrobo.robot.guard import stop_trajectories
from devrobo.robot.latch import Latch
from devrobo.robot.protocol import STILL_SECONDS, Reading
from devrobo_msgs.msg import Heartbeat
from devrobo_nodes import names
from devrobo_nodes.conversions import JointGatherer, to_seconds, trajectory_to_message
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.process import Shutdown
from devrobo_nodes.streams import Stream, newest
from devrobo_nodes.wrist_watch import WristWatch

POLL_SECONDS = 0.02
ALERT_POLL_SECONDS = 0.005  # Once a motion has gone a whole poll without progress.
PRESS_PERIODS = 3.5  # The lapse while a force builds up, which it does by 4 N a period at 0.1 m/s.
PUBLISHERS = 6  # Of joint states. Keeping only the newest message could miss one of them for ever.
SILENCE_SECONDS = 3.0  # Ends an unguarded motion even if robot time has stopped reaching us.
STOP_SECONDS = 5.0
FAREWELL_SECONDS = 1.0


class Watchdog(DevroboNode):
    """A controller would finish its motion with nobody watching the forces. This forbids that.

    It samples the streams instead of following them, which leaves the processor to the guards.
    """

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        self._rig = rig = self.rig()
        backend, self._lapse = self.setting("backend"), self.setting("lapse")
        self._latch_in = self.memory_folder() if backend == "real" else None
        self._joints = JointGatherer(rig.joints)
        self._beat, self._beat_heard = Heartbeat(), time.monotonic()
        self._progressed = 0.0  # The robot time at which the heartbeat last told of progress.

        self._joint_stream = Stream(
            self, JointState, names.driver_topic(rig.joint_states, backend), PUBLISHERS
        )
        self._beat_stream = Stream(self, Heartbeat, names.EXECUTOR_HEARTBEAT)
        # In simulation nothing can break, and each listener slows the steps.
        wrenches = [arm.wrench for arm in rig.arms.values() if backend == "real"]
        self._wrists, self._is_stalled = WristWatch(self, rig, wrenches), False

        # The hands are left alone: they keep their grip.
        self._commands = {
            controller: self.create_publisher(
                JointTrajectory, names.trajectory_topic(controller, backend), 10
            )
            for controller in {arm.controller for arm in rig.arms.values()}
        }
        self._halt = self.create_publisher(String, names.HALT, 10)
        self._alive = self.create_publisher(Heartbeat, names.WATCHDOG_HEARTBEAT, newest())
        self.every(0.25, lambda: self._alive.publish(Heartbeat()))
        self.create_service(Trigger, names.STOP, self._stop)

    def run(self) -> None:
        """Watch and serve until told to end."""
        while not self.shutdown.requested:
            self.spinner.spin_once(ALERT_POLL_SECONDS if self._is_stalled else POLL_SECONDS)
            self._watch()
        if self._beat.moving:  # The graph may be ending because the executor has just died.
            self._hold_arms("The watchdog is shutting down, and held the arms.", FAREWELL_SECONDS)

    def _sample(self) -> Reading:
        for message in islice(iter(self._joint_stream.take, None), PUBLISHERS):
            self._joints.take(message)
        robot_time = float(self._joints.times.max())
        self._is_stalled = self._beat.moving
        if beat := self._beat_stream.take():
            if beat != self._beat:
                self._progressed, self._is_stalled = max(robot_time, to_seconds(beat.seen)), False
            self._beat, self._beat_heard = beat, time.monotonic()
        self._wrists.sample(is_guarded=not self._is_stalled)
        return Reading(robot_time, self._joints.positions.copy(), np.empty(0))

    def _watch(self) -> None:
        reading = self._sample()
        if not self._beat.moving:
            return
        is_late = reading.time - self._progressed > PRESS_PERIODS * self._rig.period
        if (
            not self._is_guarded(reading)
            or (is_late and self._wrists.is_building_up())
            or time.monotonic() - self._beat_heard > SILENCE_SECONDS
        ):
            reason = "The executor's heartbeat lapsed in mid-motion, so the watchdog held the arms."
            self._beat = Heartbeat()
            self._hold_arms(reason)
            self.health = DiagnosticStatus.ERROR, reason
            self.get_logger().error(reason)
        else:
            self.health = DiagnosticStatus.OK, "Ready"

    def _stop(self, _: Trigger.Request, reply: Trigger.Response) -> Trigger.Response:
        reply.success = self._hold_arms(names.STOPPED_ON_REQUEST)
        reply.message = (
            "The arms are holding still."
            if reply.success
            else "The arms could not be seen to stop. Use the emergency stop."
        )
        return reply

    def _hold_arms(self, reason: str, seconds: float = STOP_SECONDS) -> bool:
        """Repeat a hold, which a controller may drop, until the arms and the executor rest."""
        self._halt.publish(String(data=reason))
        deadline = time.monotonic() + seconds
        holding = before = self._sample()
        self._send_hold(holding)
        Latch(self._latch_in).set(reason)  # For an executor that is not there to hear of it.
        while time.monotonic() < deadline:
            self._send_hold(holding)
            self._alive.publish(Heartbeat())
            if self._is_guarded(before):  # Also a goal that began after the first call to halt.
                self._halt.publish(String(data=reason))
            time.sleep(POLL_SECONDS)
            now = self._sample()
            if now.time < before.time:  # A simulator has been restarted, with its arms elsewhere.
                holding = before = now
            elif not np.isfinite(holding.positions).all():
                known = np.isfinite(holding.positions)
                holding = before = Reading(
                    now.time, np.where(known, holding.positions, now.positions), now.wrenches
                )
            elif now.time - before.time >= STILL_SECONDS:
                if now.is_still_since(before) and not self._is_guarded(now):
                    return True
                before = now
        return False

    def _is_guarded(self, reading: Reading) -> bool:
        """Whether the executor was running a motion at the time of a reading."""
        return bool(self._beat.moving and reading.time - self._progressed <= self._lapse)

    def _send_hold(self, reading: Reading) -> None:
        holds = stop_trajectories(self._rig, reading.positions)
        for controller, publisher in self._commands.items():
            if np.isfinite(holds[controller].positions).all():  # One dead driver spares no other.
                publisher.publish(trajectory_to_message(holds[controller]))
