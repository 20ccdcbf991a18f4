"""The topics that a depth camera's driver would offer."""

from array import array

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image

from devrobo.robot.camera import Camera
from devrobo.robot.protocol import Reading
from devrobo.sim.physics import Physics
from devrobo_nodes import names
from devrobo_nodes.conversions import to_stamp


class CameraDriver:
    """An onlooker that takes depth images at the camera's rate, while someone subscribes."""

    def __init__(self, node: Node, camera: Camera, physics: Physics, backend: str) -> None:
        self._physics, self._gap, self._due = physics, 1 / camera.rate, 0.0
        self._images = node.create_publisher(Image, names.driver_topic(camera.depth, backend), 2)
        self._infos = node.create_publisher(CameraInfo, names.driver_topic(camera.info, backend), 2)
        size = {"width": camera.width, "height": camera.height}
        self._image = Image(encoding="32FC1", step=4 * camera.width, **size)
        self._image.header.frame_id = camera.frame
        self._info = CameraInfo(
            header=self._image.header,
            distortion_model="plumb_bob",
            d=[0.0] * 5,
            k=camera.intrinsics.ravel(),
            r=np.eye(3).ravel(),
            p=(camera.intrinsics @ np.eye(3, 4)).ravel(),
            **size,
        )

    def __call__(self, reading: Reading) -> None:
        """Publish if a frame is due."""
        if reading.time < self._due:
            return
        self._due += self._gap
        self._image.header.stamp = to_stamp(reading.time)
        if self._images.get_subscription_count():
            self._image.data = array("B", self._physics.depth().tobytes())
            self._images.publish(self._image)
        if self._infos.get_subscription_count():
            self._infos.publish(self._info)
