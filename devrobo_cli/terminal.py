"""Puts the robot's questions to the person at this terminal, and passes their answers on."""

import select
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from devrobo.errors import DevroboError

if TYPE_CHECKING:
    from devrobo_nodes.client import Client

VERDICTS = {"y": True, "yes": True, "n": False, "no": False}


@contextmanager
def attended(
    namespace: str, network: bool, answerable: bool = True, check: Callable[[], None] = lambda: None
) -> Iterator["Client"]:
    """A client whose goals show their prompts here.

    Args:
        answerable: False where the robot feels the answer for itself.
        check: As for `Client`.
    """
    from devrobo_nodes.client import Client

    shown: Any = None

    def attend() -> None:
        nonlocal shown
        check()
        if (prompt := client.prompt) is not shown:
            shown = prompt
            if prompt.text:
                while _typed() is not None:  # What was typed earlier answers nothing.
                    pass
                print(prompt.text, _how(prompt.wants_reward) * answerable, file=sys.stderr)
        if answerable and prompt.text and (line := _typed()) is not None:
            _answer(voice, prompt.wants_reward, line)

    # The answers go through a second client, since the first is busy waiting for its goal.
    with (
        Client(namespace, network=network) as voice,
        Client(namespace, network=network, check=attend) as client,
    ):
        yield client


def _typed() -> str | None:
    if sys.stdin.isatty() and select.select([sys.stdin], [], [], 0)[0]:
        return sys.stdin.readline() or None
    return None


def _how(wants_reward: bool) -> str:
    if wants_reward:
        return "[y/n]" if sys.stdin.isatty() else "Run `devrobo reward yes` or `no`."
    return "Then press Enter." if sys.stdin.isatty() else "Then run `devrobo confirm`."


def _answer(voice: "Client", wants_reward: bool, line: str) -> None:
    try:
        match line.split():
            case [word] if wants_reward and word.lower() in VERDICTS:
                voice.reward(VERDICTS[word.lower()])
            case [] if not wants_reward:
                voice.confirm()
            case [arm, posture] if not wants_reward:
                voice.set_posture(arm, posture)
            case _:
                print(_how(wants_reward), file=sys.stderr)
    except DevroboError as error:
        print(error, file=sys.stderr)
