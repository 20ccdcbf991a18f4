"""Distances between a cell's collision shapes, with its arms where a fit supposes them."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.calibration.fitting import LEVER
from devrobo.errors import BadInputError
from devrobo.robot.calibration import Calibration, to_vector
from devrobo.robot.puppet import Puppet, collision_spec
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import rotation_matrix

Geoms = NDArray[np.intp]

FAR = 10.0
FLUSH = 0.001  # A fixed shape whose top is this near z = 0 is the table.

# A correction to an arm is nine lengths. The base moves along and about the world's axes.
UNKNOWNS = (
    *(f"base's {name}" for name in ("x", "y", "height", "tilt about x", "tilt about y", "heading")),
    *(f"fingertips' {axis}" for axis in "xyz"),
)
SHIFT, TURN, FINGERTIPS = slice(0, 3), slice(3, 6), slice(6, 9)
ALONG_TABLE = [0, 1, 5]  # What touching the table cannot tell.
OFF_TABLE = [2, 3, 4, 6, 7, 8]


class Shapes(Puppet):
    """The collision shapes, in groups.

    Attributes:
        arms: By arm, from its base to its fingertips. `hands` has the hands' alone.
        obstacles: All else but the `table`: fixed links, fixtures and keep-out zones.
    """

    def __init__(self, rig: Rig) -> None:
        spec = collision_spec(rig)
        plane = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[FAR] * 3)
        super().__init__(rig, spec)
        self._rig, self._plane = rig, plane.id
        self.place(rig.home)
        self.bases = {name: self.parent_of(arm.joints[0]) for name, arm in rig.arms.items()}
        self.arms = {name: self.geoms_from(base) for name, base in self.bases.items()}
        self.hands = {name: self.geoms_from(arm.hand.frame) for name, arm in rig.arms.items()}
        taken = np.concatenate([[self._plane], *self.arms.values()])
        fixed = np.setdiff1d(np.arange(self.model.ngeom), taken)
        is_table = abs(self.boxes(fixed)[1][:, 2]) < FLUSH
        self.table, self.obstacles = fixed[is_table], fixed[~is_table]
        self._require_measurable(len(taken) == len(set(taken)))
        self._base_frames = {name: self.frame(base) for name, base in self.bases.items()}
        self._mounts = self.model.body_pos.copy(), self.model.body_quat.copy()

    def links(self, geoms: Geoms) -> set[str]:
        """The links that some shapes belong to."""
        return {self.model.body(body).name for body in self.model.geom_bodyid[geoms]}

    def behind_wrist(self, arm: str) -> Geoms:
        """An arm's shapes that its hand can swing into: two joints or more away from it."""
        model = self.model
        flange = model.body_weldid[model.body(self._rig.arms[arm].hand.frame).id]
        wrist = model.body(model.body_weldid[model.body_parentid[flange]]).name
        return np.setdiff1d(self.arms[arm], self.geoms_from(wrist))

    def boxes(self, geoms: Geoms) -> tuple[Array, Array]:
        """The lowest and the highest corner of an upright box around each shape."""
        axes, local = self.data.geom_xmat[geoms].reshape(-1, 3, 3), self.model.geom_aabb[geoms]
        middles = self.data.geom_xpos[geoms] + (axes @ local[:, :3, None])[..., 0]
        halves = (abs(axes) @ local[:, 3:, None])[..., 0]
        return middles - halves, middles + halves

    def distance(self, first: int, second: int) -> float:
        """Between two shapes; negative if they overlap."""
        return float(mujoco.mj_geomDistance(self.model, self.data, first, second, FAR, None))

    def height(self, geoms: Geoms) -> float:
        """Of the lowest point of some shapes."""
        return min(self.distance(self._plane, geom) for geom in geoms.tolist())

    def gap(self, first: Geoms, second: Geoms) -> float:
        """The least distance between two groups."""
        centres, radii = self.data.geom_xpos, self.model.geom_rbound
        apart = np.linalg.norm(centres[first, None] - centres[second], axis=2)
        bounds = (apart - radii[first, None] - radii[second]).ravel()
        least = FAR
        for index in bounds.argsort().tolist():
            if bounds[index] >= least:
                break
            row, column = divmod(index, len(second))
            least = min(least, self.distance(first[row], second[column]))
        return least

    def base_of(self, arm: str) -> Array:
        """Where the rig has an arm's base."""
        return self._base_frames[arm][0]

    def suppose(self, arm: str, correction: Array) -> None:
        """From the next `place` on, have an arm this far from where the rig has it."""
        self._displace(self.bases[arm], *self._base_motion(arm, correction))
        self._displace(self._rig.arms[arm].hand.frame, correction[FINGERTIPS], np.eye(3))

    def corrected(self, arm: str, correction: Array) -> Calibration:
        """The rig's calibration, with a further correction to an arm."""
        before = self._rig.calibration.arm(arm)
        return self._rig.calibration.with_arm(
            arm,
            base=before.base.then(*self._base_motion(arm, correction)),
            fingertips=to_vector(before.fingertips + correction[FINGERTIPS]),
        )

    def _base_motion(self, arm: str, correction: Array) -> tuple[Array, Array]:
        axes = self._base_frames[arm][1]
        return correction[SHIFT] @ axes, rotation_matrix(correction[TURN] @ axes / LEVER)

    def _displace(self, link: str, shift: Array, rotation: Array) -> None:
        body, axes = self.model.body(link), np.empty((3, 3))
        positions, quaternions = self._mounts
        mujoco.mju_quat2Mat(axes.ravel(), quaternions[body.id])
        body.pos = positions[body.id] + axes @ shift
        mujoco.mju_mat2Quat(body.quat, (axes @ rotation).ravel())

    def _require_measurable(self, bases_are_separate: bool) -> None:
        for holds, need in (
            (bases_are_separate, "each arm's first joint to stand on a link of that arm's own"),
            (len(self.table), "a collision shape for the table, with its top at z = 0"),
            (all(map(len, self.hands.values())), "collision shapes for each hand"),
        ):
            if not holds:
                raise BadInputError(f"Calibration needs {need}. Mend {self._rig.description}.")
