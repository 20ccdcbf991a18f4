"""The other nodes that a scenario names, as the executor reaches them."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.node import Node
from std_srvs.srv import Trigger

from devrobo.errors import BadInputError, DevroboError, ErrorCode, error_for
from devrobo.robot.trace import Felt, Trace
from devrobo.skills.outside import ActionCall
from devrobo.skills.scenario import Scenario
from devrobo_msgs.srv import JudgeRun
from devrobo_nodes import names
from devrobo_nodes.conversions import floats
from devrobo_nodes.fields import filled
from devrobo_nodes.peers import Peers
from devrobo_nodes.person import Person

DISCOVERY_SECONDS = 3.0


class RosOutside:
    """Implements `Outside`. A goal that does not fit its type is refused here, at the start."""

    def __init__(self, node: Node, scenario: Scenario, peers: Peers, person: Person) -> None:
        self._peers, self._person = peers, person
        self._actions: dict[tuple[str, str], Any] = {}
        for call in scenario.action_calls:
            _goal(call)
            if (call.name, call.type) not in self._actions:
                self._actions[call.name, call.type] = ActionClient(node, _type(call), call.name)
        self._services: dict[str, Any] = {
            name: node.create_client(Trigger, name)
            for name in {predicate.service for predicate in scenario.predicates.values()}
            if name
        }
        self._judge: Any = node.create_client(JudgeRun, names.JUDGE_RUN)

    def run_action(self, call: ActionCall) -> None:
        """Pursue it with the forces guarded. Whatever ends the wait also cancels it."""
        client = self._actions[call.name, call.type]
        if not client.wait_for_server(DISCOVERY_SECONDS):
            message = (
                f"No node serves the action {call.name} as {call.type}. Start the one that does."
            )
            raise DevroboError(ErrorCode.PEER_LOST, message)
        sent, results, times = client.send_goal_async(_goal(call)), list[Any](), list[float]()

        def has_ended(felt: Felt) -> bool:
            times[1:] = [felt[0]]
            if sent.done() and not results:
                if not sent.result().accepted:
                    return True
                results.append(sent.result().get_result_async())
            if times[-1] - times[0] > call.timeout:
                message = f"{call.name} took over {call.timeout:g} s, and was cancelled."
                raise DevroboError(ErrorCode.TIMED_OUT, message)
            return bool(results and results[0].done())

        self._person.wait(has_ended, before_stop=lambda: sent.add_done_callback(_cancel))
        if not results:
            raise DevroboError(ErrorCode.FAILED, f"{call.name} rejected its goal.")
        outcome = results[0].result()
        if outcome.status != GoalStatus.STATUS_SUCCEEDED or not getattr(
            outcome.result, "success", True
        ):
            raise DevroboError(ErrorCode.FAILED, f"{call.name} did not succeed.")

    def ask_service(self, name: str) -> bool:
        """The `success` of a `std_srvs/Trigger` service."""
        self._services[name].wait_for_service(DISCOVERY_SECONDS)
        return bool(self._peers.ask(self._services[name], Trigger.Request()).success)

    def ask_reward(self, question: str) -> bool:
        """A person's verdict."""
        return self._person.ask_reward(question)

    def judge_run(self, model: Path, trace: Trace) -> float | None:
        """Ask the state estimator about a finished run."""
        return _failure(self._peers.ask(self._judge, _judging(model, trace, finished=True)))

    def follow_run(self, model: Path) -> Callable[[Trace], float | None]:
        """Ask it about a run under way, one question at a time, and never wait for it."""
        self._peers.ask(self._judge, JudgeRun.Request(model=str(model)))  # Loads it, which is slow.
        pending: Any = None

        def judge(trace: Trace) -> float | None:
            nonlocal pending
            if pending and not pending.done():
                return None
            reply = pending and pending.result()
            pending = self._judge.call_async(_judging(model, trace, finished=False))
            return _failure(reply) if reply else None

        return judge


def _cancel(sent: Any) -> None:
    if sent.result().accepted:
        sent.result().cancel_goal_async()


def _judging(model: Path, trace: Trace, finished: bool) -> JudgeRun.Request:
    assert trace.positions is not None
    arrays = {key: floats(getattr(trace, key)) for key in ("times", "wrenches", "positions")}
    return JudgeRun.Request(model=str(model), finished=finished, **arrays)


def _failure(reply: JudgeRun.Response) -> float | None:
    if reply.error_code:
        raise error_for(reply.error_code, reply.message)
    return None if reply.success else float(reply.failed_at)


def _type(call: ActionCall) -> Any:
    package, *_, name = call.type.split("/")
    try:
        return resolve_name(f"{package}.action:{name}")
    except (ImportError, AttributeError):
        raise BadInputError(
            f"The scenario's action {call.name} has the type {call.type}, which is not installed. "
            "Check its spelling, and source the workspace that holds it."
        ) from None


def _goal(call: ActionCall) -> Any:
    kind = _type(call).Goal
    try:
        return filled(kind, call.goal)
    except BadInputError as error:
        raise BadInputError(f"The scenario's goal for {call.name} does not fit. {error}") from None
