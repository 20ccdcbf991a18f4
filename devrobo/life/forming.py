"""Forms operators: a behaviour's from the environment model, and a skill's from its passes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from devrobo.life.abilities import Operator, Situation
from devrobo.play import Knowledge
from devrobo.symbols.domain import LEAST_CHANCE

TOLERABLE_DOUBT = 0.05  # Of where a behaviour leads. Two passes that agree leave less.
LATEST = 10  # A skill is judged by so many passes in each situation, so that it may change.
FAILURES_TO_BELIEVE = 2
SUCCESSES_TO_BELIEVE = 3
MIXED_TO_BELIEVE = 5


@dataclass(frozen=True)
class Outcome:
    """A pass, in states. None is a state that was not sensed or not recognised."""

    success: bool
    after: dict[str, str | None]


Outcomes = dict[frozenset[tuple[str, str]], list[Outcome]]
"""Of one skill, by the situation that it was attempted in."""


def behaviour_operators(subject: str, knowledge: Knowledge) -> Iterator[Operator]:
    """One for each likely change. A mere guess about an untried behaviour is too doubtful."""
    likely = knowledge.transitions >= LEAST_CHANCE + knowledge.transition_doubt
    for behaviour, start, end in np.argwhere(likely.transpose(1, 0, 2)).tolist():
        if start != end:
            yield Operator(
                action=knowledge.behaviours[behaviour],
                needs={subject: knowledge.states[start]},
                leads={subject: knowledge.states[end]},
                chance=knowledge.transitions[start, behaviour, end],
            )


def doubtful_behaviours(knowledge: Knowledge, state: str) -> list[str]:
    """Those whose effect in a state is worth another try."""
    doubt = knowledge.transition_doubt[knowledge.states.index(state)].sum(axis=1)
    return [knowledge.behaviours[index] for index in np.flatnonzero(doubt > TOLERABLE_DOUBT)]


def by_situation(passes: Iterable[tuple[dict[str, str | None], Outcome]]) -> Outcomes:
    """The latest outcomes in each situation, of the passes whose start is known."""
    outcomes: Outcomes = defaultdict(list)
    for before, outcome in passes:
        if len(known := {s: state for s, state in before.items() if state}) == len(before):
            outcomes[frozenset(known.items())].append(outcome)
    return {situation: each[-LATEST:] for situation, each in outcomes.items()}


def is_doubtful(outcomes: Outcomes, situation: Situation) -> bool:
    """Whether a skill is worth another attempt there."""
    seen = outcomes.get(frozenset(situation.items()), [])
    if not any(outcome.success for outcome in seen):
        return len(seen) < FAILURES_TO_BELIEVE
    if not all(outcome.success for outcome in seen):
        return len(seen) < MIXED_TO_BELIEVE
    return sum(all(outcome.after.values()) for outcome in seen) < SUCCESSES_TO_BELIEVE


def skill_operators(skill: str, outcomes: Outcomes) -> list[Operator]:
    """One for each situation that suits it, less any subject that makes no difference."""
    groups = [(dict(sorted(situation)), seen) for situation, seen in outcomes.items()]
    for subject in list(groups[0][0]) if groups else ():
        groups = _without(subject, skill, groups)
    operators = [_operator(skill, *group) for group in groups]
    return [operator for operator in operators if operator.chance >= LEAST_CHANCE]


_Group = tuple[dict[str, str], list[Outcome]]


def _without(subject: str, skill: str, groups: list[_Group]) -> list[_Group]:
    """Join situations that differ in a subject alone, if the skill does the same in all of them."""
    alike: dict[frozenset[tuple[str, str]], list[_Group]] = defaultdict(list)
    for needs, seen in groups:
        alike[frozenset(item for item in needs.items() if item[0] != subject)].append((needs, seen))
    joined: list[_Group] = []
    for rest, members in alike.items():
        operators = [_operator(skill, *member) for member in members]
        works = all(operator.chance > 0.5 for operator in operators)
        ends = {o.leads.get(subject, o.needs[subject]) for o in operators}
        keeps = not any(subject in operator.leads for operator in operators)
        others = {frozenset(i for i in o.leads.items() if i[0] != subject) for o in operators}
        if len(members) > 1 and works and len(others) == 1 and (keeps or len(ends) == 1):
            every = [outcome for _, seen in members for outcome in seen]
            joined.append(
                (dict(sorted(rest)), [_unseen(subject, o) if keeps else o for o in every])
            )
        else:
            joined += members
    return joined


def _unseen(subject: str, outcome: Outcome) -> Outcome:
    return Outcome(
        outcome.success, {s: state for s, state in outcome.after.items() if s != subject}
    )


def _operator(skill: str, needs: dict[str, str], seen: list[Outcome]) -> Operator:
    successes = [outcome.after for outcome in seen if outcome.success]
    leads: dict[str, str | None] = {}
    for subject in successes[0] if successes else ():
        ends = Counter(after[subject] for after in successes if after[subject])
        if (end := max(ends, key=ends.__getitem__, default=None)) != needs.get(subject, ""):
            leads[subject] = end
    chance = (len(successes) + 0.5) / (len(seen) + 1)
    return Operator(action=skill, needs=needs, leads=leads, chance=chance, is_skill=True)
