"""What the depth camera should see of the arms."""

from xml.etree import ElementTree

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.robot.description import Description
from devrobo.robot.mujoco_spec import COLLISION_GROUP, build_spec
from devrobo.robot.puppet import Puppet
from devrobo.robot.rig import Rig

SHOWN = 5
ONLY_SHOWN = (np.arange(mujoco.mjNGROUP) == SHOWN).astype(np.uint8)


class Likeness(Puppet):
    """The arms' visuals. Where those are meshes, which MuJoCo may not read, collision shapes."""

    def __init__(self, rig: Rig) -> None:
        robot = ElementTree.fromstring(rig.model.urdf)
        for link in robot.findall("link/visual/geometry/mesh/../../.."):
            for visual in link.findall("visual"):
                link.remove(visual)
        spec = build_spec(Description(ElementTree.tostring(robot, encoding="unicode")), True)
        super().__init__(rig, spec)
        model = self.model
        is_visual = model.geom_group != COLLISION_GROUP
        is_seen = is_visual | ~np.isin(model.geom_bodyid, model.geom_bodyid[is_visual])
        for arm in rig.arms.values():
            geoms = self.geoms_from(self.parent_of(arm.joints[0]))
            model.geom_group[geoms[is_seen[geoms]]] = SHOWN

    def cast(self, eye: Array, rays: Array) -> tuple[Array, Array]:
        """How many of its lengths each ray goes, or -1 if it meets no arm, and the normal there."""
        lengths, normals = np.empty(len(rays)), np.empty((len(rays), 3))
        mujoco.mj_multiRay(
            m=self.model,
            d=self.data,
            pnt=eye,
            vec=rays.ravel(),
            geomgroup=ONLY_SHOWN,
            flg_static=True,
            bodyexclude=-1,
            geomid=np.empty(len(rays), np.int32),
            dist=lengths,
            normal=normals.ravel(),
            nray=len(rays),
            cutoff=mujoco.mjMAXVAL,
        )
        return lengths, normals
