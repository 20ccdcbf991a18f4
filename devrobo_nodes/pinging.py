"""How a client tells that the executor has died under its goal, even if another has started."""

import time
from typing import Any

from std_srvs.srv import Trigger

from devrobo.errors import DevroboError, ErrorCode

PING_SECONDS = 0.5
MOST_UNANSWERED = 16  # Counted and not timed, so that a client's own pause is no false alarm.


class Pinger:
    """Asks `ping` now and then, whose answer is another at each start of the executor.

    Args:
        run: The answer of the executor that was given the goal.
    """

    def __init__(self, client: Any, run: str) -> None:
        self._client, self._run = client, run
        self._asked: list[Any] = []
        self._due = time.monotonic() + PING_SECONDS

    def has_ended(self, awaited: Any) -> bool:
        """Between spins: whether a future is done. Raises if that executor is gone before."""
        if awaited.done():
            return True
        if answers := [future.result().message for future in self._asked if future.done()]:
            if set(answers) != {self._run}:
                raise _lost("died under this goal and has been restarted, without the goal")
            self.close()
        if time.monotonic() > self._due:
            if len(self._asked) >= MOST_UNANSWERED:
                raise _lost("has died or hung under this goal. Look at the nodes' output")
            self._asked.append(self._client.call_async(Trigger.Request()))
            self._due = time.monotonic() + PING_SECONDS
        return False

    def close(self) -> None:
        """Await no more answers."""
        while self._asked:
            self._client.remove_pending_request(self._asked.pop())


def _lost(what: str) -> DevroboError:
    message = f"The executor {what}. Every finished action is on record."
    return DevroboError(ErrorCode.PEER_LOST, message)
