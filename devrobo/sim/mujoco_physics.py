"""The rig in MuJoCo."""

from collections.abc import Mapping

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.robot.rig import Rig
from devrobo.sim.items import Item, ObjectState
from devrobo.sim.mujoco_depth import RayCamera
from devrobo.sim.mujoco_model import add_objects, follow_leaders, rig_spec
from devrobo.sim.physics import DepthImage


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
        self._items: Mapping[str, Item] = {}
        self._pushes: dict[str, Array] = {}
        self._view_tools()
        # Joint damping should resist only the error in velocity, so the setpoint leads by this.
        self._lead = model.dof_damping[self._joints] / rig.stiffness
        self._data.qpos[self._joints] = rig.home
        follow_leaders(model, self._data.qpos)

    def step(self, setpoints: Array, velocities: Array) -> tuple[Array, Array]:
        """Advance one control period. Returns exact joint positions and external wrenches."""
        data = self._data
        data.ctrl = setpoints + self._lead * velocities
        for link, force in self._pushes.items():
            body = data.body(link)  # MuJoCo pushes at the centre of mass.
            body.xfrc_applied = [*force, *np.cross(body.xpos - body.xipos, force)]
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

    def put(self, items: Mapping[str, Item]) -> None:
        """Take every object away, and lay these down at rest."""
        rig, before = slice(self._size), self._data
        self._model = add_objects(self._spec, items).compile()
        self._data = data = mujoco.MjData(self._model)
        data.qpos[rig], data.qvel[rig] = before.qpos[rig], before.qvel[rig]
        for name, item in items.items():
            for joint, position in item.joints.items():
                data.joint(f"{name}/{joint}").qpos = position
        self._items = items
        self._view_tools()
        self._camera.show(items)

    def push(self, link: str, force: Array) -> None:
        """Hold a world-frame force on the origin of a robot's link, until it is given another."""
        self._pushes[link] = force
        if not force.any():
            del self._pushes[link]
            self._data.body(link).xfrc_applied = 0

    def object_states(self) -> dict[str, ObjectState]:
        """Where each object is."""
        states, find = {}, self._data.joint
        for name, item in self._items.items():
            pose = item.state.row if item.fixed else find(f"{name}/").qpos.copy()
            joints = {joint: find(f"{name}/{joint}").qpos.item() for joint in item.joints}
            states[name] = ObjectState(pose[:3], pose[3:7], joints)
        return states

    def depth(self) -> DepthImage:
        """What the rig's camera sees now."""
        return self._camera.depth(self._data.qpos)

    def close(self) -> None:
        """There is nothing to free."""

    def _view_tools(self) -> None:
        """Each hand's weight, with live views of its axes, its origin and its centre of mass."""
        data, weights = self._data, -self._model.opt.gravity[2] * self._model.body_subtreemass
        self._tools = [
            (float(weights[hand]), data.xmat[hand], data.xpos[hand], data.subtree_com[hand])
            for hand in self._hands
        ]
