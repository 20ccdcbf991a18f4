"""Writes abilities as PDDL, to stand in one domain with the stacking rules."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from devrobo.life.abilities import Abilities, Operator
from devrobo.planning import Fact, pddl_name
from devrobo.symbols import Theory, write_domain
from devrobo.symbols.domain import risk_cost

RAREST_START = 0.02

_OPERATOR = """
  ; {remark}
  (:action {name}
    :parameters ()
    :precondition (and {needs})
    :effect (and {effects}
      (increase (total-cost) {cost})))
"""


@dataclass(frozen=True)
class Guess:
    """A step that senses a subject. The plan counts on one state, and is made anew for another."""

    subject: str
    state: str


def symbol(subject: str, state: str | None) -> Fact:
    """The fact that a subject is in a state, or that its state is unknown."""
    return (pddl_name(f"{subject}-{state}" if state else f"unknown-{subject}"),)


def success(skill: str) -> Fact:
    """The fact that a skill has succeeded since the goal was given."""
    return (pddl_name(f"{skill}-done"),)


def steps_of(abilities: Abilities) -> dict[str, Operator | Guess]:
    """What each of the domain's operators for them stands for, by its name."""
    steps: dict[str, Operator | Guess] = {}
    numbers = Counter[str]()
    for subject, states in abilities.states.items():
        steps |= {pddl_name(f"sense-{subject}-for-{s}"): Guess(subject, s) for s in states}
    for operator in abilities.operators:
        numbers[name := pddl_name(operator.action)] += 1
        steps[f"do-{name}-{numbers[name]}"] = operator
    return steps


def write_whole_domain(theory: Theory, abilities: Abilities) -> str:
    """All that the robot has learned, as one domain."""
    operators = [_operator(abilities, *step) for step in steps_of(abilities).items()]
    predicates = "\n".join(f"    {line}" for line in _declarations(abilities))
    return write_domain(theory, predicates, "".join(operators))


def _declarations(abilities: Abilities) -> Iterator[str]:
    for subject, states in abilities.states.items():
        yield f"; The {subject}'s states, which the classifier of its haptic traces tells apart."
        yield " ".join(f"({symbol(subject, state)[0]})" for state in [*states, None])
    if abilities.skills:
        yield "; A skill has succeeded since the goal was given, as its own predicate tells."
        yield " ".join(f"({success(skill)[0]})" for skill in abilities.skills)


def _operator(abilities: Abilities, name: str, step: Operator | Guess) -> str:
    needs: Mapping[str, str | None]
    leads: Mapping[str, str | None]
    if isinstance(step, Guess):
        needs, leads, done = {step.subject: None}, {step.subject: step.state}, []
        chance = max(abilities.starts[step.subject].get(step.state, 0), RAREST_START)
        remark = "Senses. It is found so with probability"
    else:
        needs, leads, done = step.needs, step.leads, [success(step.action)] * step.is_skill
        chance, remark = step.chance, f"{'Attempts' if done else 'Runs'} {step.action}: probability"
    effects = [f"({fact[0]})" for fact in done]
    for subject, state in leads.items():
        before = [needs[subject]] if subject in needs else [*abilities.states[subject], None]
        effects += [f"(not ({symbol(subject, old)[0]}))" for old in before if old != state]
        effects.append(f"({symbol(subject, state)[0]})")
    return _OPERATOR.format(
        remark=f"{remark} {chance:.2f}.",
        name=name,
        needs=" ".join(f"({symbol(*need)[0]})" for need in needs.items()),
        effects=" ".join(effects),
        cost=risk_cost(chance),
    )
