"""What the robot can do, how reliably, and what it would practise next, in plain sentences."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from devrobo.life.abilities import GONE, Abilities, Operator


def describe_abilities(abilities: Abilities) -> Iterator[str]:
    """A line for each subject, behaviour, skill, subgoal and shown goal."""
    for subject, states in abilities.states.items():
        felt = [state for state in states if state != GONE]
        if felt:
            yield f"It can tell {len(felt)} states of the {subject}: {', '.join(felt)}."
        else:
            yield f"It cannot tell the {subject}'s states yet."
    for action, operators in groupby(abilities.operators, key=lambda operator: operator.action):
        yield describe_action(action, list(operators))
    for name, (subject, state) in abilities.subgoals.items():
        yield f"Many ways lead through the {subject}'s {state}, so it has made the skill {name}."
    for name, shown in abilities.shown.items():
        yield f"It was shown the goal {name}: {situation(shown)}."


def describe_action(action: str, operators: list[Operator]) -> str:
    """Where it can start, what it then changes, and how reliably."""
    if operators[0].is_skill:
        ways = [
            f"with {situation(o.needs) or 'its subjects in any state'} ({o.chance:.0%})"
            + f", and leaves {situation(o.leads)}" * bool(o.leads)
            for o in operators
        ]
        return f"{action} succeeds {'; or '.join(ways)}."
    [subject] = operators[0].needs
    moves = [f"from {o.needs[subject]} to {o.leads[subject]} ({o.chance:.0%})" for o in operators]
    return f"{action} takes the {subject} {', '.join(moves)}."


def situation(states: Mapping[str, str | None]) -> str:
    """As in "the book gone and the drawer in state_2"."""
    return " and ".join(
        f"the {subject} {'gone' if state == GONE else f'in {state}' if state else 'unrecognised'}"
        for subject, state in states.items()
    )


def next_practice(abilities: Abilities) -> str | None:
    """What `play everything` would turn to first, if anything."""
    if untold := [subject for subject, states in abilities.states.items() if not states]:
        return f"Next it would feel the {untold[0]}, to find its states."
    if abilities.experiments:
        first, others = abilities.experiments[0], len(abilities.experiments) - 1
        more = f", and make {others} more experiment{'s' * (others > 1)}" * bool(others)
        return f"Next it would try {first.action} with {situation(first.situation)}{more}."
    return None
