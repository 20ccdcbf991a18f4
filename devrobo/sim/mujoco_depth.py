"""Depth images from MuJoCo by casting rays, which needs no OpenGL."""

from collections.abc import Mapping
from functools import cached_property

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.robot.mujoco_spec import COLLISION_GROUP
from devrobo.robot.rig import Rig
from devrobo.sim.items import Item
from devrobo.sim.mujoco_model import add_objects, rig_spec
from devrobo.sim.physics import DepthImage

VISIBLE_GROUPS = (np.arange(mujoco.mjNGROUP) != COLLISION_GROUP).astype(np.uint8)
UNMOVED = 1e-5  # Metres or radians: a hundredth of what a depth camera resolves.


class RayCamera:
    """The rig's camera. It sees visuals, which physics does without, so it has its own model."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._items: Mapping[str, Item] = {}
        self._scene: mujoco.MjData | None = None
        self._image: DepthImage

    @cached_property
    def _rays(self) -> Array:
        return self._rig.require_camera().rays().reshape(-1, 3)

    @cached_property
    def _spec(self) -> mujoco.MjSpec:
        return rig_spec(self._rig, visuals=True)

    def show(self, items: Mapping[str, Item]) -> None:
        """Change the objects. The model is built only when an image is wanted."""
        self._items, self._scene = items, None

    def depth(self, coordinates: Array) -> DepthImage:
        """The image of the scene at these positions of the rig and the objects."""
        if self._scene is None:
            self._scene = mujoco.MjData(add_objects(self._spec, self._items, True).compile())
        elif np.abs(self._scene.qpos - coordinates).max() < UNMOVED:
            return self._image.copy()
        self._scene.qpos = coordinates
        self._image = self._cast(self._scene)
        return self._image.copy()

    def _cast(self, scene: mujoco.MjData) -> DepthImage:
        camera = self._rig.require_camera()
        mujoco.mj_kinematics(scene.model, scene)

        # Distances come in units of each ray's length, so for these rays they are depths.
        eye = scene.body(camera.frame)
        rays = self._rays @ eye.xmat.reshape(3, 3).T
        depths, geoms = np.empty(len(rays)), np.empty(len(rays), np.int32)
        mujoco.mj_multiRay(
            m=scene.model,
            d=scene,
            pnt=eye.xpos,
            vec=rays.ravel(),
            geomgroup=VISIBLE_GROUPS,
            flg_static=True,
            bodyexclude=-1,
            geomid=geoms,
            dist=depths,
            normal=None,
            nray=len(rays),
            cutoff=mujoco.mjMAXVAL,
        )
        depths[(geoms < 0) | (depths > camera.far)] = np.inf
        depths[depths < camera.near] = -np.inf
        return depths.reshape(camera.height, camera.width).astype(np.float32)
