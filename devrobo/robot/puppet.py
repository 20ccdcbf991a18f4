"""A MuJoCo model of a rig that is only ever posed, never simulated."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.robot.rig import Rig


class Puppet:
    """Follows the rig's joint vectors, and moves the joints that mimic those too."""

    def __init__(self, rig: Rig, spec: mujoco.MjSpec) -> None:
        self.model = model = spec.compile()
        self.data = mujoco.MjData(model)
        self._qpos = np.array([model.joint(joint).qposadr[0] for joint in rig.joints])
        self._mimics = [
            (*model.jnt_qposadr[[model.eq_obj1id[row], model.eq_obj2id[row]]], *data[:2])
            for row, data in enumerate(model.eq_data)
        ]

    def place(self, positions: Array) -> None:
        """Put the joints at these positions."""
        qpos = self.data.qpos
        qpos[self._qpos] = positions
        for follower, leader, offset, factor in self._mimics:
            qpos[follower] = offset + factor * qpos[leader]
        mujoco.mj_kinematics(self.model, self.data)

    def frame(self, link: str) -> tuple[Array, Array]:
        """A link's position and rotation matrix."""
        body = self.data.body(link)
        return body.xpos.copy(), body.xmat.reshape(3, 3).copy()

    def parent_of(self, joint: str) -> str:
        """The link that a joint stands on."""
        child = self.model.joint(joint).bodyid[0]
        return str(self.model.body(self.model.body_parentid[child]).name)

    def geoms_from(self, link: str) -> NDArray[np.intp]:
        """The shapes of a link and of all that it carries."""
        carried = np.arange(self.model.nbody) == self.model.body(link).id
        for body, parent in enumerate(self.model.body_parentid):  # Parents come first.
            carried[body] |= carried[parent]
        return np.flatnonzero(carried[self.model.geom_bodyid])
