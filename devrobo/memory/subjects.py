"""One follower of the log for each subject of a scenario."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from devrobo.memory.reader import MemoryReader

Follower = TypeVar("Follower")


def by_subject(
    whole: Follower, memory: MemoryReader, make: Callable[[MemoryReader], Follower]
) -> Callable[[str], Follower]:
    """Gives each subject's follower, made once. With no subjects, that is the whole's."""

    @cache
    def about(subject: str) -> Follower:
        part = memory.about(subject)
        return whole if part is memory else make(part)

    return about
