"""What the caller of a goal hears: each robot action as it begins, and how it all ended."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from devrobo.errors import ErrorCode, error_for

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

    def raise_if_failed(self, tolerated: Collection[ErrorCode] = ()) -> None:
        """Raise the error that ended it, unless its code is one of these."""
        if not self.success and self.code not in tolerated:
            raise error_for(self.code, self.message)
