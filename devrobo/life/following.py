"""Derives the abilities from the log and the environment model."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product

from devrobo.life.abilities import GONE, Abilities, Experiment
from devrobo.life.forming import (
    Outcome,
    Outcomes,
    behaviour_operators,
    by_situation,
    doubtful_behaviours,
    is_doubtful,
    skill_operators,
)
from devrobo.life.impression import Impression
from devrobo.life.keys import SHOWN
from devrobo.life.strings import Rest, found_nothing, passes, starts
from devrobo.life.subgoals import find_subgoals
from devrobo.memory.reader import MemoryReader
from devrobo.play import Knowledge, Sensed
from devrobo.skills.estimation import SceneModel
from devrobo.states.readings import Rereader


class RememberedAbilities:
    """Reads a memory anew at each call, so that new states change every symbol."""

    def __init__(self, memory: MemoryReader, model: SceneModel) -> None:
        self._memory, self._model = memory, model
        self._rereader = cache(lambda subject: Rereader(memory.about(subject)))

    def __call__(self) -> Abilities:
        """What the log so far has taught."""
        catalogue = self._memory.catalogue()
        self._impressions = {
            subject: Impression(memory)
            for subject in catalogue.parts
            if (memory := self._memory.about(subject)).sensing()
        }
        models = {
            subject: self._model.about(subject).knowledge("") for subject in self._impressions
        }
        outcomes = {skill: self._outcomes(skill) for skill in catalogue.skills}
        known = Abilities(
            skills={skill: catalogue.subjects_of(skill) for skill in catalogue.skills},
            shown=dict(self._shown()),
        )
        for subject, knowledge in models.items():
            known.operators += behaviour_operators(subject, knowledge)
        for skill, seen in outcomes.items():
            known.operators += skill_operators(skill, seen)
        for subject in catalogue.parts:
            known.states[subject] = (
                [*dict.fromkeys([*models[subject].states, GONE])] if subject in models else []
            )
            known.starts[subject] = self._starts(subject)
        known.experiments = list(_experiments(known, models, outcomes))
        known.subgoals = find_subgoals(known)
        return known

    def _state(self, subject: str, rest: Rest) -> str | None:
        if not rest or subject not in self._impressions:
            return None
        if found_nothing(rest[-1]):
            return GONE
        read = self._rereader(subject)
        return self._impressions[subject].state(Sensed(each.name, read(each)) for each in rest)

    def _states(self, rests: dict[str, Rest]) -> dict[str, str | None]:
        return {subject: self._state(subject, rest) for subject, rest in rests.items()}

    def _outcomes(self, skill: str) -> Outcomes:
        return by_situation(
            (self._states(each.before), Outcome(each.success, self._states(each.after)))
            for each in passes(self._memory, skill)
        )

    def _starts(self, subject: str) -> dict[str, float]:
        found = Counter(self._state(subject, rest) for rest in starts(self._memory, subject))
        return {state: count / found.total() for state, count in found.items() if state}

    def _shown(self) -> Iterator[tuple[str, dict[str, str | None]]]:
        parts = self._memory.catalogue().parts
        for name, (first, last, subjects) in (self._memory.fact(SHOWN) or {}).items():
            actions = self._memory.numbered(list(range(first, last + 1)))
            rests = {s: [a for a in actions if a.name in parts.get(s, [])] for s in subjects}
            yield name, self._states(rests)


def _experiments(
    known: Abilities, models: dict[str, Knowledge], outcomes: dict[str, Outcomes]
) -> Iterator[Experiment]:
    def situations(subjects: list[str]) -> list[dict[str, str]]:
        usual = product(*map(known.usual, subjects))
        reached = known.reachable([dict(zip(subjects, start, strict=True)) for start in usual])
        return [situation for situation in reached if GONE not in situation.values()]

    for subject, knowledge in models.items():
        for situation in situations([subject]):
            for behaviour in doubtful_behaviours(knowledge, situation[subject]):
                yield Experiment(action=behaviour, situation=situation)
    for skill, subjects in known.skills.items():
        for situation in situations(subjects):
            if is_doubtful(outcomes[skill], situation):
                yield Experiment(action=skill, situation=situation)
