"""Between ROS messages and the library's types."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration, Time
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.robot.hardware import Gripper
from devrobo.robot.trajectory import Trajectory

NANOSECONDS = 1_000_000_000


def floats(values: Array) -> "array[float]":
    """A flat `float64[]` field. Given a list, rclpy would check each value in Python."""
    return array("d", np.asarray(values, dtype=float).tobytes())


def to_seconds(stamp: Time | Duration) -> float:
    """A time or a duration in seconds."""
    return float(stamp.sec + stamp.nanosec / NANOSECONDS)


def to_stamp(seconds: float, kind: type = Time) -> Time | Duration:
    """Seconds as a time or a duration."""
    whole, rest = divmod(round(seconds * NANOSECONDS), NANOSECONDS)
    return kind(sec=whole, nanosec=rest)


def trajectory_to_message(trajectory: Trajectory) -> JointTrajectory:
    """Its stamp stays zero, which means "start now"."""
    points = [
        JointTrajectoryPoint(positions=floats(row), time_from_start=to_stamp(time, Duration))
        for time, row in zip(trajectory.times.tolist(), trajectory.positions, strict=True)
    ]
    if trajectory.velocities is not None:
        for point, row in zip(points, trajectory.velocities, strict=True):
            point.velocities = floats(row)
    return JointTrajectory(joint_names=list(trajectory.joints), points=points)


def trajectory_from_message(message: JointTrajectory) -> Trajectory:
    """Refuses points whose lengths do not fit the joints."""
    points, count = message.points, len(message.joint_names)
    has_velocities = any(point.velocities for point in points)
    for point in points:
        if len(point.positions) != count or len(point.velocities) != count * has_velocities:
            raise BadInputError(
                f"Each point needs {count} positions, and as many velocities or none."
            )
    return Trajectory(
        list(message.joint_names),
        np.array([to_seconds(point.time_from_start) for point in points]),
        np.array([point.positions for point in points]),
        np.array([point.velocities for point in points]) if has_velocities else None,
    )


def grip_to_goal(kind: Any, trajectory: Trajectory, gripper: Gripper) -> Any:
    """A goal of either gripper action, for the last point of a trajectory of one joint."""
    goal, position = kind.Goal(), trajectory.positions.item(-1)
    if isinstance(goal.command, JointState):
        goal.command = JointState(
            name=list(trajectory.joints),
            position=[position],
            velocity=[gripper.speed],
            effort=[gripper.max_effort],
        )
    else:
        goal.command.position, goal.command.max_effort = position, gripper.max_effort
    return goal


def grip_from_goal(goal: Any) -> Array:
    """The one position that a goal of either gripper action asks for."""
    if len(position := np.atleast_1d(goal.command.position)) != 1:
        raise BadInputError(f"A gripper's goal needs one position, and not {len(position)}.")
    return position


class JointGatherer:
    """Puts joint states in the rig's order, whatever their order and however many publish them.

    Attributes:
        positions: The last position heard for each joint, or NaN.
        times: When each was measured.
    """

    def __init__(self, joints: Sequence[str]) -> None:
        self._joints = list(joints)
        self._layouts: dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]] = {}
        self.positions = np.full(len(joints), np.nan)
        self.times = np.full(len(joints), -np.inf)

    def take(self, message: JointState) -> bool:
        """Take in a message. False if it has nothing on these joints."""
        names = tuple(message.name)
        if names not in self._layouts:
            theirs = [index for index, name in enumerate(names) if name in self._joints]
            ours = [self._joints.index(names[index]) for index in theirs]
            self._layouts[names] = np.array(ours, dtype=int), np.array(theirs, dtype=int)
        rows, columns = self._layouts[names]
        if not len(rows) or len(message.position) != len(names):
            return False
        self.positions[rows] = np.frombuffer(message.position)[columns]
        self.times[rows] = to_seconds(message.header.stamp)
        return True
