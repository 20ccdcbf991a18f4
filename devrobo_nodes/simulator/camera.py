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
from devrobo_nodes.simulator.pacing import Pacer

RACING_GAP_SECONDS = 1.0
SETTLING_SECONDS = 0.045  # Longer than most pauses between two motions of a behaviour.


class Shutter:
    """When to take a frame: at the camera's rate, but once a second while robot time races.

    Drawing takes as long as hundreds of steps. A behaviour that looks waits for its frame, so
    the rate returns once robot time has stopped racing for a moment.
    """

    def __init__(self, rate: float, period: float) -> None:
        self._gap = 1 / rate - period / 2
        self._due = 0.0
        self._raced = self._taken = -inf

    def opens(self, robot_time: float, races: bool, now: float) -> bool:
        """Call at each step, with the steady time."""
        if races:
            self._raced = robot_time
        is_hurried = robot_time < self._raced + SETTLING_SECONDS
        if robot_time < self._due or (is_hurried and now < self._taken + RACING_GAP_SECONDS):
            return False
        self._due, self._taken = robot_time + self._gap, now
        return True


class CameraDriver:
    """An onlooker that publishes noisy depth. It draws only while someone subscribes."""

    def __init__(
        self, node: Node, simulation: Simulation, pacer: Pacer, backend: str, seed: int
    ) -> None:
        rig, self._pacer = simulation.robot.rig, pacer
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
        if not self._shutter.opens(reading.time, self._pacer.races, monotonic()):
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
