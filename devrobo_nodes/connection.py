"""How a client finds a graph, calls it and waits for it, whatever it asks."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from math import inf
from types import SimpleNamespace
from typing import Any, Self
from uuid import uuid4

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_srvs.srv import Trigger

from devrobo.errors import DevroboError, ErrorCode, error_for
from devrobo.skills.ending import Ending, Listener
from devrobo_nodes import names
from devrobo_nodes.discovery import is_claimed
from devrobo_nodes.fields import fields_of, filled
from devrobo_nodes.pinging import PING_SECONDS, Pinger

DISCOVERY_SECONDS = 4.0
START_SECONDS = 100.0
ANSWER_SECONDS = 20.0
REPEAT_SECONDS = 5.5  # Longer than a stop or a placement takes.
POLL_SECONDS = 0.02


class Connection:
    """A node that spins only while it waits. `Client` explains `check` and `patient`."""

    def __init__(
        self, namespace: str, context: Context, check: Callable[[], None], patient: bool
    ) -> None:
        self._namespace, self._check, self._patient = namespace, check, patient
        self._node = Node(
            f"client_{uuid4().hex[:8]}",
            context=context,
            namespace=self._namespace,
            use_global_arguments=False,
            start_parameter_services=False,
        )
        self._spinner = SingleThreadedExecutor(context=context)
        self._spinner.add_node(self._node)
        self._clients: dict[str, Any] = {}
        self._ping: Any = None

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

    def call(self, service: Any, name: str, /, **fields: object) -> Any:
        """Call a service in the namespace that is safe to call twice. An error code is raised."""
        reply = self._ask(name, self._client(service, name), filled(service.Request, fields))
        if getattr(reply, "error_code", 0):
            raise error_for(reply.error_code, reply.message)
        return reply

    def listen(self, kind: Any, topic: str, hear: Callable[[Any], None], qos: Any) -> None:
        """Subscribe to a topic in the namespace. Messages are heard while this client waits."""
        self._node.create_subscription(kind, topic, hear, qos)

    def wait(self, until: Callable[[], bool]) -> None:
        """Wait for as long as it takes, unless the executor dies."""
        ping = self._client(Trigger, names.PING)
        run = self._ask(names.PING, ping, Trigger.Request(), PING_SECONDS).message
        with closing(Pinger(ping, run)) as pinger:
            self._spin(
                lambda: pinger.has_ended(SimpleNamespace(done=until)), lambda: inf, names.PING
            )

    def _client(self, service: Any, name: str) -> Any:
        if name not in self._clients:
            self._clients[name] = self._node.create_client(service, name)
        return self._clients[name]

    def _trigger(
        self, name: str, code: ErrorCode = ErrorCode.FAILED, pause: float = REPEAT_SECONDS
    ) -> str:
        reply = self._ask(name, self._client(Trigger, name), Trigger.Request(), pause)
        if not reply.success:
            raise DevroboError(code, reply.message)
        return str(reply.message)

    def _pursue(
        self, action: Any, name: str, listener: Listener | None, /, **fields: Any
    ) -> Ending:
        goal = filled(action.Goal, fields)

        def on_feedback(message: Any) -> None:
            if listener:
                listener(message.feedback.action, message.feedback.robot_actions)

        if name not in self._clients:
            self._clients[name] = ActionClient(self._node, action, name)
            self._ping = self._node.create_client(Trigger, names.PING)
        # A goal cannot be repeated, and a killed executor seems to be there for a while yet.
        # One that answers a client newer than the action's is alive, and knows the action's too.
        run = self._ask(name, self._ping, Trigger.Request(), PING_SECONDS, self._patience).message
        self._discover(name, self._clients[name].server_is_ready)
        sent = self._clients[name].send_goal_async(goal, on_feedback)
        try:
            result = fields_of(self._follow(sent, name, run))
        except BaseException:
            self._cancel(sent)
            raise
        _, code, message, count = map(
            result.pop, ("success", "error_code", "message", "robot_actions")
        )
        return Ending(ErrorCode(code), message, count, result)

    def _follow(self, sent: Any, name: str, run: str) -> Any:
        """The result of a goal, for as long as the executor that was given it lives."""
        with closing(Pinger(self._ping, run)) as pinger:

            def wait(future: Any, deadline: float) -> Any:
                self._spin(partial(pinger.has_ended, future), lambda: deadline, name)
                return future.result()

            handle = wait(sent, time.monotonic() + ANSWER_SECONDS)
            reply = wait(handle.get_result_async(), inf)
        if reply.status == GoalStatus.STATUS_UNKNOWN:
            raise DevroboError(ErrorCode.PEER_LOST, "The executor no longer knows of this goal.")
        return reply.result

    def _ask(
        self,
        name: str,
        client: Any,
        request: Any,
        pause: float = REPEAT_SECONDS,
        patience: Callable[[], float] = lambda: 0,
    ) -> Any:
        """Ask again now and then: a server that has yet to discover the client drops its reply."""
        self._discover(name, client.service_is_ready)
        asked, start = [client.call_async(request)], time.monotonic()

        def answered() -> bool:
            if time.monotonic() > start + len(asked) * pause:
                asked.append(client.call_async(request))
            return any(future.done() for future in asked)

        try:
            self._spin(answered, lambda: start + max(ANSWER_SECONDS, patience()), name)
            return next(future.result() for future in asked if future.done())
        finally:
            for future in asked:
                client.remove_pending_request(future)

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
        self._spin(is_ready, lambda: start + self._patience(), name)

    def _patience(self) -> float:
        """How long to wait for a node, which takes longest if it is starting or restarting."""
        return START_SECONDS if self._patient and is_claimed(self._namespace) else DISCOVERY_SECONDS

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
