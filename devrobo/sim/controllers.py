"""The simulators' stand-in for ros2_control's controllers."""

from itertools import pairwise

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.robot.grippers import gripper_hands
from devrobo.robot.protocol import Reading
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory
from devrobo.sim.gripper import SimulatedGripper

END_VELOCITY_TOLERANCE = 1.2e-7
HORIZON = 200  # Periods sampled at a time.


class Controllers:
    """Follows one trajectory for each controller. Like the real ones, it checks no limits.

    Attributes:
        grippers: By controller, those that take a trajectory's last point as their goal.
    """

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._columns = {
            controller: np.array([rig.joints.index(joint) for joint in joints])
            for controller, joints in rig.controllers.items()
        }
        self._running: dict[str, tuple[int, Trajectory]] = {}
        self._setpoints = np.tile(rig.home, (HORIZON, 1))
        self._velocities = np.zeros_like(self._setpoints)
        self._tick = 0
        self.grippers = {h.controller: SimulatedGripper(rig, h) for h in gripper_hands(rig)}

    def command(self, controller: str, trajectory: Trajectory, reading: Reading) -> None:
        """Start a trajectory now. An invalid one raises, and the old motion goes on."""
        joints = self._rig.controllers[controller]
        _validate(trajectory, joints)
        if gripper := self.grippers.get(controller):
            gripper.aim(trajectory.positions.item(-1), reading)
            return
        if trajectory.joints != joints:
            trajectory = trajectory.select(joints)
        if trajectory.times[0] > 0:
            trajectory = _start_from(reading.positions[self._columns[controller]], trajectory)
        self._running[controller] = self._tick, trajectory
        self._sample(controller)

    def is_following(self, controller: str) -> bool:
        """Whether a controller's trajectory has yet to end."""
        if controller not in self._running:
            return False
        start, trajectory = self._running[controller]
        return (self._tick - start) * self._rig.period < trajectory.duration

    def update(self) -> tuple[Array, Array]:
        """Setpoints and velocities for the next period."""
        row = self._tick % HORIZON
        if row == 0:
            for controller in self._running:
                self._sample(controller)
        self._tick += 1
        setpoints, velocities = self._setpoints[row], self._velocities[row]
        for gripper in self.grippers.values():
            setpoints[gripper.column], velocities[gripper.column] = gripper.update()
        return setpoints, velocities

    def _sample(self, controller: str) -> None:
        start, trajectory = self._running[controller]
        row, columns = self._tick % HORIZON, self._columns[controller]
        self._setpoints[row:, columns], self._velocities[row:, columns] = (
            trajectory.positions[-1],
            0,
        )
        if len(trajectory.times) == 1:
            return
        ahead = min(HORIZON - row, int(trajectory.duration * self._rig.control_rate) + 2)
        times = (self._tick - start + 1 + np.arange(ahead, dtype=float)) * self._rig.period
        positions, velocities = trajectory.sample(times)
        self._setpoints[row : row + ahead, columns] = positions
        if trajectory.velocities is not None:
            self._velocities[row : row + ahead, columns] = velocities


def _validate(trajectory: Trajectory, joints: list[str]) -> None:
    if sorted(trajectory.joints) != sorted(joints):
        raise BadInputError(f"The trajectory must name exactly these joints: {', '.join(joints)}.")
    if len(trajectory.times) == 0:
        raise BadInputError("The trajectory is empty. To stop, send one point.")
    if any(before >= after for before, after in pairwise(trajectory.times.tolist())):
        raise BadInputError("The trajectory's times must strictly increase.")
    velocities = trajectory.velocities
    if velocities is not None and np.abs(velocities[-1]).max() > END_VELOCITY_TOLERANCE:
        raise BadInputError("The trajectory must end at rest.")


def _start_from(positions: Array, trajectory: Trajectory) -> Trajectory:
    velocities = trajectory.velocities
    return Trajectory(
        trajectory.joints,
        np.concatenate([[0], trajectory.times]),
        np.vstack([positions, trajectory.positions]),
        None if velocities is None else np.vstack([np.zeros_like(positions), velocities]),
    )
