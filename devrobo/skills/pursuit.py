"""One goal under way: what it has spent, and what ends it between two robot actions."""

from dataclasses import dataclass
from math import inf
from threading import Event

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.guard import Guard
from devrobo.robot.trace import Felt
from devrobo.skills.ending import Listener


class SpentError(Exception):
    """Play has used up its actions or its time, which is no failure."""


@dataclass
class Pursuit:
    """Every robot action passes through `begin`, with the arms parked: a safe point.

    Attributes:
        deadline: The robot time after which no action begins.
        gives_way: Set from any thread, to end the goal at its next safe point.
    """

    guard: Guard
    gives_way: Event
    listener: Listener | None = None
    max_actions: float = inf
    deadline: float = inf
    spent: int = 0
    rollouts: int = 0

    def check(self) -> None:
        """Raise if no other action may begin."""
        self.guard.raise_if_interrupted()
        if self.gives_way.is_set():
            raise DevroboError(
                ErrorCode.PREEMPTED,
                "Play gave way to a skill that was asked for. Nothing is lost: play again later.",
            )
        if self.spent >= self.max_actions or self.guard.reading.time >= self.deadline:
            raise SpentError

    def begin(self, action: str) -> None:
        """Count a robot action, and announce it."""
        self.spent += 1
        if self.listener:
            self.listener(action, self.spent)


@dataclass(frozen=True)
class Timeout:
    """A watcher that stops the arms at a robot time."""

    deadline: float
    seconds: float

    def __call__(self, felt: Felt) -> None:
        """Raise once it has passed."""
        if felt[0] > self.deadline:
            message = f"It took over {self.seconds:g} s, so the arms were stopped."
            raise DevroboError(ErrorCode.TIMED_OUT, message)


def limit(name: str, value: float) -> float:
    """A limit as goals give it, with 0 for none."""
    if not value >= 0:
        raise BadInputError(f"{name} must be a positive number, or 0 for no limit; not {value}.")
    return value or inf
