"""A scenario's `interactions` key: what the robot may do to the objects that it sees."""

from collections.abc import Callable
from typing import Any

from pydantic import Field, ImportString, PositiveFloat

from devrobo.config import Name, Section

OBJECTS = "objects"  # What `play` is asked for.
STACK = "stack"

Felt = dict[str, tuple[float, float]]
"""Effects by name: each one's value, and the least difference that matters."""


class Interaction(Section):
    """A function of the arms and of objects as the camera saw them.

    Attributes:
        revision: Raise it when the function changes what it does, to retire what was learned.
    """

    function: ImportString[Callable[..., Any]]
    revision: int = 1


class Interactions(Section):
    """The behaviours from whose effects the robot makes its symbols.

    Attributes:
        singles: Each is `function(arms, target)`, and may return what it `Felt`.
        stack: `function(arms, top, pile, highest)`, given the height of the highest pile.
            It returns whether it carried the object there.
        apart: The state that the partner lays out for `singles`, and `together` that for `stack`.
        widest: Anything wider is not taken for an object, since no hand could grasp it.
    """

    singles: dict[Name, Interaction] = Field(min_length=1)
    stack: Interaction
    apart: Name
    together: Name
    widest: PositiveFloat

    @property
    def versions(self) -> dict[str, str]:
        """For a memory's catalogue."""
        every = self.singles | {STACK: self.stack}
        return {name: str(each.revision) for name, each in every.items()}
