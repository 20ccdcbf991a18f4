"""Triangle tables (Fikes, Hart and Nilsson, 1972): from where in a plan the goal can be reached."""

from collections.abc import Iterator, Sequence

from devrobo.planning.pddl.model import (
    CONNECTIVES,
    QUANTIFIERS,
    Formula,
    Literal,
    Problem,
    Step,
    conjuncts,
    ground,
)
from devrobo.planning.states import Binding, bind, bindings, solves

Kernel = frozenset[Literal]


def kernels(problem: Problem, steps: Sequence[Step]) -> list[Kernel]:
    """Kernel i is what the steps from i on need, and do not supply. The last is the goal.

    In STRIPS that is all that they need. What a richer condition needs has no such list.
    """
    table = [frozenset(_needs(problem, problem.goal, {}))]
    for step in reversed(steps):
        operator, binding = problem.domain.operators[step[0]], bind(problem, step)
        supplied = {
            (ground(effect.fact, each), effect.adds)
            for effect in operator.effects
            for each in bindings(problem, effect.variables, binding)
        }
        table.append((table[-1] - supplied).union(_needs(problem, operator.precondition, binding)))
    return table[::-1]


def latest_kernel(problem: Problem, steps: Sequence[Step]) -> int | None:
    """The index of the step to take now: `len(steps)` if the goal holds, or None if none will do.

    A kernel that holds is confirmed by rehearsing the rest of the plan, which makes the answer
    exact for disjunctions, quantifiers, conditional effects and derived predicates too.
    """
    for index, kernel in reversed(list(enumerate(kernels(problem, steps)))):
        holds = all((fact in problem.facts) == wanted for fact, wanted in kernel)
        if holds and solves(problem, steps[index:]):
            return index
    return None


def _needs(problem: Problem, condition: Formula, binding: Binding) -> Iterator[Literal]:
    for part in conjuncts(condition):
        fact = part[1] if part[0] == "not" else part
        if fact[0] not in (*CONNECTIVES, *QUANTIFIERS, "=", *problem.domain.derived):
            yield ground(fact, binding), fact is part
