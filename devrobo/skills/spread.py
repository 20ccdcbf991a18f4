"""Who plays the episodes that a loop of play asks for: this robot in turn, or many at once."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from devrobo.skills.playing import Playing

T = TypeVar("T")

Episode = Callable[["Playing"], T]
"""A placement and the actions after it. To reach another robot it must pickle, as must its result.

It may rely on the `Playing` that it is given and on that one's memory, and may only add actions.
"""

Wanted = Callable[[int], bool]
"""Given how many episodes have begun, whether to begin another now."""


def always(_: int) -> bool:
    """Want every episode."""
    return True


class Spread(Protocol):
    """Gives the episodes' results in order, each once its actions are in the memory."""

    def __call__(
        self, playing: "Playing", episodes: Iterable[Episode[T]], wanted: Wanted = always
    ) -> Iterator[T]:
        """It ends when none is under way, and no other is left or wanted.

        Episodes in a list have nothing to learn from each other, and may all begin at once.
        """


def at_once(ended: int, planned: int = 0) -> int:
    """How many episodes that learn may be under way, of a loop that may have a set length.

    Each knows nothing of the others. While little is known they would all make the same long
    search, so they are few at first, and always a small share of the whole.
    """
    return 1 + max(ended, planned) // 8


def in_turn(
    playing: "Playing", episodes: Iterable[Episode[T]], wanted: Wanted = always
) -> Iterator[T]:
    """Implements `Spread` with the one robot, so that each episode knows of all before it."""
    for begun, episode in enumerate(episodes):
        if not wanted(begun):
            return
        yield episode(playing)
