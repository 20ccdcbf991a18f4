"""Action goals for the arms: one at a time, cancellable at any moment, each with one result."""

import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future
from std_msgs.msg import String

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.guard import Guard
from devrobo.skills.ending import Ending
from devrobo_nodes import names
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.streams import LATCHED

Work = Callable[[Any, Callable[[Any], None]], Ending]
"""Pursues a goal message, given a function that publishes feedback."""

RESULT_LIFETIME = 900  # Seconds of robot time, which may run many times faster than a client's.
DELIVERY_SECONDS = 0.2

_CANCELLED = "The goal was cancelled, and the arms are holding still."
_CLOSING = "The executor is shutting down, and the arms are holding still."


class Goals:
    """The work runs on its own thread. Goals change state on the node's alone, so never twice.

    Args:
        gives_way: While it is set, play ends at its next safe point.
        is_asking: Whether a person is being asked something, and so may be in the cell.

    Attributes:
        current: Describes the goal that owns the arms, or is empty.
    """

    def __init__(
        self,
        node: DevroboNode,
        guard: Guard,
        gives_way: threading.Event,
        is_asking: Callable[[], bool],
    ) -> None:
        self._node, self._guard = node, guard
        self._gives_way, self._is_asking = gives_way, is_asking
        self._next_in_line: Any = None
        self._servers: list[Any] = []
        self._owner: Any = None
        self._closing = False
        self.current = ""
        self._announcer = node.create_publisher(String, names.GOAL, LATCHED)
        self._hand_over(None, "")  # Listeners may still know of a predecessor's goal.

    def offer(self, action: Any, name: str, work: Work, preempts: Callable[[Any], bool]) -> None:
        """Serve an action whose result has an `Ending`'s fields. Play gives way to some goals."""
        server: Any = ActionServer(
            self._node,
            action,
            name,
            partial(self._execute, action, name, work, preempts),
            cancel_callback=self._cancel,
            result_timeout=RESULT_LIFETIME,
        )
        self._servers.append(server)

    def close(self, seconds: float) -> None:
        """Stop the present goal, and spin until its client has had the result."""
        self._closing = True
        self._guard.interrupt(DevroboError(ErrorCode.STOPPED, _CLOSING))
        deadline = time.monotonic() + seconds * bool(self.current)
        while (now := time.monotonic()) < deadline:
            self._node.spinner.spin_once(DELIVERY_SECONDS / 4)
            if not self.current:
                deadline = min(deadline, now + DELIVERY_SECONDS)

    def _cancel(self, handle: Any) -> CancelResponse:
        if handle is self._owner:
            self._guard.interrupt(DevroboError(ErrorCode.CANCELLED, _CANCELLED))
        return CancelResponse.ACCEPT

    async def _execute(
        self, action: Any, name: str, work: Work, preempts: Callable[[Any], bool], handle: Any
    ) -> Any:
        ending = await self._preempt_play() if preempts(handle.request) else None
        if (ending := ending or self._refusal(handle)) is None:
            subject = getattr(handle.request, "skill", getattr(handle.request, "behaviour", ""))
            self._hand_over(handle, f"{name} {subject}".rstrip())
            self._guard.resume()
            done: Any = Future()
            threading.Thread(target=self._work, args=(work, handle, done), daemon=True).start()
            ending = await done
            self._hand_over(None, "")
            if self._next_in_line is not None:
                self._next_in_line.set_result(ending)
        if ending.success:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return action.Result(
            success=ending.success,
            error_code=int(ending.code),
            message=ending.message,
            robot_actions=ending.robot_actions,
            **ending.details,
        )

    async def _preempt_play(self) -> Ending | None:
        """Wait for play to give way. If a stop or a fault ends it instead, that ends this too."""
        is_playing = self.current.partition(" ")[0] == names.PLAY
        if not is_playing or self._next_in_line is not None or self._is_asking():
            return None
        self._next_in_line = Future(executor=self._node.spinner)
        self._gives_way.set()
        ended: Ending = await self._next_in_line
        self._gives_way.clear()
        self._next_in_line = None
        return (
            None
            if ended.code <= ErrorCode.OBJECT_NOT_FOUND or ended.code is ErrorCode.PREEMPTED
            else Ending(ended.code, ended.message)
        )

    def _hand_over(self, handle: Any, description: str) -> None:
        self._owner, self.current = handle, description
        self._announcer.publish(String(data=description))

    def _refusal(self, handle: Any) -> Ending | None:
        """A goal is refused in its result, since a rejection cannot say why."""
        if handle.is_cancel_requested:
            return Ending(ErrorCode.CANCELLED, _CANCELLED)
        if self._closing:
            return Ending(ErrorCode.STOPPED, _CLOSING)
        if self.current or self._next_in_line is not None:
            remedy = "Wait for it, cancel it, or run `devrobo stop`."
            return Ending(
                ErrorCode.BUSY,
                f"The arms are busy with `{self.current or names.EXECUTE_SKILL}`. {remedy}",
            )
        return None

    def _work(self, work: Work, handle: Any, done: Any) -> None:
        try:
            ending = work(handle.request, handle.publish_feedback)
        except DevroboError as error:
            ending = Ending(error.code, str(error))
        except BaseException as error:  # A user's behaviour may raise anything, SystemExit too.
            self._node.get_logger().error(traceback.format_exc())
            ending = Ending(ErrorCode.INTERNAL, f"{error!r}. The executor's log has the traceback.")
        self._node.spinner.create_task(done.set_result, ending)
