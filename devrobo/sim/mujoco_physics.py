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
        self._view_tools()
        # Joint damping should resist only the error in velocity, so the setpoint leads by this.
        self._lead = model.dof_damping[self._joints] / rig.stiffness
        self._data.qpos[self._joints] = rig.home

    def step(self, setpoints: Array, velocities: Array) -> tuple[Array, Array]:
        """Advance one control period. Returns exact joint positions and external wrenches."""
        data = self._data
        data.ctrl = setpoints + self._lead * velocities
        mujoco.mj_step(self._model, data, self._substeps)
        # The sensors tell what the wrists exert. Like a KUKA controller, remove the tool load.
        loads: list[float] = []
        for weight, axes, origin, centre in self._tools:
            xx, xy, xz, yx, yy, yz, zx, zy, zz = axes.tolist()  # Floats beat arrays this small.
            x = weight * (centre.item(0) - origin.item(0))
            y = weight * (centre.item(1) - origin.item(1))
            loads += weight * zx, weight * zy, weight * zz
            loads += y * xx - x * yx, y * xy - x * yy, y * xz - x * yz
        return data.qpos.take(self._joints), np.subtract(loads, data.sensordata).reshape(-1, 6)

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
        return ObjectState.unpack(self._data.qpos[self._size :].copy())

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
        self._view_tools()

    def _view_tools(self) -> None:
        """Each hand's weight, with live views of its axes, its origin and its centre of mass."""
        data, weights = self._data, -self._model.opt.gravity[2] * self._model.body_subtreemass
        self._tools = [
            (float(weights[hand]), data.xmat[hand], data.xpos[hand], data.subtree_com[hand])
            for hand in self._hands
        ]
