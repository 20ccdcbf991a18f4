"""The `Robot` behind the topics of ros2_control's standard controllers."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from devrobo.cell import SIMULATORS
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.protocol import Reading
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory
from devrobo_msgs.msg import Heartbeat
from devrobo_nodes import names
from devrobo_nodes.conversions import JointGatherer, to_seconds, to_stamp, trajectory_to_message
from devrobo_nodes.streams import Stream, newest

BACKLOG = 8
STALE_SECONDS = 0.1  # Of robot time, by which one sensor may lag behind another.
SIMULATOR_PATIENCE = 5.0  # A simulator that is silent is also still, so it may take its time.
DRIVER_PATIENCE = 0.25  # A real arm goes on, with nobody feeling its forces.
POLL_SECONDS = 0.05


class RosRobot:
    """Implements `Robot`. Whoever calls `read` takes the messages, so guards see every one.

    Attributes:
        patience: Seconds without a joint state after which `read` gives up.
    """

    def __init__(self, node: Node, rig: Rig, backend: str) -> None:
        self.rig = rig
        self.patience = SIMULATOR_PATIENCE if backend in SIMULATORS else DRIVER_PATIENCE
        self._joints = JointGatherer(rig.joints)
        self._wrenches = np.full((len(rig.arms), 6), np.nan)
        self._wrench_times = [-np.inf] * len(rig.arms)
        self._time = -np.inf
        self._heard = time.monotonic()
        self._reader = threading.RLock()
        self._beat = Heartbeat()
        self._beat_lock = threading.Lock()

        self._heartbeat = node.create_publisher(Heartbeat, names.EXECUTOR_HEARTBEAT, newest())
        self._commands = {
            name: node.create_publisher(JointTrajectory, names.trajectory_topic(name, backend), 10)
            for name in rig.controllers
        }
        self._wrench_streams = [
            Stream(node, WrenchStamped, names.driver_topic(arm.wrench, backend), BACKLOG)
            for arm in rig.arms.values()
        ]
        topic = names.driver_topic(rig.joint_states, backend)
        self._joint_stream = Stream(node, JointState, topic, BACKLOG)

    def connect(self, seconds: float, given_up: Callable[[], bool] = lambda: False) -> None:
        """Wait for every sensor and controller. A trajectory sent sooner would be lost."""
        deadline = time.monotonic() + seconds
        while fault := self._silent_sensor() or self._absent_controller():
            if time.monotonic() > deadline or given_up():
                raise fault
            self._advance(POLL_SECONDS)

    def beat_while_idle(self) -> None:
        """From any thread. During a motion only `read` may vouch for the guards."""
        with self._beat_lock:
            if not self._beat.moving:
                self._heartbeat.publish(self._beat)

    def idle_fault(self) -> DevroboError | None:
        """From any thread: a driver that has gone silent, or a controller that has left."""
        if not self._reader.acquire(blocking=False):
            return None  # A motion has begun, and `read` will tell.
        try:
            self._skip_backlog()
            if time.monotonic() - self._heard > self.patience:
                return _silence(self._joint_stream.topic)
            return self._silent_sensor() or self._absent_controller()
        finally:
            self._reader.release()

    @contextmanager
    def moving(self) -> Iterator[Reading]:
        """Bracket a motion, and give the newest reading."""
        with self._reader:
            self._skip_backlog()
            self._set_moving(True)
            try:
                self.read()  # What was queued may be from before a driver died.
                self._skip_backlog()
                yield self._reading()
            finally:
                self._set_moving(False)

    def read(self) -> Reading:
        """Vouch for the last reading, and wait for the next."""
        seen, deadline = self._time, time.monotonic() + self.patience
        self._beat.seen = to_stamp(max(seen, 0))
        while self._time == seen:
            self._heartbeat.publish(self._beat)
            if not self._advance(POLL_SECONDS) and time.monotonic() > deadline:
                raise _silence(self._joint_stream.topic)
        if self._time < seen - STALE_SECONDS:
            raise DevroboError(
                ErrorCode.SENSOR_FAULT, "Robot time jumped back. Was the simulator restarted?"
            )
        return self._reading()

    def send(self, controller: str, trajectory: Trajectory) -> None:
        """Replace a controller's trajectory with this one, starting now."""
        self._commands[controller].publish(trajectory_to_message(trajectory))

    def _set_moving(self, moving: bool) -> None:
        with self._beat_lock:
            self._beat.moving = moving
            if not moving:
                self._heartbeat.publish(self._beat)

    def _reading(self) -> Reading:
        if fault := self._silent_sensor():
            raise fault
        return Reading(self._time, self._joints.positions.copy(), self._wrenches.copy())

    def _skip_backlog(self) -> None:
        for _ in range(BACKLOG):
            if not self._advance(0):
                return

    def _advance(self, seconds: float) -> bool:
        """Take one joint state, and the wrenches up to its time. False if time did not move."""
        message, before = self._joint_stream.wait(seconds), self._time
        if message is not None and self._joints.take(message):
            self._time = to_seconds(message.header.stamp)
        for row, stream in enumerate(self._wrench_streams):
            while self._wrench_times[row] < self._time and (stamped := stream.take()):
                force, torque = stamped.wrench.force, stamped.wrench.torque
                self._wrenches[row] = force.x, force.y, force.z, torque.x, torque.y, torque.z
                self._wrench_times[row] = to_seconds(stamped.header.stamp)
        if self._time != before:
            self._heard = time.monotonic()
        return bool(self._time != before)

    def _silent_sensor(self) -> DevroboError | None:
        oldest, joint = self._time - STALE_SECONDS, self._joints.times.argmin()
        if self._joints.times[joint] <= oldest:
            return _silence(f"{self._joint_stream.topic} for {self.rig.joints[joint]}")
        for stream, heard in zip(self._wrench_streams, self._wrench_times, strict=True):
            if heard <= oldest:
                return _silence(stream.topic)
        return None

    def _absent_controller(self) -> DevroboError | None:
        for publisher in self._commands.values():
            if not publisher.get_subscription_count():
                return DevroboError(
                    ErrorCode.CONTROLLER_FAULT,
                    f"No controller listens on {publisher.topic_name}. Check that it is loaded.",
                )
        return None


def _silence(topic: str) -> DevroboError:
    return DevroboError(
        ErrorCode.SENSOR_FAULT,
        f"Nothing arrives on {topic}. Check that the simulator or the robot's driver is running.",
    )
