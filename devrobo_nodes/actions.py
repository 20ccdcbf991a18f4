"""ros2_control's actions, and a client that no guard ever waits for.

It calls an action's three services itself. So it needs no executor, and hears no feedback.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any
from uuid import uuid4

from action_msgs.msg import GoalInfo, GoalStatus
from rclpy.exceptions import InvalidHandle
from rclpy.node import Node
from unique_identifier_msgs.msg import UUID

from devrobo_msgs.action import SimulatedGrip, SimulatedTrajectory
from devrobo_nodes.streams import Caller

TRAJECTORY_ACTION = "follow_joint_trajectory"
GRIPPER_ACTION = "gripper_cmd"
HAS_CONTROL_MSGS = find_spec("control_msgs") is not None
POLL_SECONDS = 0.001
INSIST_SECONDS = 1.0
PURSUIT_SECONDS = 30.0  # A server that was killed and replaced never answers, nor seems to leave.


def action_type(name: str) -> Any:
    """One of control_msgs' actions. Only a ROS install has those; else, the simulator's own."""
    if HAS_CONTROL_MSGS:
        return getattr(import_module("control_msgs.action"), name)
    return SimulatedTrajectory if name == "FollowJointTrajectory" else SimulatedGrip


def action_services(kind: Any, name: str) -> list[tuple[Any, str]]:
    """The type and the name of the services that take goals, give results, and cancel."""
    return [
        (kind.Impl.SendGoalService, f"{name}/_action/send_goal"),
        (kind.Impl.GetResultService, f"{name}/_action/get_result"),
        (kind.Impl.CancelGoalService, f"{name}/_action/cancel_goal"),
    ]


class GoalLine:
    """The newest goal of one action.

    Attributes:
        status: A `GoalStatus`: unknown until the answer comes, and None with no goal.
        result: Once it has ended. None if it was rejected, which counts as aborted.
        lock: Held during `after_cancel`, which another thread may call.
    """

    def __init__(
        self, node: Node, kind: Any, name: str, after_cancel: Callable[[], None] = lambda: None
    ) -> None:
        self._goals, self._results, self._cancels = self._services = [
            Caller(node, *service) for service in action_services(kind, name)
        ]
        self._after_cancel = after_cancel
        self._id, self._question, self._asked = UUID(), 0, 0.0
        self._unanswered: dict[int, UUID] = {}  # Goals that were withdrawn before their answer.
        self._cancelling: set[int] = set()
        self._is_pursuing = False
        self.status: int | None = None
        self.result: Any = None
        self.lock = threading.RLock()

    @property
    def is_open(self) -> bool:
        """Whether the goal has yet to end."""
        return self.status in (GoalStatus.STATUS_UNKNOWN, GoalStatus.STATUS_EXECUTING)

    def is_served(self) -> bool:
        """Whether the action's server is there."""
        return all(service.is_served() for service in self._services)

    def send(self, goal: Any) -> None:
        """The server drops any earlier goal for this one."""
        with self.lock:
            self._id, self.status = UUID(uuid=list(uuid4().bytes)), GoalStatus.STATUS_UNKNOWN
            self._question = self._goals.call(goal_id=self._id, goal=goal)
            self._asked = time.monotonic()

    def insist(self, goal: Any) -> None:
        """For a goal that may be repeated: see it through a restart of its server.

        A new server says of a result that it knows no such goal, and is then sent the goal.
        """
        with self.lock:
            if not self.is_open or time.monotonic() < self._asked + INSIST_SECONDS:
                return
            if self.status == GoalStatus.STATUS_UNKNOWN:
                self.send(goal)
            else:
                self._asked, self._question = time.monotonic(), self._results.call(goal_id=self._id)

    def withdraw(self) -> None:
        """Cancel the goal. One that is not answered yet is cancelled again if it is accepted."""
        with self.lock:
            if self.status == GoalStatus.STATUS_UNKNOWN:
                self._unanswered[self._question] = self._id
            if self.is_open:
                self._cancel(self._id)
                if not self._is_pursuing:
                    self._is_pursuing = True
                    threading.Thread(target=self._pursue, daemon=True).start()
            self.status = None

    def listen(self) -> None:
        """Take the answers that have come."""
        with self.lock:
            for question, answer in self._goals.replies():
                if withdrawn := self._unanswered.pop(question, None):
                    if answer.accepted:
                        self._after_cancel()  # It has begun, and the topic is the quickest way.
                        self._cancel(withdrawn)
                elif (question, self.status) == (self._question, GoalStatus.STATUS_UNKNOWN):
                    self.status, self.result = GoalStatus.STATUS_ABORTED, None
                    if answer.accepted:
                        self.status = GoalStatus.STATUS_EXECUTING
                        self._question = self._results.call(goal_id=self._id)
            for question, answer in self._results.replies():
                if (question, self.status) == (self._question, GoalStatus.STATUS_EXECUTING):
                    self.status, self.result = answer.status, answer.result

    def _cancel(self, goal: UUID) -> None:
        self._asked = time.monotonic()
        self._cancelling.add(self._cancels.call(goal_info=GoalInfo(goal_id=goal)))

    def _pursue(self) -> None:
        """See withdrawn goals through, however late their answers, while nobody else listens."""
        with suppress(InvalidHandle):  # The node has been destroyed.
            while self._is_pursued():
                time.sleep(POLL_SECONDS)

    def _is_pursued(self) -> bool:
        with self.lock:
            self.listen()
            for question, _ in self._cancels.replies():
                self._cancelling.discard(question)
                self._after_cancel()
            if not self._goals.is_served() or time.monotonic() > self._asked + PURSUIT_SECONDS:
                self._unanswered, self._cancelling = {}, set()
            self._is_pursuing = bool(self._unanswered or self._cancelling)
            return self._is_pursuing
