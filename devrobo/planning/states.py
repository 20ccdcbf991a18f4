"""What holds in a state, and what steps do to it."""

from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from itertools import product

from devrobo.planning.pddl.model import Fact, Facts, Formula, Problem, Step, Variables, ground
from devrobo.planning.pddl.syntax import to_text

MAX_TOLD = 20

Binding = Mapping[str, str]


def bind(problem: Problem, step: Step) -> Binding:
    """A step's arguments, by the names of its operator's parameters."""
    parameters = problem.domain.operators[step[0]].parameters
    return {variable: value for (variable, _), value in zip(parameters, step[1:], strict=True)}


def bindings(problem: Problem, variables: Variables, outer: Binding) -> Iterator[Binding]:
    """Each way to give more variables their values."""
    names = [name for name, _ in variables]
    for values in product(*(problem.members[kind] for _, kind in variables)):
        yield {**outer, **dict(zip(names, values, strict=True))}


def cost_of(problem: Problem, steps: Iterable[Step]) -> int:
    """What some steps cost together."""
    return sum(_cost(problem, step) or 0 if problem.has_costs else 1 for step in steps)


def successor(problem: Problem, facts: Facts, step: Step) -> Facts | None:
    """The facts after a step, or None if it cannot be taken."""
    operator, binding = problem.domain.operators[step[0]], bind(problem, step)
    known = _with_derived(problem, facts)
    if _cost(problem, step) is None or not _holds(problem, operator.precondition, known, binding):
        return None
    added, deleted = set[Fact](), set[Fact]()
    for effect in operator.effects:
        for each in bindings(problem, effect.variables, binding):
            if _holds(problem, effect.condition, known, each):
                (added if effect.adds else deleted).add(ground(effect.fact, each))
    return facts - deleted | added


def solves(problem: Problem, steps: Iterable[Step]) -> bool:
    """Whether the steps can be taken in turn, and end in the goal."""
    facts = problem.facts
    for step in steps:
        if (after := successor(problem, facts, step)) is None:
            return False
        facts = after
    return _holds(problem, problem.goal, _with_derived(problem, facts), {})


def what_holds(problem: Problem) -> str:
    """The first few of the facts that steps can change."""
    operators = problem.domain.operators.values()
    changing = {effect.fact[0] for operator in operators for effect in operator.effects}
    facts = sorted(to_text(fact) for fact in problem.facts if fact[0] in changing)
    return " ".join(facts[:MAX_TOLD]) + " and more" * (len(facts) > MAX_TOLD) or "none"


def _cost(problem: Problem, step: Step) -> int | None:
    cost = problem.domain.operators[step[0]].cost
    return cost if isinstance(cost, int) else problem.values.get(ground(cost, bind(problem, step)))


def _holds(problem: Problem, formula: Formula, facts: AbstractSet[Fact], binding: Binding) -> bool:
    match formula[0]:
        case "and":
            return all(_holds(problem, part, facts, binding) for part in formula[1:])
        case "or":
            return any(_holds(problem, part, facts, binding) for part in formula[1:])
        case "not":
            return not _holds(problem, formula[1], facts, binding)
        case "forall" | "exists":
            cases = bindings(problem, formula[1], binding)
            verdicts = (_holds(problem, formula[2], facts, case) for case in cases)
            return all(verdicts) if formula[0] == "forall" else any(verdicts)
    fact = ground(formula, binding)
    return fact[1] == fact[2] if fact[0] == "=" else fact in facts


def _with_derived(problem: Problem, facts: Facts) -> Facts:
    for stratum in problem.domain.strata:
        cases = [
            ((rule.predicate, *binding.values()), rule.condition, binding)
            for rule in stratum
            for binding in bindings(problem, rule.parameters, {})
        ]
        while found := {
            fact
            for fact, condition, binding in cases
            if fact not in facts and _holds(problem, condition, facts, binding)
        }:
            facts |= found
    return facts
