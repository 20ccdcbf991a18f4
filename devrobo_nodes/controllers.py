"""How trajectories reach each kind of ros2_control controller."""

from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectory

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.grippers import gripper_hands
from devrobo.robot.hardware import Gripper
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory
from devrobo_nodes import actions, names
from devrobo_nodes.conversions import grip_to_goal, trajectory_to_message


class TrajectoryController:
    """A joint trajectory controller: motions go by its action if it has one, holds by its topic.

    Attributes:
        action: Whether it `is_served` says which way motions go.
    """

    def __init__(self, node: Node, name: str, backend: str) -> None:
        self._name, self._kind = name, actions.action_type("FollowJointTrajectory")
        topic = names.trajectory_topic(name, backend)
        self._topic = node.create_publisher(JointTrajectory, topic, 10)
        self._holding: JointTrajectory | None = None
        address = names.driver_topic(f"{name}/{actions.TRAJECTORY_ACTION}", backend)
        # A cancel makes the controller hold where it is measured, and so lets go of any force.
        self.action = actions.GoalLine(node, self._kind, address, after_cancel=self._hold_again)

    def send(self, trajectory: Trajectory) -> None:
        """Replace its trajectory."""
        message, is_hold = trajectory_to_message(trajectory), len(trajectory.times) == 1
        with self.action.lock:
            self._holding = message if is_hold else None
            if is_hold or not self.action.is_served():
                self._topic.publish(message)
                self.action.withdraw()
            else:
                self.action.send(self._kind.Goal(trajectory=message))

    def is_awaited(self) -> bool:
        """Whether it has yet to take up its trajectory. Raises if it has failed or left."""
        if not self._topic.get_subscription_count():
            raise _fault(
                f"No controller listens on {self._topic.topic_name}. "
                f"Check that {self._name} is loaded."
            )
        if self.action.status is None:
            return False
        if self.action.is_open:
            self.action.listen()
        if not self.action.is_open:
            _conclude(self._name, self.action, "a trajectory")
        return bool(self.action.status == GoalStatus.STATUS_UNKNOWN)

    def _hold_again(self) -> None:
        if self._holding is not None:
            self._topic.publish(self._holding)


class GripperController:
    """A gripper action. Its goals are never cancelled, since that would loosen the grip."""

    def __init__(self, node: Node, name: str, backend: str, gripper: Gripper) -> None:
        self._name, self._gripper, self._kind = name, gripper, actions.action_type(gripper.action)
        self._address = names.driver_topic(f"{name}/{actions.GRIPPER_ACTION}", backend)
        self.action = actions.GoalLine(node, self._kind, self._address)

    def send(self, trajectory: Trajectory) -> None:
        """Send it to the trajectory's last point."""
        self.action.send(grip_to_goal(self._kind, trajectory, self._gripper))

    def is_awaited(self) -> bool:
        """Whether it has yet to arrive or stall. Raises if it has failed or left."""
        if not self.action.is_served():
            needs = "" if actions.HAS_CONTROL_MSGS else ", and install control_msgs"
            raise _fault(
                f"Nothing serves {self._gripper.action} on {self._address}. "
                f"Check that {self._name} is active{needs}."
            )
        if self.action.is_open:
            self.action.listen()
            if not self.action.is_open:
                _conclude(self._name, self.action, "a goal")
        return self.action.is_open


def controllers_of(
    node: Node, rig: Rig, backend: str
) -> dict[str, TrajectoryController | GripperController]:
    """One for each of a rig's controllers, by name."""
    grippers = {hand.controller: hand.gripper for hand in gripper_hands(rig)}
    return {
        name: GripperController(node, name, backend, gripper)
        if (gripper := grippers.get(name))
        else TrajectoryController(node, name, backend)
        for name in rig.controllers
    }


def _conclude(name: str, action: actions.GoalLine, what: str) -> None:
    """Forget a goal that has ended, and raise if it went wrong. A stall is a grasp."""
    status, action.status = action.status, None
    result: Any = action.result
    if status == GoalStatus.STATUS_SUCCEEDED or getattr(result, "stalled", False):
        return
    if result is None:
        raise _fault(
            f"{name} rejected {what}. Check that it is active and has the rig file's joints; "
            "its own log gives the reason."
        )
    ending = "aborted" if status == GoalStatus.STATUS_ABORTED else "cancelled"
    reason = getattr(result, "error_string", "").rstrip(".") or "it gave no reason"
    raise _fault(
        f"{name} {ending} {what}: {reason}. Check that it is active, that it sets no "
        "tolerances, and that nothing else commands it."
    )


def _fault(message: str) -> DevroboError:
    return DevroboError(ErrorCode.CONTROLLER_FAULT, message)
