"""What a memory holds."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from devrobo.errors import UnknownNameError
from devrobo.robot.trace import Trace


class Kind(StrEnum):
    """The kinds of robot action. `SKILL` is none: it heads the actions of a nested skill.

    An interaction is a behaviour on particular objects. Its `reading` holds what was seen of them.
    """

    SENSE = "sense"
    RUN = "run"
    ATTEMPT = "attempt"
    INTERACT = "interact"
    SKILL = "skill"


class Purpose(StrEnum):
    """Why an action was taken. Samples and play teach; the rest is only on record.

    `PREPARE` is what learning spends on the way: on resetting the scene, and inside nested skills.
    """

    SAMPLE = "sample"
    PLAY = "play"
    PREPARE = "prepare"
    PERFORM = "perform"


@dataclass(frozen=True)
class Catalogue:
    """Where a memory's experience comes from, and the present version of each action by name.

    Attributes:
        uses: For each skill, the skills that are among its preparatory behaviours.
        never_fresh: The states that no performance starts in.
        subjects: For each part of the scene that has states of its own, the actions about it.
        retractions: How often experience was forgotten. Like any change here, it rebuilds models.
        revision: Of the states that the robot has found by itself, or 0 if it has found none.
    """

    scenario: str
    rig: str
    backend: str
    arms: list[str]
    states: list[str]
    sensing: dict[str, str]
    behaviours: dict[str, str]
    skills: dict[str, str]
    uses: dict[str, list[str]] = field(default_factory=dict)
    interactions: dict[str, str] = field(default_factory=dict)
    never_fresh: list[str] = field(default_factory=list)
    subjects: dict[str, list[str]] = field(default_factory=dict)
    retractions: int = 0
    revision: int = 0

    @property
    def is_labelled(self) -> bool:
        """Whether the states are the scenario's own, and not for the robot to find."""
        return bool(self.states) and not self.revision

    def with_found(self, found: dict[str, Any] | None) -> "Catalogue":
        """With the states of a stored `Found`, unless its sensing action has changed since."""
        if self.states or not found or self.sensing.get(found["action"]) != found["version"]:
            return self
        states, never_fresh = list(found["samples"]), found["never_fresh"]
        return replace(self, states=states, never_fresh=never_fresh, revision=found["revision"])

    @property
    def parts(self) -> dict[str, list[str]]:
        """The subjects. A scenario that names none is its own one, unless it senses nothing."""
        whole = [*self.sensing, *self.behaviours, *self.skills]
        return self.subjects or ({self.scenario: whole} if self.sensing else {})

    @property
    def has_symbols(self) -> bool:
        """Whether planning is what the scenario is for, so that its symbols deserve a node."""
        return bool(self.interactions or self.subjects)

    def subjects_of(self, name: str) -> list[str]:
        """Those that an action is about. Only a skill can have several."""
        return [subject for subject, names in self.parts.items() if name in names]

    def about(self, subject: str) -> "Catalogue":
        """As for a scenario of one subject alone, without the skills that it shares."""
        if subject not in self.subjects:
            raise UnknownNameError("subject", subject, self.subjects)

        def own(versions: dict[str, str]) -> dict[str, str]:
            return {name: v for name, v in versions.items() if self.subjects_of(name) == [subject]}

        sensing, behaviours, skills = map(own, (self.sensing, self.behaviours, self.skills))
        uses = {skill: used for skill, used in self.uses.items() if skill in skills}
        return replace(
            self,
            sensing=sensing,
            behaviours=behaviours,
            skills=skills,
            uses=uses,
            interactions={},
            subjects={},
        )

    def preparations(self, skill: str | None = None) -> list[str]:
        """The behaviours and skills that prepare one skill, or any."""
        used = {
            name for user, names in self.uses.items() if skill in (None, user) for name in names
        }
        return [*self.behaviours, *(name for name in self.skills if name in used)]

    def version(self, kind: Kind, name: str) -> str | None:
        """An action's present version, or None if the scenario no longer has it."""
        versions = {
            Kind.SENSE: self.sensing,
            Kind.RUN: self.behaviours,
            Kind.INTERACT: self.interactions,
        }
        return versions.get(kind, self.skills).get(name)


@dataclass
class Outcome:
    """What came of a robot action. `error` is set if it did not run to its end."""

    haptic: Trace | None = None
    basic: Trace | None = None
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

    @property
    def imported(self) -> bool:
        """Whether it is a recording from elsewhere, which took none of this robot's time."""
        return self.purpose is Purpose.SAMPLE and self.seconds == 0 and self.error is None

    def counts_in(self, catalogue: Catalogue) -> bool:
        """Whether it ran to its end, and is still what the scenario means by its name."""
        finished = self.seconds is not None and self.error is None
        return finished and self.version == catalogue.version(self.kind, self.name)
