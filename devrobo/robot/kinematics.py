"""Where the fingertips are, which joint positions put them somewhere, and what would collide."""

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode, UnknownNameError
from devrobo.robot.mujoco_spec import build_spec, round_cylinders
from devrobo.robot.rig import Rig

IK_STEPS = 50
IK_TOLERANCE = 2e-4
IK_DAMPING = 1e-5 * np.eye(6)
IK_MAX_STEP = 0.3
LIMIT_MARGIN = 0.03


class Kinematics:
    """The rig's geometry in the world frame. It knows the cell, and nothing of any object.

    A tip is the mean of some fingertip centres, and takes the rotation of its hand's frame.
    """

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        spec = build_spec(rig.model)
        round_cylinders(spec)
        self._model = model = spec.compile()
        self._data = mujoco.MjData(model)
        self._qpos = np.array([model.joint(joint).qposadr[0] for joint in rig.joints])
        self._dofs = np.array([model.joint(joint).dofadr[0] for joint in rig.joints])
        self._spans = {name: rig.span(arm) for name, arm in rig.arms.items()}
        self._frames = {name: model.body(arm.hand.frame).id for name, arm in rig.arms.items()}
        self._tips = {
            name: {
                tip: np.array([model.body(link).id for link in links])
                for tip, links in arm.hand.tips.items()
            }
            for name, arm in rig.arms.items()
        }
        limits = [rig.model.limits[joint] for joint in rig.joints]
        self.lower = np.array([limit.lower for limit in limits])
        self.upper = np.array([limit.upper for limit in limits])
        self.top_speeds = np.array([limit.velocity for limit in limits]) * rig.limits.joint_speed

    def pose(self, positions: Array, arm: str, tip: str) -> tuple[Array, Array]:
        """A tip's position and rotation matrix."""
        self._rig.arm(arm)
        if tip not in self._tips[arm]:
            raise UnknownNameError("tip", tip, self._tips[arm])
        self._place(positions)
        links = self._tips[arm][tip]
        position = np.add.reduce(self._data.xpos.take(links, axis=0)) / len(links)
        return position, self._data.xmat[self._frames[arm]].reshape(3, 3).copy()

    def solve(self, start: Array, arm: str, tip: str, position: Array, rotation: Array) -> Array:
        """Joint positions near `start` that put a tip at a pose, by moving one arm alone."""
        positions, span = start.copy(), self._spans[arm]
        lower, upper = self.lower[span] + LIMIT_MARGIN, self.upper[span] - LIMIT_MARGIN
        jacobian, error = np.empty((6, self._model.nv)), np.empty(6)
        for _ in range(IK_STEPS):
            point, turned = self.pose(positions, arm, tip)
            error[:3] = position - point
            error[3:] = rotation_vector(rotation @ turned.T)
            if error @ error < IK_TOLERANCE**2:
                return positions
            mujoco.mj_comPos(self._model, self._data)
            mujoco.mj_jac(
                self._model, self._data, jacobian[:3], jacobian[3:], point, self._frames[arm]
            )
            columns = jacobian[:, self._dofs[span]]
            normal = columns @ columns.T + IK_DAMPING
            mujoco.mju_cholFactor(normal, 0)  # At this size, far quicker than NumPy's solver.
            mujoco.mju_cholSolve(error, normal, error)
            step = error @ columns
            step *= IK_MAX_STEP / max(IK_MAX_STEP, float(step @ step) ** 0.5)
            positions[span] = np.minimum(np.maximum(positions[span] + step, lower), upper)
        raise DevroboError(
            ErrorCode.UNSAFE_MOTION,
            f"The {arm} arm cannot reach {position.round(3).tolist()} in that orientation within "
            "its joint limits. Move the work nearer to the middle of its reach.",
        )

    def deflection(self, positions: Array, arm: str, tip: str, force: Array) -> Array:
        """The setpoint offset at which the joints' springs press a tip with this force."""
        self._place(positions)
        mujoco.mj_comPos(self._model, self._data)
        links = self._tips[arm][tip]
        jacobian, torques = np.empty((3, self._model.nv)), np.zeros(self._model.nv)
        for link in links:
            mujoco.mj_jacBody(self._model, self._data, jacobian, None, link)
            torques += force @ jacobian / len(links)
        return np.asarray(torques[self._dofs] / self._rig.stiffness)

    def collisions(self, positions: Array) -> dict[tuple[str, str], float]:
        """How deeply each pair of links overlaps, for the pairs that do."""
        self._place(positions)
        mujoco.mj_collision(self._model, self._data)
        depths: dict[tuple[str, str], float] = {}
        for index in range(self._data.ncon):
            contact = self._data.contact[index]
            first, second = (
                self._model.body(self._model.geom_bodyid[g]).name for g in contact.geom
            )
            depths[first, second] = max(depths.get((first, second), 0), -contact.dist)
        return depths

    def _place(self, positions: Array) -> None:
        self._data.qpos[self._qpos] = positions
        mujoco.mj_kinematics(self._model, self._data)


def rotation_vector(rotation: Array) -> Array:
    """A rotation matrix's axis, scaled by its angle."""
    quaternion, vector = np.empty(4), np.empty(3)
    mujoco.mju_mat2Quat(quaternion, rotation.ravel())
    mujoco.mju_quat2Vel(vector, quaternion, 1.0)
    return vector


def rotation_matrix(vector: Array) -> Array:
    """The rotation about a vector, by its length."""
    quaternion, matrix = np.array([1.0, 0, 0, 0]), np.empty(9)
    mujoco.mju_quatIntegrate(quaternion, vector, 1.0)
    mujoco.mju_quat2Mat(matrix, quaternion)
    return matrix.reshape(3, 3)
