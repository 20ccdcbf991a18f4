"""Where the fingertips are, and which joint positions put them somewhere."""

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode, UnknownNameError
from devrobo.robot.mujoco_spec import build_spec
from devrobo.robot.puppet import Puppet
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import rotation_vector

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
        self._puppet = puppet = Puppet(rig, build_spec(rig.model))
        self._model = model = puppet.model
        self._data, self._place = puppet.data, puppet.place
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
        lower, upper = self._rig.lower[span] + LIMIT_MARGIN, self._rig.upper[span] - LIMIT_MARGIN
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

    def jacobian(self, positions: Array, arm: str) -> Array:
        """How fast a hand's frame moves and turns, along its own axes, with each arm joint."""
        self._place(positions)
        mujoco.mj_comPos(self._model, self._data)
        jacobian = np.empty((2, 3, self._model.nv))
        mujoco.mj_jacBody(self._model, self._data, *jacobian, self._frames[arm])
        axes = self._data.xmat[self._frames[arm]].reshape(3, 3)
        return np.asarray(axes.T @ jacobian[:, :, self._dofs[self._spans[arm]]]).reshape(6, -1)

    def frame(self, positions: Array, link: str) -> tuple[Array, Array]:
        """Any link's position and rotation matrix."""
        self._place(positions)
        return self._puppet.frame(link)
