"""The executor's client of the `planner` node."""

import time
from collections.abc import Callable

from rclpy.node import Node

from devrobo.errors import DevroboError, ErrorCode, error_for
from devrobo.planning import Plan, Problem
from devrobo.planning.downward import to_step
from devrobo.planning.pddl.writing import write_domain, write_problem
from devrobo.planning.planner import DEFAULT_SECONDS
from devrobo_msgs import action
from devrobo_nodes import names
from devrobo_nodes.actions import POLL_SECONDS, GoalLine
from devrobo_nodes.asking import RESTART_SECONDS

GRACE_SECONDS = 10.0


class RemotePlanner:
    """Implements `Solver`, for a thread that does not spin."""

    def __init__(self, node: Node) -> None:
        self._line = GoalLine(node, action.Plan, names.PLAN)

    def plan(
        self, problem: Problem, optimal: bool, timeout: float, check: Callable[[], None]
    ) -> Plan:
        """Whatever ends the wait also cancels the search."""
        line = self._line
        goal = action.Plan.Goal(
            domain=write_domain(problem.domain),
            problem=write_problem(problem),
            optimal=optimal,
            timeout=float(timeout),
        )

        def has_ended() -> bool:
            _wait(line.is_served, RESTART_SECONDS, check)
            line.listen()
            line.insist(goal)
            return not line.is_open

        _wait(line.is_served, RESTART_SECONDS, check)
        line.send(goal)
        try:
            _wait(has_ended, (timeout or DEFAULT_SECONDS) + GRACE_SECONDS, check)
            if line.is_open or (result := line.result) is None:
                raise _lost()
        finally:
            line.withdraw()
        if result.error_code:
            raise error_for(result.error_code, result.message)
        return Plan(tuple(map(to_step, result.plan)), round(result.cost), result.from_macro)


def _wait(done: Callable[[], bool], seconds: float, check: Callable[[], None]) -> None:
    deadline = time.monotonic() + seconds
    while not done():
        check()
        if time.monotonic() > deadline:
            raise _lost()
        time.sleep(POLL_SECONDS)


def _lost() -> DevroboError:
    message = "The planner does not answer. Look at its output, and start it again."
    return DevroboError(ErrorCode.PEER_LOST, message)
