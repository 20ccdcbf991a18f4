"""A scenario's `interactions` key: what the robot may do to the objects that it sees."""

from collections.abc import Callable
from typing import Any

from pydantic import Field, ImportString, PositiveFloat

from devrobo.config import Name, Section
from devrobo.robot.arms import Arms
from devrobo.skills.function_call import FunctionCall

OBJECTS = "objects"  # What `play` is asked for.
STACK = "stack"

Felt = dict[str, tuple[float, float]]
"""Effects by name: each one's value, and the least difference that matters."""


class Interaction(FunctionCall):
    """Calls `function(arms, target, **arguments)`, with an object as the camera saw it."""

    supplied = 2
    function: ImportString[Callable[..., Any]]

    def __call__(self, arms: Arms, *seen: object) -> Any:
        """Carry it out."""
        return self._call(arms, *seen)

    @property
    def version(self) -> str:
        """Changes with the revision and the arguments."""
        return self._version() if self.arguments else str(self.revision)


class Stacking(Interaction):
    """Calls `function(arms, top, pile, highest, **arguments)`."""

    supplied = 4


class Interactions(Section):
    """The behaviours from whose effects the robot makes its symbols.

    Attributes:
        singles: Each may return what it `Felt`.
        stack: It is given the height of the highest pile, and returns whether it carried the
            object there.
        apart: The state that the partner lays out for `singles`, and `together` that for `stack`.
        widest: Anything wider is not taken for an object, since no hand could grasp it.
    """

    singles: dict[Name, Interaction] = Field(min_length=1)
    stack: Stacking
    apart: Name
    together: Name
    widest: PositiveFloat

    @property
    def versions(self) -> dict[str, str]:
        """For a memory's catalogue."""
        every = self.singles | {STACK: self.stack}
        return {name: each.version for name, each in every.items()}
