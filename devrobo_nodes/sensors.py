"""A rig's joint states and wrist wrenches, put together into readings."""

from math import inf
from time import monotonic

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.protocol import Reading
from devrobo.robot.rig import Rig
from devrobo.robot.wrench_frames import to_hand_frame
from devrobo_nodes import names
from devrobo_nodes.conversions import JointGatherer, to_seconds
from devrobo_nodes.streams import Stream

BACKLOG = 8
STALE_SECONDS = 0.1  # Of robot time, by which one sensor may lag behind another.
GRACE_SECONDS = 0.03


class Sensors:
    """Whoever calls `advance` takes the messages, so guards see every one.

    Attributes:
        time: The newest stamp of any joint, which is robot time.
    """

    def __init__(self, node: Node, rig: Rig, backend: str) -> None:
        self._rig = rig
        self._joints = JointGatherer(rig.joints)
        self._wrenches = np.full((len(rig.arms), 6), np.nan)
        self._wrists = [
            _Wrist(node, rig, arm, backend, row)
            for arm, row in zip(rig.arms, self._wrenches, strict=True)
        ]
        topic = names.driver_topic(rig.joint_states, backend)
        self._stream = Stream(node, JointState, topic, BACKLOG)
        self.time = -inf

    def advance(self, seconds: float) -> bool:
        """Take one joint state, and the wrenches up to its time. False if time did not move."""
        message, before = self._stream.wait(seconds), self.time
        if message is not None and self._joints.take(message):
            self.time = float(self._joints.times.max())  # Several publishers may take turns.
            for wrist in self._wrists:
                wrist.advance(self.time)
        return self.time != before

    def reading(self) -> Reading:
        """The newest. Raises if a sensor has fallen behind, or cannot be understood."""
        oldest, joint = self.time - STALE_SECONDS, self._joints.times.argmin()
        if self._joints.times[joint] <= oldest:
            raise _silence(f"{self._stream.topic} for {self._rig.joints[joint]}")
        for wrist in self._wrists:
            if wrist.is_silent:
                raise _silence(wrist.stream.topic)
            if wrist.fault:
                raise wrist.fault.with_traceback(None)
        return Reading(self.time, self._joints.positions.copy(), self._wrenches.copy())

    def silence(self) -> DevroboError:
        """The error for joint states that do not come."""
        return _silence(self._stream.topic)


class _Wrist:
    """Keeps one arm's newest wrench, in its hand's frame, in `row`."""

    def __init__(self, node: Node, rig: Rig, arm: str, backend: str, row: Array) -> None:
        self._rig, self._arm, self._row = rig, arm, row
        topic = names.driver_topic(rig.arms[arm].wrench, backend)
        self.stream = Stream(node, WrenchStamped, topic, BACKLOG)
        self._frame = rig.arms[arm].hand.frame
        self._to_hand: Array | None = None
        self._stamp = self._taken = -inf
        self.is_silent = True
        self.fault: DevroboError | None = None

    def advance(self, time: float) -> None:
        # A sensor whose clock is ahead must not be left unread until robot time catches up.
        latest, now = time + 2 * self._rig.period, monotonic()
        # After a pause of the whole driver, its joint state may overtake its wrench.
        grace = GRACE_SECONDS * (time - self._stamp >= STALE_SECONDS and not self.is_silent)
        while not time <= self._stamp <= latest and (message := self.stream.wait(grace)):
            grace = 0
            if message.header.frame_id != self._frame:
                self._learn(message.header.frame_id)
            force, torque = message.wrench.force, message.wrench.torque
            self._row[:] = force.x, force.y, force.z, torque.x, torque.y, torque.z
            if self._to_hand is not None:
                self._row[:] = self._to_hand @ self._row
            self._stamp, self._taken = to_seconds(message.header.stamp), monotonic()
        age = now - self._taken if self._stamp > latest else time - self._stamp
        self.is_silent = age >= STALE_SECONDS

    def _learn(self, frame: str) -> None:
        self._frame, self.fault = frame, None
        try:
            self._to_hand = to_hand_frame(self._rig, self._arm, frame)
        except DevroboError as error:
            self.fault = error


def _silence(topic: str) -> DevroboError:
    return DevroboError(
        ErrorCode.SENSOR_FAULT,
        f"Nothing arrives on {topic}, or its stamps lag. Check that the simulator or the robot's "
        "driver is running.",
    )
