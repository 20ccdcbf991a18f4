"""A small blocking client of a running devrobo.

with Client() as robot:
    robot.play("grasp_book")
    robot.place()
    print(robot.do("grasp_book").message)
"""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.action import ActionClient
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_srvs.srv import Trigger

from devrobo.errors import BadInputError, DevroboError, ErrorCode, error_for
from devrobo.skills.ending import Ending, Listener
from devrobo_msgs.action import ExecuteSkill, Play
from devrobo_msgs.srv import GetStatus, PlaceObject
from devrobo_nodes import names
from devrobo_nodes.discovery import discovery_environment, is_claimed, normalise_namespace

DISCOVERY_SECONDS = 4.0
START_SECONDS = 100.0
ANSWER_SECONDS = 20.0
REPEAT_SECONDS = 5.5  # Longer than a stop or a placement takes.
SILENCE_SECONDS = 8.0
POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Status:
    """What the executor is doing. `goal` is empty when it is idle."""

    goal: str
    memory: Path
    skills: list[str]


class Client:
    """Has its own ROS context, so it works inside or outside a node. Use it from one thread.

    Every wait ends: a graph that is absent or dies raises a `DevroboError`.

    Args:
        network: Whether to look beyond this machine.
        check: Called while waiting. What it raises cancels the goal, as Ctrl-C does.
    """

    def __init__(
        self,
        namespace: str = names.DEFAULT_NAMESPACE,
        *,
        network: bool = False,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        self._namespace = normalise_namespace(namespace)
        self._check = check
        self._context = shared_context(network)
        self._node = Node(
            f"client_{uuid4().hex[:8]}",
            context=self._context,
            namespace=self._namespace,
            use_global_arguments=False,
            start_parameter_services=False,
        )
        self._spinner = SingleThreadedExecutor(context=self._context)
        self._spinner.add_node(self._node)
        self._clients: dict[str, Any] = {}
        self._executor_heard = 0.0
        self._node.create_subscription(DiagnosticArray, names.DIAGNOSTICS, self._hear, 20)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leave the ROS graph."""
        self._spinner.shutdown()
        for client in self._clients.values():
            if isinstance(client, ActionClient):
                client.destroy()
        self._node.destroy_node()

    def do(self, skill: str, listener: Listener | None = None) -> Ending:
        """Perform a skill."""
        goal = ExecuteSkill.Goal(skill=skill)
        return self._pursue(ExecuteSkill, names.EXECUTE_SKILL, goal, listener)

    def play(self, skill: str, max_actions: int = 0, listener: Listener | None = None) -> Ending:
        """Play until nothing is left to learn, or `max_actions` are spent (0: the scenario's)."""
        if not 0 <= max_actions < 2**32:
            raise BadInputError(f"max_actions must be from 0 to {2**32 - 1}, not {max_actions}.")
        return self._pursue(
            Play, names.PLAY, Play.Goal(skill=skill, max_actions=max_actions), listener
        )

    def place(self, state: str | None = None) -> str:
        """Have the object placed anew, in a given state or in any. Returns the partner's word."""
        return str(self.call(PlaceObject, names.PLACE_OBJECT, state=state or "").message)

    def stop(self) -> str:
        """Stop the arms and end any goal. Returns once they are still."""
        reply = self.call(Trigger, names.STOP)
        if not reply.success:
            raise DevroboError(ErrorCode.CONTROLLER_FAULT, reply.message)
        return str(reply.message)

    def status(self) -> Status:
        """What the executor is doing. Waits until it is ready."""
        reply = self.call(GetStatus, names.GET_STATUS)
        return Status(reply.goal, Path(reply.memory), list(reply.skills))

    def call(self, service: Any, name: str, **fields: object) -> Any:
        """Call a service in the namespace that is safe to call twice. An error code is raised."""
        if name not in self._clients:
            self._clients[name] = self._node.create_client(service, name)
        reply = self._ask(name, self._clients[name], service.Request(**fields))
        if getattr(reply, "error_code", 0):
            raise error_for(reply.error_code, reply.message)
        return reply

    def _pursue(self, action: Any, name: str, goal: Any, listener: Listener | None) -> Ending:
        def on_feedback(message: Any) -> None:
            if listener:
                listener(message.feedback.action, message.feedback.robot_actions)

        if name not in self._clients:
            self._clients[name] = ActionClient(self._node, action, name)
            # A goal cannot be repeated. If the executor answers a newer client, it knows this.
            probe: Any = self._node.create_client(GetStatus, names.GET_STATUS)
            self._ask(name, probe, GetStatus.Request())
        self._discover(name, self._clients[name].server_is_ready)
        self._executor_heard = time.monotonic()
        sent = self._clients[name].send_goal_async(goal, on_feedback)
        try:
            deadline = time.monotonic() + ANSWER_SECONDS
            self._spin(sent.done, lambda: deadline, name)
            finished = sent.result().get_result_async()
            self._spin(finished.done, lambda: self._executor_heard + SILENCE_SECONDS, name)
        except BaseException:
            self._cancel(sent)
            raise
        result = finished.result().result
        return Ending(ErrorCode(result.error_code), result.message, result.robot_actions)

    def _ask(self, name: str, client: Any, request: Any) -> Any:
        """Ask again now and then: a server that has yet to discover the client drops its reply."""
        self._discover(name, client.service_is_ready)
        asked, start = [client.call_async(request)], time.monotonic()

        def answered() -> bool:
            if time.monotonic() > start + len(asked) * REPEAT_SECONDS:
                asked.append(client.call_async(request))
            return any(future.done() for future in asked)

        self._spin(answered, lambda: start + ANSWER_SECONDS, name)
        return next(future.result() for future in asked if future.done())

    def _cancel(self, sent: Any) -> None:
        """Nobody waits for the goal any more, so it must not go on. It may not be accepted yet."""
        self._spinner.spin_until_future_complete(sent, DISCOVERY_SECONDS / 2)
        if handle := sent.result():
            handle.cancel_goal_async()
            self._spinner.spin_until_future_complete(
                handle.get_result_async(), DISCOVERY_SECONDS / 2
            )

    def _discover(self, name: str, is_ready: Callable[[], bool]) -> None:
        start = time.monotonic()

        def deadline() -> float:
            return start + (START_SECONDS if is_claimed(self._namespace) else DISCOVERY_SECONDS)

        self._spin(is_ready, deadline, name)

    def _spin(self, done: Callable[[], bool], deadline: Callable[[], float], name: str) -> None:
        while not done():
            self._check()
            if time.monotonic() > deadline():
                raise DevroboError(
                    ErrorCode.PEER_LOST,
                    f"Nothing answers on {self._namespace}/{name}: the nodes are not running, or "
                    "have ended. Run `devrobo up SCENARIO` in this namespace and ROS_DOMAIN_ID.",
                )
            self._spinner.spin_once(POLL_SECONDS)

    def _hear(self, report: DiagnosticArray) -> None:
        if any(status.name == f"{self._namespace}/skill_executor" for status in report.status):
            self._executor_heard = time.monotonic()


def shared_context(network: bool = False) -> Context:
    """One for all clients in this process. It is never shut down: see `teardown`."""
    return _start_participant(network, os.environ.get("ROS_DOMAIN_ID", "")).context


@cache
def _start_participant(network: bool, domain: str) -> Node:
    """ROS takes its discovery range from the environment, which is then put back as it was."""
    wanted = discovery_environment(network)
    before = {key: os.environ[key] for key in wanted if key in os.environ}
    os.environ.update(wanted)
    try:
        context = Context()
        context.init(args=[])
        # The participant lives as long as one of its nodes does.
        name = f"_devrobo_{uuid4().hex[:8]}"
        return Node(name, context=context, enable_rosout=False, start_parameter_services=False)
    finally:
        for key in wanted:
            del os.environ[key]
        os.environ.update(before)
