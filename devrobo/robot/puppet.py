"""A MuJoCo model of a rig that is only ever posed, never simulated."""

from xml.etree import ElementTree

import mujoco
import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.robot.description import Description
from devrobo.robot.mujoco_spec import build_spec, round_cylinders
from devrobo.robot.rig import Rig


def collision_spec(rig: Rig) -> mujoco.MjSpec:
    """All that a motion must stay out of: the links, the fixtures and the keep-out zones."""
    robot = ElementTree.fromstring(rig.model.urdf)
    for name, zone in rig.keep_out.items():
        zone.add_to(robot, name)
    spec = build_spec(Description(ElementTree.tostring(robot, encoding="unicode")))
    round_cylinders(spec)
    return spec


class Puppet:
    """Follows the rig's joint vectors, and moves the joints that mimic those too."""

    def __init__(self, rig: Rig, spec: mujoco.MjSpec) -> None:
        self.model = model = spec.compile()
        self.data = mujoco.MjData(model)
        self._qpos = self.data.qpos
        self._columns = np.array([model.joint(joint).qposadr[0] for joint in rig.joints])
        self._mimics = [
            (*model.jnt_qposadr[[model.eq_obj1id[row], model.eq_obj2id[row]]].tolist(), *law[:2])
            for row, law in enumerate(model.eq_data.tolist())
        ]

    def place(self, positions: Array) -> None:
        """Put the joints at these positions."""
        qpos = self._qpos
        qpos[self._columns] = positions
        for follower, leader, offset, factor in self._mimics:
            qpos[follower] = offset + factor * qpos.item(leader)
        mujoco.mj_kinematics(self.model, self.data)

    def frame(self, link: str) -> tuple[Array, Array]:
        """A link's position and rotation matrix."""
        body = self.data.body(link)
        return body.xpos.copy(), body.xmat.reshape(3, 3).copy()

    def parent_of(self, joint: str) -> str:
        """The link that a joint stands on."""
        child = self.model.joint(joint).bodyid[0]
        return str(self.model.body(self.model.body_parentid[child]).name)

    def bodies_from(self, link: str) -> set[int]:
        """The ids of a link and of all that it carries."""
        bodies = {self.model.body(link).id}
        for body, parent in enumerate(self.model.body_parentid):  # Parents come first.
            if parent in bodies:
                bodies.add(body)
        return bodies

    def geoms_from(self, link: str) -> NDArray[np.intp]:
        """The shapes of a link and of all that it carries."""
        return np.flatnonzero(np.isin(self.model.geom_bodyid, list(self.bodies_from(link))))
