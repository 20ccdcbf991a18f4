"""Sends the robot to play whenever it has been idle for a while. The permission is this client."""

import time
from collections.abc import Iterator

from std_msgs.msg import String

from devrobo.errors import DevroboError, ErrorCode
from devrobo.life.keys import SURPRISE
from devrobo.skills.ending import Ending
from devrobo_nodes import names
from devrobo_nodes.client import Client
from devrobo_nodes.streams import LATCHED

HARMLESS = (ErrorCode.PREEMPTED, ErrorCode.BUSY)


class _Idleness:
    """Follows the executor's goals. Only another's goal can bring a new surprise."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._since, self._goal = seconds, time.monotonic(), ""
        self.has_news = True

    def hear(self, goal: String) -> None:
        self._since, self._goal = time.monotonic(), goal.data
        self.has_news |= goal.data not in ("", f"{names.PLAY} {SURPRISE}")

    def is_due(self) -> bool:
        return self.has_news and not self._goal and time.monotonic() >= self._since + self._seconds


def play_when_idle(client: Client, seconds: float, max_actions: int) -> Iterator[Ending]:
    """Gives each play that moved the arms. It ends only by raising, as at any stop or fault."""
    client.status()
    idleness = _Idleness(seconds)
    client.listen(String, names.GOAL, idleness.hear, LATCHED)
    client.listen(String, names.HALT, _end, 1)
    while True:
        client.wait(idleness.is_due)
        idleness.has_news = False
        ending = client.play(SURPRISE, max_actions, unattended=True)
        ending.raise_if_failed(tolerated=HARMLESS)
        idleness.has_news |= not ending.success
        if ending.robot_actions:
            yield ending


def _end(halt: String) -> None:
    raise DevroboError(ErrorCode.STOPPED, f"{halt.data} Idle play is over.")
