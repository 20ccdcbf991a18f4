"""The rig in MuJoCo."""

from math import cos, sin

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.robot.description import Description
from devrobo.robot.rig import Rig
from devrobo.sim.mujoco_depth import RayCamera
from devrobo.sim.mujoco_model import add_object, rig_spec
from devrobo.sim.physics import DepthImage, ObjectState


class MujocoPhysics:
    """Implements `Physics`. The rig starts at home."""

    def __init__(self, rig: Rig) -> None:
        self._spec = rig_spec(rig)
        self._camera = RayCamera(rig)
        self._model = model = self._spec.compile()
        self._data = mujoco.MjData(model)
        self._size = model.nq
        self._substeps = round(rig.period / model.opt.timestep)
        self._joints = np.array([model.joint(joint).qposadr[0] for joint in rig.joints])
        self._hands = [model.body(arm.hand.frame).id for arm in rig.arms.values()]
        self._weights = [-model.opt.gravity[2] * model.body_subtreemass[i] for i in self._hands]
        # Joint damping should resist only the error in velocity, so the setpoint leads by this.
        self._lead = model.dof_damping[self._joints] / rig.stiffness
        self._data.qpos[self._joints] = rig.home

    def step(self, setpoints: Array, velocities: Array) -> tuple[Array, Array]:
        """Advance one control period. Returns exact joint positions and external wrenches."""
        data = self._data
        data.ctrl = setpoints + self._lead * velocities
        mujoco.mj_step(self._model, data, self._substeps)
        wrenches = np.empty((len(self._hands), 6))
        for row, (hand, weight) in enumerate(zip(self._hands, self._weights, strict=True)):
            # The sensor tells what the wrist exerts. Like a KUKA controller, remove the tool load.
            x, y, _ = (data.subtree_com[hand] - data.xpos[hand]).tolist()
            load = np.array([[0, 0, weight], [y * weight, -x * weight, 0]])
            wrenches[row] = (load @ data.xmat[hand].reshape(3, 3)).ravel()
        return data.qpos[self._joints], wrenches - data.sensordata.reshape(-1, 6)

    def put(self, description: Description, position: Array, yaw: float) -> None:
        """Take the object away, if there is one, and lay this one down at rest."""
        self._swap(add_object(self._spec, description))
        self._camera.show(description)
        self._data.qpos[self._size :][:7] = [*position, cos(yaw / 2), 0, 0, sin(yaw / 2)]

    def remove(self) -> None:
        """Take the object away."""
        self._swap(self._spec)
        self._camera.show(None)

    def object_state(self) -> ObjectState | None:
        """Where the object is, or None without one."""
        coordinates = self._data.qpos[self._size :].copy()
        return ObjectState(*np.split(coordinates, [3, 7])) if len(coordinates) else None

    def depth(self) -> DepthImage:
        """What the rig's camera sees now."""
        return self._camera.depth(self._data.qpos)

    def close(self) -> None:
        """There is nothing to free."""

    def _swap(self, spec: mujoco.MjSpec) -> None:
        rig, before = slice(self._size), self._data
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._data.qpos[rig], self._data.qvel[rig] = before.qpos[rig], before.qvel[rig]
