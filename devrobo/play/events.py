"""What a player can choose to do, and the events that record what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass

Reading = str | Mapping[str, float] | None
"""What a sensing action found: a state, probabilities by state, or nothing."""


@dataclass(frozen=True)
class Sense:
    """Carry out a sensing action."""

    action: str


@dataclass(frozen=True)
class Run:
    """Run a preparatory behaviour."""

    behaviour: str


@dataclass(frozen=True)
class Attempt:
    """Run the skill's basic behaviour, which ends the episode."""


@dataclass(frozen=True)
class Began:
    """An episode began: the object was placed anew, and its state is unknown."""


@dataclass(frozen=True)
class Sensed:
    """A sensing action gave a reading."""

    action: str
    reading: Reading


@dataclass(frozen=True)
class Ran:
    """A preparatory behaviour ran to its end."""

    behaviour: str


@dataclass(frozen=True)
class Attempted:
    """A skill's basic behaviour ran, and its success predicate gave a verdict."""

    skill: str
    success: bool


Choice = Sense | Run | Attempt
Event = Began | Sensed | Ran | Attempted
