"""Finds the objects on a rig's table, in its camera's depth images or point clouds."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.perception.self_filter import SelfFilter
from devrobo.perception.table import Cloud
from devrobo.perception.tabletop import segment
from devrobo.perception.tracking import Tracker
from devrobo.robot.rig import Rig
from devrobo.robot.sight import SeenObject


@dataclass(frozen=True)
class Scene:
    """What one image shows, in the world frame.

    Attributes:
        table: The a, b, c and d of the plane a x + b y + c z + d = 0, with its normal upwards.
        objects: The largest first.
    """

    table: Array
    objects: list[SeenObject]


class ObjectFinder:
    """Sees through a rig's camera, and remembers what it has named."""

    def __init__(self, rig: Rig) -> None:
        self._camera = rig.require_camera()
        self._rig = SelfFilter(rig)
        self._tracker = Tracker()

    def see(self, cloud: Cloud, positions: Array) -> Scene:
        """The scene in a cloud in the camera's optical frame, taken at these joint positions."""
        self._rig.place(positions)
        eye, axes = self._rig.frame(self._camera.frame)
        in_range = (self._camera.near <= cloud[2]) & (cloud[2] <= self._camera.far)
        world = axes.astype(np.float32) @ cloud.compress(in_range, axis=1)
        world += eye.astype(np.float32)[:, None]
        view = segment(world, eye, self._rig)
        return Scene(view.table.plane, self._tracker.name(view))


def to_cloud(depth: NDArray[np.floating], intrinsics: Array) -> Cloud:
    """A rectified depth image in metres, as points in the optical frame."""
    if not (np.isfinite(intrinsics).all() and intrinsics[0, 0] > 0 and intrinsics[1, 1] > 0):
        raise BadInputError("The camera's intrinsics give no focal length. Calibrate the camera.")
    rays = _rays(depth.shape, tuple(intrinsics.ravel()))
    with np.errstate(invalid="ignore"):
        return rays * depth.astype(np.float32, copy=False).ravel()


@lru_cache(maxsize=2)
def _rays(shape: tuple[int, int], intrinsics: tuple[float, ...]) -> Cloud:
    rows, columns = np.indices(shape).reshape(2, -1)
    pixels = np.array([columns, rows, np.ones_like(rows)])
    return np.linalg.solve(np.reshape(intrinsics, (3, 3)), pixels).astype(np.float32)
