"""The simulated controllers' action servers, which answer between two steps of the physics."""

from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalInfo, GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from rclpy.node import Node

from devrobo.errors import DevroboError
from devrobo_nodes.actions import action_services
from devrobo_nodes.streams import LATCHED, Answerer

KEPT_RESULTS = 20


class ControllerServer:
    """Serves one goal at a time, as ros2_control's controllers do. It sends no feedback.

    Args:
        start: Takes up a goal, or raises to reject it.
        cancel: Stops the goal that was taken up.
        preempted: The result of a goal that a newer one replaces.
    """

    def __init__(
        self,
        node: Node,
        kind: Any,
        name: str,
        start: Callable[[Any], None],
        cancel: Callable[[], None],
        preempted: Any,
    ) -> None:
        self._kind, self._name, self._logger = kind, name, node.get_logger()
        self._start, self._cancel, self._preempted = start, cancel, preempted
        self._goals, self._results, self._cancels = (
            Answerer(node, *service) for service in action_services(kind, name)
        )
        node.create_publisher(kind.Impl.FeedbackMessage, f"{name}/_action/feedback", 10)
        self._statuses = node.create_publisher(GoalStatusArray, f"{name}/_action/status", LATCHED)
        self._active: GoalInfo | None = None
        self._endings: dict[bytes, tuple[int, Any]] = {}
        self._askers: list[tuple[bytes, Any]] = []

    def serve(self) -> None:
        """Answer the goals and the cancels that have come."""
        for request, asker in self._goals.requests():
            self._goals.answer(asker, accepted=self._accept(request))
        for request, asker in self._cancels.requests():
            wanted, active = _key(request.goal_info), self._active
            if active and (wanted == _key(active) or not any(wanted)):
                self._cancel()
                self.end(GoalStatus.STATUS_CANCELED, self._kind.Result())
                self._cancels.answer(asker, goals_canceling=[active])
            else:
                self._cancels.answer(asker, return_code=CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID)

    def end(self, status: int, result: Any) -> None:
        """End the active goal, if there is one. Its result waits for `report`."""
        if self._active:
            self._endings[_key(self._active)] = status, result
            self._endings = dict(list(self._endings.items())[-KEPT_RESULTS:])
            self._announce(status)
            self._active = None

    def report(self) -> None:
        """Give out the results that are asked for."""
        self._askers += [(_key(request), asker) for request, asker in self._results.requests()]
        active, unknown = self._active and _key(self._active), self._kind.Result
        for goal, asker in self._askers:
            if goal != active:
                status, result = self._endings.get(goal) or (GoalStatus.STATUS_UNKNOWN, unknown())
                self._results.answer(asker, status=status, result=result)
        self._askers = [(goal, asker) for goal, asker in self._askers if goal == active]

    def _accept(self, request: Any) -> bool:
        try:
            self._start(request.goal)
        except DevroboError as error:
            self._logger.error(f"{self._name} rejected a goal: {error}")
            return False
        self.end(GoalStatus.STATUS_ABORTED, self._preempted)
        self._active = GoalInfo(goal_id=request.goal_id)
        self._announce(GoalStatus.STATUS_EXECUTING)
        return True

    def _announce(self, status: int) -> None:
        statuses = [GoalStatus(goal_info=self._active, status=status)]
        self._statuses.publish(GoalStatusArray(status_list=statuses))


def _key(message: Any) -> bytes:
    return bytes(message.goal_id.uuid)
