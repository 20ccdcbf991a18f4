"""The topics and actions of the simulated controllers, with the real ones' awkward ways."""

from dataclasses import replace
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectory

from devrobo.errors import BadInputError, DevroboError
from devrobo.robot.grippers import gripper_hands
from devrobo.robot.rig import Hand
from devrobo.robot.trajectory import hold
from devrobo.sim.robot import SimulatedRobot
from devrobo_nodes import names
from devrobo_nodes.actions import GRIPPER_ACTION, TRAJECTORY_ACTION, action_type
from devrobo_nodes.conversions import grip_from_goal, to_seconds, trajectory_from_message
from devrobo_nodes.simulator.actions import ControllerServer
from devrobo_nodes.streams import Stream

INVALID_GOAL = -1


class TrajectoryDriver:
    """A goal succeeds when the trajectory ends, even one that the topic has put in its place.

    Attributes:
        server: None unless the rig's `simulated.actions` is set.
    """

    def __init__(self, node: Node, robot: SimulatedRobot, name: str, backend: str) -> None:
        self._logger, self._robot, self._name = node.get_logger(), robot, name
        self._topic = Stream(node, JointTrajectory, names.trajectory_topic(name, backend), 10)
        self._kind = kind = action_type("FollowJointTrajectory")
        self.server: ControllerServer | None = None
        if robot.rig.simulated.actions:
            self.server = ControllerServer(
                node,
                kind,
                names.driver_topic(f"{name}/{TRAJECTORY_ACTION}", backend),
                lambda goal: self._follow(goal.trajectory),
                lambda: _hold_as_measured(robot, name),
                kind.Result(error_code=INVALID_GOAL, error_string="A newer goal replaced it"),
            )

    def obey(self) -> None:
        """Take the commands that have come. A cancel undoes a hold that came with it."""
        while message := self._topic.take():
            try:
                self._follow(message)
            except DevroboError as error:
                self._logger.error(f"{self._name} dropped a trajectory: {error}")
        if self.server:
            self.server.serve()

    def monitor(self) -> None:
        """End the goal if it is over, and give out results."""
        if self.server:
            if not self._robot.controllers.is_following(self._name):
                self.server.end(GoalStatus.STATUS_SUCCEEDED, self._kind.Result())
            self.server.report()

    def _follow(self, message: JointTrajectory) -> None:
        trajectory = trajectory_from_message(message)
        if stamp := to_seconds(message.header.stamp):
            times = trajectory.times + stamp - self._robot.latest.time
            if len(times) and times[-1] < 0:
                raise BadInputError("The trajectory ends in the past.")
            trajectory = replace(trajectory, times=times)
        self._robot.send(self._name, trajectory)


class GripperDriver:
    """A stall aborts the goal, as it does unless a controller is told to allow stalling."""

    def __init__(self, node: Node, robot: SimulatedRobot, hand: Hand, backend: str) -> None:
        assert hand.gripper
        self._robot, self._hand, self._kind = robot, hand, action_type(hand.gripper.action)
        self.server = ControllerServer(
            node,
            self._kind,
            names.driver_topic(f"{hand.controller}/{GRIPPER_ACTION}", backend),
            self._grip,
            lambda: _hold_as_measured(robot, hand.controller),
            self._kind.Result(),
        )

    def obey(self) -> None:
        """Take the commands that have come."""
        self.server.serve()

    def monitor(self) -> None:
        """End the goal if it is over, and give out results."""
        gripper = self._robot.controllers.grippers[self._hand.controller]
        if not gripper.is_under_way:
            arrived = gripper.has_arrived
            status = GoalStatus.STATUS_SUCCEEDED if arrived else GoalStatus.STATUS_ABORTED
            self.server.end(status, self._kind.Result(reached_goal=arrived, stalled=not arrived))
        self.server.report()

    def _grip(self, goal: Any) -> None:
        self._robot.send(self._hand.controller, hold(self._hand.joints, grip_from_goal(goal), 0))


def drivers_of(
    node: Node, robot: SimulatedRobot, backend: str
) -> dict[str, TrajectoryDriver | GripperDriver]:
    """One for each of a rig's controllers, by name."""
    hands = {hand.controller: hand for hand in gripper_hands(robot.rig)}
    return {
        name: GripperDriver(node, robot, hands[name], backend)
        if name in hands
        else TrajectoryDriver(node, robot, name, backend)
        for name in robot.rig.controllers
    }


def _hold_as_measured(robot: SimulatedRobot, controller: str) -> None:
    rig = robot.rig
    measured = hold(rig.joints, robot.latest.positions, 0)
    robot.send(controller, measured.select(rig.controllers[controller]))
