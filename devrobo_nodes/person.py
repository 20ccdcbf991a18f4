"""What the executor asks of a person. Launched nodes have no terminal, so it asks on a topic."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.guard import Guard
from devrobo.robot.interlock import Interlock
from devrobo.robot.trace import Felt
from devrobo_msgs.msg import Prompt
from devrobo_nodes import names
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.streams import LATCHED

PATIENCE_SECONDS = 900.0


class Person:
    """Also implements `Partner`. No motion is sent while a question is open.

    Args:
        pause: Seconds to sleep for each reading, so that a simulation waits in real time.

    Attributes:
        prompt: The open question, or an empty one.
    """

    def __init__(self, node: DevroboNode, guard: Guard, interlock: Interlock, pause: float) -> None:
        self._node, self._guard, self._interlock, self._pause = node, guard, interlock, pause
        self._answered, self._reward = threading.Event(), False
        self._publisher = node.create_publisher(Prompt, names.PROMPT, LATCHED)
        self._show(Prompt())  # Listeners may still know of a predecessor's question.
        node.create_service(Trigger, names.CONFIRM, self._confirm)
        node.create_subscription(Bool, names.REWARD, self._hear_reward, 10)

    def place(self, state: str | None = None) -> None:
        """Have the objects laid out anew, in a given state or in any."""
        how = f"in the state {state}" if state else "in any state, at random"
        self.ask_in(f"Lay the scene out {how}, and step clear.")

    def ask_in(self, request: str, done: Callable[[Felt], bool] = lambda _: False) -> None:
        """Ask someone into the cell, until they confirm that they are out or `done` says so."""
        with self._asking(Prompt(text=request)):
            try:
                self.wait(lambda felt: done(felt) or self._answered.is_set())
            finally:
                if not self._answered.is_set():
                    self._interlock.distrust("a person was asked in, and has not confirmed")

    def ask_push(self, request: str, done: Callable[[Felt], bool]) -> None:
        """Ask for something that the readings show. Nobody confirms it, so a real rig disarms."""
        self._interlock.distrust("a person was asked in")
        with self._asking(Prompt(text=request)):
            self.wait(done)

    def ask_reward(self, question: str) -> bool:
        """A verdict from the `reward` topic."""
        with self._asking(Prompt(text=question, wants_reward=True)):
            self.wait(lambda _: self._answered.is_set())
        return self._reward

    def wait(
        self, done: Callable[[Felt], bool], before_stop: Callable[[], None] = lambda: None
    ) -> None:
        """`Guard.watch`, in real time."""
        deadline = time.monotonic() + PATIENCE_SECONDS

        def is_over(felt: Felt) -> bool:
            if self.prompt.text and time.monotonic() > deadline:
                message = (
                    f"For {PATIENCE_SECONDS / 60:g} minutes nobody answered: {self.prompt.text}"
                )
                raise DevroboError(ErrorCode.TIMED_OUT, message)
            if self._pause:
                time.sleep(self._pause)
            return done(felt)

        self._guard.watch(is_over, before_stop)

    @contextmanager
    def _asking(self, prompt: Prompt) -> Iterator[None]:
        self._answered.clear()
        self._show(prompt)
        try:
            yield
        finally:
            self._show(Prompt())

    def _show(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self._publisher.publish(prompt)
        if prompt.text:
            self._node.get_logger().info(prompt.text)

    def _confirm(self, _: Trigger.Request, reply: Trigger.Response) -> Trigger.Response:
        prompt = self.prompt
        reply.success = bool(prompt.text) and not prompt.wants_reward
        reply.message = "Confirmed." if reply.success else "Nothing is waiting to be confirmed."
        if reply.success:
            self._answered.set()
        return reply

    def _hear_reward(self, reward: Bool) -> None:
        if self.prompt.wants_reward and not self._answered.is_set():
            self._reward = reward.data
            self._answered.set()
