"""What a memory holds."""

from dataclasses import dataclass
from enum import StrEnum

from devrobo.robot.trace import Trace


class Kind(StrEnum):
    """The three kinds of robot action."""

    SENSE = "sense"
    RUN = "run"
    ATTEMPT = "attempt"


class Purpose(StrEnum):
    """Why an action was taken. Performances are on record, but teach nothing."""

    SAMPLE = "sample"
    PLAY = "play"
    PERFORM = "perform"


@dataclass(frozen=True)
class Catalogue:
    """Where a memory's experience comes from, and the present version of each action by name."""

    scenario: str
    rig: str
    backend: str
    arms: list[str]
    states: list[str]
    sensing: dict[str, str]
    behaviours: dict[str, str]
    skills: dict[str, str]

    def version(self, kind: Kind, name: str) -> str | None:
        """An action's present version, or None if the scenario no longer has it."""
        versions = {Kind.SENSE: self.sensing, Kind.RUN: self.behaviours, Kind.ATTEMPT: self.skills}
        return versions[kind].get(name)


@dataclass
class Outcome:
    """What came of a robot action. `error` is set if it did not run to its end."""

    haptic: Trace | None = None
    reading: dict[str, float] | None = None
    success: bool | None = None
    error: str | None = None


@dataclass(frozen=True)
class Action:
    """One robot action on record.

    Attributes:
        episode: Shared by the actions between two placements, or in one performance.
        prepared: The state that the partner prepared, for a haptic sample.
        seconds: Robot time, or None while the action is under way.
        reading: The estimator's probabilities at the time. None is unknown.
    """

    id: int
    episode: int
    purpose: Purpose
    kind: Kind
    name: str
    version: str
    prepared: str | None
    seconds: float | None
    reading: dict[str, float] | None
    success: bool | None
    error: str | None

    def counts_in(self, catalogue: Catalogue) -> bool:
        """Whether it ran to its end, and is still what the scenario means by its name."""
        finished = self.seconds is not None and self.error is None
        return finished and self.version == catalogue.version(self.kind, self.name)
