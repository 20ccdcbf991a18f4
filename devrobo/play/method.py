"""What every way of playing offers, and what it acts on."""

from dataclasses import dataclass
from numbers import Integral
from typing import Protocol

from devrobo.errors import BadInputError
from devrobo.play.events import Reading


class World(Protocol):
    """What a player acts on. Each call is one robot action."""

    def sense(self, action: str, /) -> Reading:
        """Carry out a sensing action."""

    def run(self, behaviour: str, /) -> object:
        """Run a preparatory behaviour."""

    def attempt(self) -> bool:
        """Run the basic behaviour, and tell whether it succeeded."""


@dataclass(frozen=True)
class Result:
    """How an episode ended, and the robot actions that it took. A rollout may not attempt."""

    success: bool
    actions: int
    attempted: bool

    def __bool__(self) -> bool:
        return self.success


class Method(Protocol):
    """A way to widen one skill by playing."""

    @property
    def finished(self) -> bool:
        """Whether nothing is left worth learning."""

    @property
    def default_max_actions(self) -> int:
        """The robot actions that an episode may take unless told otherwise."""

    def rollout(self, world: World, max_actions: int | None = None) -> Result:
        """Play once from an unknown state, and learn."""

    def perform(self, world: World, max_actions: int | None = None) -> Result:
        """Prepare and attempt the skill, and learn nothing."""

    def compositions(self) -> dict[str, tuple[str, ...]]:
        """The chains of behaviours on which performances have come to rely, by name."""


def whole_number(name: str, value: object, least: int) -> int:
    """An argument, checked to be a whole number that is not too small."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise BadInputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def action_limit(method: Method, max_actions: int | None) -> int:
    """The robot actions that an episode may take."""
    if max_actions is None:
        return method.default_max_actions
    return whole_number("max_actions", max_actions, least=1)
