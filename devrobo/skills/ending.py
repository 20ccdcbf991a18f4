"""What the caller of a goal hears: each robot action as it begins, and how it all ended."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from devrobo.errors import ErrorCode

Listener = Callable[[str, int], None]
"""Told the name of each robot action as it begins, and the count so far."""


@dataclass(frozen=True)
class Ending:
    """How a goal ended. `details` holds the other fields of its action's result."""

    code: ErrorCode
    message: str
    robot_actions: int = 0
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def success(self) -> bool:
        """Whether the goal was reached."""
        return self.code is ErrorCode.NONE
