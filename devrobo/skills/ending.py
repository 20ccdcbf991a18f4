"""What the caller of a goal hears: each robot action as it begins, and how it all ended."""

from collections.abc import Callable
from dataclasses import dataclass

from devrobo.errors import ErrorCode

Listener = Callable[[str, int], None]
"""Told the name of each robot action as it begins, and the count so far."""


@dataclass(frozen=True)
class Ending:
    """How a goal ended."""

    code: ErrorCode
    message: str
    robot_actions: int = 0

    @property
    def success(self) -> bool:
        """Whether the goal was reached."""
        return self.code is ErrorCode.NONE
