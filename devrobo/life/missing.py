"""Says which ability is missing when no plan reaches a goal."""

from collections.abc import Iterator, Mapping

from devrobo.life.abilities import GONE, Abilities
from devrobo.life.pddl import success, symbol
from devrobo.planning.pddl.model import Formula, conjuncts

_Reach = dict[str, set[str]]


def missing_ability(
    abilities: Abilities, states: Mapping[str, str | None], goal: Formula
) -> str | None:
    """A sentence, unless each part of the goal that concerns a subject is within reach."""
    reach, wanted = _within_reach(abilities, states), list(conjuncts(goal))

    def no_way(subject: str, state: str) -> str:
        if states[subject] == GONE:
            return f"the {subject} is not there, and it knows no way to bring it back."
        start = f" from {states[subject]}" * bool(states[subject])
        remedy = "Let it play more" if abilities.experiments else "Give it a behaviour that does"
        return f"it knows no way to bring the {subject}{start} to {state}. {remedy}."

    def reasons() -> Iterator[str]:
        for subject, each in abilities.states.items():
            for state in each:
                if symbol(subject, state) in wanted and state not in reach[subject]:
                    yield no_way(subject, state)
        for skill in (skill for skill in abilities.skills if success(skill) in wanted):
            operators = [o for o in abilities.operators if o.is_skill and o.action == skill]
            lacking = [[n for n in o.needs.items() if n[1] not in reach[n[0]]] for o in operators]
            if not operators:
                yield f"it knows nowhere that {skill} succeeds. Run `devrobo play {skill}`."
            elif all(lacking):
                subject, state = lacking[0][0]
                yield f"{skill} needs the {subject} in {state}, but {no_way(subject, state)}"

    for subject, each in abilities.states.items():
        if len(both := [state for state in each if symbol(subject, state) in wanted]) > 1:
            return f"The goal wants the {subject} both in {both[0]} and in {both[1]}."
    return next((f"The robot lacks an ability: {reason}" for reason in reasons()), None)


def _within_reach(abilities: Abilities, states: Mapping[str, str | None]) -> _Reach:
    """Each subject's states that some plan might bring about, if nothing were ever undone."""
    reach = {s: {state} if state else {*abilities.states[s]} for s, state in states.items()}
    for _ in range(sum(map(len, abilities.states.values()))):
        for operator in abilities.operators:
            if all(state in reach[subject] for subject, state in operator.needs.items()):
                for subject, state in operator.leads.items():
                    reach[subject].update([state] if state else abilities.states[subject])
    return reach
