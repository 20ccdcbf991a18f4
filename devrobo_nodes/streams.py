"""Subscriptions and services that their owner reads when it chooses, outside any executor.

An rclpy executor spends some 300 µs on each message, which is most of a control period's budget
in a fast simulation. These use the wait set beneath it, as `rclpy.wait_for_message` does.
"""

from collections.abc import Iterator
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def newest(depth: int = 1) -> QoSProfile:
    """For topics on which only the last few messages matter. It matches any publisher."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


class _NeverExecuted(MutuallyExclusiveCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class Stream:
    """The last `depth` messages on a topic, for one thread at a time."""

    def __init__(self, node: Node, kind: Any, topic: str, depth: int | QoSProfile = 1) -> None:
        self._kind = kind
        qos = newest(depth) if isinstance(depth, int) else depth
        subscription = node.create_subscription(
            kind, topic, lambda _: None, qos, callback_group=_NeverExecuted()
        )
        self.topic: str = subscription.topic_name
        self._handle = subscription.handle
        context: Any = node.context.handle
        self._wait_set = rclpy_implementation.WaitSet(1, 0, 0, 0, 0, 0, context)

    def take(self) -> Any:
        """The oldest message that is waiting, or None."""
        with self._handle:
            taken = self._handle.take_message(self._kind, False)
        return taken and taken[0]

    def wait(self, seconds: float) -> Any:
        """Like `take`, but waits this long for a message."""
        if (message := self.take()) is None and seconds > 0:
            self._wait_set.clear_entities()
            self._wait_set.add_subscription(self._handle)
            self._wait_set.wait(round(seconds * 1e9))
            message = self.take()
        return message


class Caller:
    """A service's client, for one thread at a time."""

    def __init__(self, node: Node, kind: Any, name: str) -> None:
        self._kind = kind
        self._client: Any = node.create_client(kind, name, callback_group=_NeverExecuted())
        self._handle = self._client.handle

    def is_served(self) -> bool:
        """Whether the service is there."""
        return bool(self._client.service_is_ready())

    def call(self, **fields: Any) -> int:
        """Send a request, and give its number."""
        with self._handle:
            return int(self._handle.send_request(self._kind.Request(**fields)))

    def replies(self) -> Iterator[tuple[int, Any]]:
        """Those that have come, each with the number of its request."""
        while True:
            with self._handle:
                header, reply = self._handle.take_response(self._kind.Response)
            if header is None:
                return
            yield header.request_id.sequence_number, reply


class Answerer:
    """A service's server, which may put off an answer."""

    def __init__(self, node: Node, kind: Any, name: str) -> None:
        self._kind = kind
        self._service: Any = node.create_service(
            kind, name, lambda _, reply: reply, callback_group=_NeverExecuted()
        )
        self._handle = self._service.handle

    def requests(self) -> Iterator[tuple[Any, Any]]:
        """Those that have come, each with who asked."""
        while True:
            with self._handle:
                request, asker = self._handle.service_take_request(self._kind.Request)
            if asker is None:
                return
            yield request, asker

    def answer(self, asker: Any, **fields: Any) -> None:
        """Reply to a request."""
        self._service.send_response(self._kind.Response(**fields), asker)
