"""The checked names of a scenario: its states, behaviours and sensing actions."""

from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Real

from devrobo.errors import BadInputError, UnknownNameError


def distinct_names(kind: str, names: Iterable[str]) -> tuple[str, ...]:
    """A list of names, checked to name each thing once."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise BadInputError(f"The {kind}s must be a list of names, not {names!r}.")
    listed = tuple(names)
    for name in listed:
        if not isinstance(name, str) or not name:
            raise BadInputError(f"The name of a {kind} must be a non-empty string, not {name!r}.")
    for name, count in Counter(listed).items():
        if count > 1:
            raise BadInputError(f"The {kind} {name!r} is listed {count} times. List it once.")
    return listed


def position(kind: str, name: str, known: tuple[str, ...]) -> int:
    """Where a name is among the known ones."""
    if name not in known:
        raise UnknownNameError(kind, name, known)
    return known.index(name)


class Vocabulary:
    """Names in a fixed order, which is the order of every array's axes."""

    def __init__(
        self, states: Iterable[str], behaviours: Iterable[str], sensing: Mapping[str, float]
    ) -> None:
        self.states = distinct_names("state", states)
        self.behaviours = distinct_names("behaviour", behaviours)
        if len(self.states) < 2:
            raise BadInputError("Play needs at least two states to tell apart. Name more.")
        if not isinstance(sensing, Mapping) or not sensing:
            raise BadInputError(
                f"Sensing must map at least one action to its accuracy, not be {sensing!r}."
            )
        self.sensing_actions = distinct_names("sensing action", sensing)
        for action, accuracy in sensing.items():
            if not isinstance(accuracy, Real) or not 0 <= float(accuracy) <= 1:
                raise BadInputError(
                    f"The accuracy of {action!r} must be from 0 to 1, not {accuracy!r}."
                )
        self.accuracies = tuple(float(accuracy) for accuracy in sensing.values())

    @property
    def episode_actions(self) -> int:
        """Enough robot actions for a path through every state, with a reading in each."""
        return 2 * len(self.states) + 12

    def state(self, name: str) -> int:
        """The position of a state."""
        return position("state", name, self.states)

    def behaviour(self, name: str) -> int:
        """The position of a behaviour."""
        return position("behaviour", name, self.behaviours)

    def sensing_action(self, name: str) -> int:
        """The position of a sensing action."""
        return position("sensing action", name, self.sensing_actions)
