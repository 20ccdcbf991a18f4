"""The camera's frames, each with the joint positions at which it was taken."""

from collections import deque
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, JointState, PointCloud2

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.perception.table import Cloud
from devrobo.robot.rig import Rig
from devrobo_nodes import names
from devrobo_nodes.conversions import JointGatherer, to_seconds
from devrobo_nodes.depth_messages import cloud_from_image, cloud_from_points
from devrobo_nodes.streams import Stream

HISTORY_SECONDS = 1.0
SKEW_SECONDS = 0.1  # The most by which a frame's stamp and its joint states' may differ.
STAMP_ROUNDING = 1e-6


@dataclass(frozen=True)
class Frame:
    """Points in the optical frame, their robot time, and the joint positions then."""

    time: float
    cloud: Cloud
    positions: Array


class CameraFeed:
    """Subscribes to a rig's camera. A message is unpacked only when a frame is asked for."""

    def __init__(self, node: Node, rig: Rig, backend: str) -> None:
        self._camera = camera = rig.require_camera()

        def stream(kind: Any, topic: str, depth: int = 1) -> Stream:
            return Stream(node, kind, names.driver_topic(topic, backend), depth)

        self._kept = round(HISTORY_SECONDS * rig.control_rate)
        self._joint_states = stream(JointState, rig.joint_states, self._kept)
        self._infos = None if camera.cloud else stream(CameraInfo, camera.info)
        self._frames = stream(PointCloud2 if camera.cloud else Image, camera.cloud or camera.depth)
        self._info: CameraInfo | None = None
        self._joints = JointGatherer(rig.joints)
        self._history: deque[tuple[float, Array]] = deque(maxlen=self._kept)

    def newest(self) -> Frame | None:
        """The frame that has come since the last call, if there is one that can be placed."""
        message = self._frames.take()
        frame = message and self._complete(message, 0)
        return frame if isinstance(frame, Frame) else None

    def first(self, after: float | None, seconds: float) -> Frame:
        """The first frame at or after a robot time, or else from now on, within so many seconds."""
        deadline = monotonic() + seconds
        if after is None:
            self._frames.take()
        lack = f"The camera is silent on {self._frames.topic}. Start its driver, or check the topic"
        while (left := deadline - monotonic()) > 0:
            if (message := self._frames.wait(left)) is None:
                continue
            time = to_seconds(message.header.stamp)
            if after is not None and time < after - STAMP_ROUNDING:
                lack = (
                    f"The last frame on {self._frames.topic} is {after - time:.3g} s too old. "
                    "Check that the camera is running, and that it is stamped by the robot's clock"
                )
            elif isinstance(frame := self._complete(message, SKEW_SECONDS), Frame):
                return frame
            else:
                lack = frame
        raise DevroboError(ErrorCode.SENSOR_FAULT, f"{lack}.")

    def _complete(self, message: Any, patience: float) -> Frame | str:
        """A message as a frame, or else what that lacks."""
        time = to_seconds(message.header.stamp)
        if (positions := self._positions_at(time, patience)) is None:
            return (
                f"No joint states on {self._joint_states.topic} are within {SKEW_SECONDS} s of "
                "the camera's frames. Check that both are running, and are stamped by one clock"
            )
        if self._infos is None:
            return Frame(time, cloud_from_points(message, self._camera.frame), positions)
        self._info = self._infos.wait(0 if self._info else patience) or self._info
        if self._info is None:
            return f"No camera info comes on {self._infos.topic}. Check the topic in the rig file"
        return Frame(time, cloud_from_image(message, self._info), positions)

    def _positions_at(self, time: float, patience: float) -> Array | None:
        deadline, heard = monotonic() + patience, -inf
        for _ in range(2 * self._kept):
            if heard >= time or not (state := self._joint_states.wait(deadline - monotonic())):
                break
            if self._joints.take(state):
                heard = float(self._joints.times.min())
                self._history.append((heard, self._joints.positions.copy()))
        nearest = min(self._history, key=lambda entry: abs(entry[0] - time), default=None)
        return nearest[1] if nearest and abs(nearest[0] - time) <= SKEW_SECONDS else None
