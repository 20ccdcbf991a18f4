"""The objects in a simulation, and the geometry that no engine is needed for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import product

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.robot.description import Description
from devrobo.robot.mujoco_spec import build_spec
from devrobo.skills.props import moving_joints

CORNERS = np.array(list(product((-1, 1), repeat=3)))
SPHERE, CYLINDER = mujoco.mjtGeom.mjGEOM_SPHERE.value, mujoco.mjtGeom.mjGEOM_CYLINDER.value


@dataclass(frozen=True)
class ObjectState:
    """Where an object is: its origin, its quaternion (w first) and its joints' positions."""

    position: Array
    orientation: Array = field(default_factory=lambda: np.array([1.0, 0, 0, 0]))
    joints: dict[str, float] = field(default_factory=dict)

    @property
    def rotation(self) -> Array:
        """The orientation as a matrix."""
        matrix = np.empty(9)
        mujoco.mju_quat2Mat(matrix, self.orientation)
        return matrix.reshape(3, 3)

    @property
    def row(self) -> Array:
        """All three in one vector, as in a film."""
        return np.concatenate([self.position, self.orientation, list(self.joints.values())])


@dataclass(frozen=True)
class Item:
    """An object in a state. Joints that the state leaves out are at zero."""

    description: Description
    state: ObjectState
    fixed: bool = False

    @cached_property
    def joints(self) -> dict[str, float]:
        """The position of every moving joint, in the description's order."""
        return dict.fromkeys(moving_joints(self.description), 0.0) | self.state.joints

    def at(self, state: ObjectState) -> "Item":
        """The same object in another state."""
        return replace(self, state=state)

    def lowest(self, sign: int = 1) -> float:
        """The least z of any of its points, or with a sign of -1 the least of -z."""
        posed, up = self._posed, sign * self.state.rotation[2]
        model, axes = posed.model, up @ posed.geom_xmat.reshape(-1, 3, 3)
        (radius, half, _), (centres, halves) = model.geom_size.T, np.hsplit(model.geom_aabb, 2)
        reach = np.select(
            [model.geom_type == SPHERE, model.geom_type == CYLINDER],
            [radius, radius * np.hypot(axes[:, 0], axes[:, 1]) + half * np.abs(axes[:, 2])],
            (np.abs(axes) * halves - axes * centres).sum(axis=1),
        )
        return float((posed.geom_xpos @ up - reach).min() + sign * self.state.position[2])

    def frame(self, link: str) -> tuple[Array, Array]:
        """A link's position and rotation in the world, or the object's own for no link."""
        position, rotation = self.state.position, self.state.rotation
        if not link:
            return position, rotation
        body = self._posed.body(link)
        return position + rotation @ body.xpos, rotation @ body.xmat.reshape(3, 3)

    def corners(self) -> Array:
        """The corners, in the world, of a box around each of its solids."""
        centres, halves = np.split(self._posed.model.geom_aabb[:, None], 2, axis=2)
        local = centres + CORNERS * halves
        own = local @ self._posed.geom_xmat.reshape(-1, 3, 3).transpose(0, 2, 1)
        points = (own + self._posed.geom_xpos[:, None]).reshape(-1, 3)
        return np.asarray(points @ self.state.rotation.T + self.state.position)

    @cached_property
    def _posed(self) -> mujoco.MjData:
        return _pose(self.description, tuple(self.joints.items()))


@lru_cache(maxsize=16)
def _pose(description: Description, joints: tuple[tuple[str, float], ...]) -> mujoco.MjData:
    spec = build_spec(description)
    spec.memory = 2**16  # Kinematics needs next to none, and the default is slow to allocate.
    data = mujoco.MjData(spec.compile())
    for name, position in joints:
        data.joint(name).qpos = position
    mujoco.mj_kinematics(data.model, data)
    return data


def anchor(items: Mapping[str, Item], relative_to: str | None) -> tuple[Array, Array]:
    """The position and rotation of `OBJECT` or `OBJECT/LINK`, or of the world for None."""
    if relative_to is None:
        return np.zeros(3), np.eye(3)
    name, _, link = relative_to.partition("/")
    return items[name].frame(link)


def quaternion(rotation: Array) -> Array:
    """A rotation matrix as a quaternion, w first."""
    result = np.empty(4)
    mujoco.mju_mat2Quat(result, rotation.ravel())
    return result
