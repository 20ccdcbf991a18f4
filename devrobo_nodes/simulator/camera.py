"""The topics that a depth camera's driver would offer."""

from array import array
from math import inf
from time import monotonic

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from std_msgs.msg import Header

from devrobo.robot.camera import Camera
from devrobo.robot.protocol import Reading
from devrobo.sim.eyes import simulated_camera
from devrobo.sim.simulation import Simulation
from devrobo_nodes import names
from devrobo_nodes.conversions import to_stamp

RACING_GAP_SECONDS = 1.0
CALM_STEPS = 2


class Shutter:
    """When to take a frame: at the camera's rate, but once a second while robot time races.

    Drawing takes as long as hundreds of steps. Robot time slows to real time between motions,
    which is when a behaviour looks, so it then gets a frame at once.
    """

    def __init__(self, rate: float, period: float) -> None:
        self._gap, self._period = 1 / rate, period
        self._due, self._calm = 0.0, 0
        self._stepped = self._taken = -inf

    def opens(self, robot_time: float, now: float) -> bool:
        """Call at each step, with the steady time."""
        self._calm = self._calm + 1 if now - self._stepped > self._period / 2 else 0
        self._stepped = now
        is_racing = self._calm < CALM_STEPS and now < self._taken + RACING_GAP_SECONDS
        if robot_time < self._due or is_racing:
            return False
        self._due, self._taken = robot_time + self._gap - self._period / 2, now
        return True


class CameraDriver:
    """An onlooker that publishes noisy depth. It draws only while someone subscribes."""

    def __init__(self, node: Node, simulation: Simulation, backend: str, seed: int) -> None:
        rig = simulation.robot.rig
        self._camera = camera = rig.require_camera()
        self._take = simulated_camera(simulation, seed)
        self._shutter = Shutter(camera.rate, rig.period)
        self._images = node.create_publisher(Image, names.driver_topic(camera.depth, backend), 2)
        self._infos = node.create_publisher(CameraInfo, names.driver_topic(camera.info, backend), 2)
        self._clouds = None
        if camera.cloud:
            topic = names.driver_topic(camera.cloud, backend)
            self._clouds = node.create_publisher(PointCloud2, topic, 2)

    def __call__(self, reading: Reading) -> None:
        """Publish if a frame is due."""
        if not self._shutter.opens(reading.time, monotonic()):
            return
        camera = self._camera
        header = Header(stamp=to_stamp(reading.time), frame_id=camera.frame)
        frame = {"header": header, "width": camera.width, "height": camera.height}
        if self._infos.get_subscription_count():
            self._infos.publish(_info(camera, frame))
        if self._images.get_subscription_count():
            data = array("B", self._take().tobytes())
            self._images.publish(Image(encoding="32FC1", step=4 * camera.width, data=data, **frame))
        if self._clouds and self._clouds.get_subscription_count():
            with np.errstate(invalid="ignore"):
                points = (camera.rays() * self._take()[:, :, None]).astype(np.float32)
            self._clouds.publish(_cloud(points, frame))


def _info(camera: Camera, frame: dict[str, object]) -> CameraInfo:
    return CameraInfo(
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=camera.intrinsics.ravel(),
        r=np.eye(3).ravel(),
        p=(camera.intrinsics @ np.eye(3, 4)).ravel(),
        **frame,
    )


def _cloud(points: np.ndarray, frame: dict[str, object]) -> PointCloud2:
    fields = [
        PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, name in enumerate("xyz")
    ]
    row_step, point_step, _ = points.strides
    data = array("B", points.tobytes())
    return PointCloud2(fields=fields, point_step=point_step, row_step=row_step, data=data, **frame)
