"""What the robot can do to the subjects of its scenario, as plain data."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

GONE = "gone"  # The state of a subject that its sensing action cannot find.
USUAL_SHARE = 0.05

Situation = Mapping[str, str]
"""The states of some subjects."""


class Operator(BaseModel):
    """A behaviour or a skill, where it can start and what it then changes.

    Attributes:
        leads: The new state of each subject that it changes, or None if that is not known.
        is_skill: Whether it is a skill's basic behaviour, which then succeeds.
    """

    action: str
    needs: dict[str, str]
    leads: dict[str, str | None]
    chance: float
    is_skill: bool = False

    def applies(self, situation: Situation) -> bool:
        """Whether it can start there. A subject that the situation leaves out is no obstacle."""
        return all(situation.get(subject, state) == state for subject, state in self.needs.items())


class Experiment(BaseModel):
    """A behaviour or a skill, and a situation in which to try it."""

    action: str
    situation: dict[str, str]


class Abilities(BaseModel):
    """The symbols and the operators that the log so far has taught.

    Attributes:
        states: Of each subject, or none while the robot cannot tell them apart.
        starts: For each subject, how often it has been found in each state.
        skills: Each with its subjects.
        experiments: Those within reach whose outcome is in doubt.
        subgoals: The skills that the robot has found: each one's subject, and the state that it
            brings about.
        shown: The goals that were shown. None is a state that the robot does not recognise.
    """

    states: dict[str, list[str]] = Field(default_factory=dict)
    starts: dict[str, dict[str, float]] = Field(default_factory=dict)
    skills: dict[str, list[str]] = Field(default_factory=dict)
    operators: list[Operator] = Field(default_factory=list)
    experiments: list[Experiment] = Field(default_factory=list)
    subgoals: dict[str, tuple[str, str]] = Field(default_factory=dict)
    shown: dict[str, dict[str, str | None]] = Field(default_factory=dict)

    def usual(self, subject: str) -> list[str]:
        """The states in which a subject is often found."""
        return [state for state, share in self.starts[subject].items() if share >= USUAL_SHARE]

    def reachable(self, starts: list[dict[str, str]]) -> list[dict[str, str]]:
        """All the situations that operators lead to from some, which name the same subjects."""
        found = list(starts)
        for situation in found:
            for operator in self.operators:
                after = {s: operator.leads.get(s) or state for s, state in situation.items()}
                if operator.applies(situation) and after not in found:
                    found.append(after)
        return found
