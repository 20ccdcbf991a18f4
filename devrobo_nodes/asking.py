"""Calls a service from a thread that does not spin, and waits out a restart of its node."""

import threading
import time
from collections.abc import Callable
from typing import Any

ANSWER_SECONDS = 20.0
RESTART_SECONDS = 30.0
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 4.0
POLL_SECONDS = 0.01


def ask(client: Any, request: Any, check: Callable[[], None], repeat: bool) -> Any:
    """The reply, or None if none comes.

    Args:
        check: Called while waiting; it raises to give up.
        repeat: Whether it is safe to ask twice. A request to a node that has been killed is lost
            without a sign, so only then does a restart go unnoticed.
    """
    answered, asked = threading.Event(), list[Any]()
    due, pause = time.monotonic(), FIRST_PAUSE
    deadline = due + (RESTART_SECONDS if repeat else ANSWER_SECONDS)
    try:
        while not (replies := [future.result() for future in asked if future.done()]):
            if (now := time.monotonic()) >= due and (repeat or not asked):
                asked.append(client.call_async(request))
                asked[-1].add_done_callback(lambda _: answered.set())
                due, pause = now + pause, min(2 * pause, LONGEST_PAUSE)
            if not answered.wait(POLL_SECONDS):
                check()
                if now > deadline or not (repeat or client.service_is_ready()):
                    return None
        return replies[0]
    finally:
        for future in asked:
            client.remove_pending_request(future)
