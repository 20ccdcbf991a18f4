"""Plans with variables in place of their objects, to be used again on others."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from devrobo.planning.likeness import WISH, fingerprint, wishes
from devrobo.planning.matching import Matcher, joined_up
from devrobo.planning.pddl.model import Fact, Problem, Step, conjuncts, ground
from devrobo.planning.states import Binding, cost_of, solves
from devrobo.planning.triangle import kernels, latest_kernel

MAX_MACROS = 500
MAX_OBJECTS = 60  # Beyond these a problem is seldom seen again, and matching it takes long.
MAX_FACTS = 5000
MAX_STEPS = 200


@dataclass(frozen=True)
class Macro:
    """A plan over the variables `?0`, `?1` and so on, which stand for distinct objects.

    Attributes:
        needs: The goal, the true facts of the first kernel, and the objects' types.
        origin: The fingerprint of the problem that it was found for.
        optimal: Whether no plan is cheaper for that problem. For any other, one may be.
    """

    domain: str
    needs: tuple[Annotated[Fact, Field(min_length=1)], ...]
    steps: tuple[Annotated[Step, Field(min_length=1)], ...]
    cost: int
    origin: str
    optimal: bool


_JSON = TypeAdapter(Macro)


class Macros:
    """The latest macros, kept also in a file if one is given.

    That file is only a cache: a line that cannot be read is passed over, and no macro is given out
    before it has been rehearsed on the problem at hand.
    """

    def __init__(self, file: Path | None = None) -> None:
        self._file, self._macros = file, deque[Macro](maxlen=MAX_MACROS)
        self._lines = 0
        with suppress(OSError):
            for line in file.read_bytes().splitlines() if file else ():
                self._lines += 1
                with suppress(ValidationError):
                    self._macros.append(_JSON.validate_json(line))

    def recall(self, problem: Problem, optimal: bool) -> Sequence[Step] | None:
        """A plan as good as is asked for, if a macro gives one."""
        macros = [macro for macro in reversed(self._macros) if macro.domain == problem.domain.name]
        if not (macros and _is_small(problem)):
            return None
        digest, order = fingerprint(problem)
        binding = {f"?{index}": name for index, name in enumerate(order)}
        alike = [macro for macro in macros if macro.origin == digest and macro.optimal >= optimal]
        plans = [steps for macro in alike if (steps := _apply(macro, binding, problem))]
        if not (plans or optimal):
            plans = list(_plans(macros, problem))
        return min(plans, key=lambda steps: cost_of(problem, steps), default=None)

    def remember(self, problem: Problem, steps: Sequence[Step], optimal: bool) -> None:
        """Generalise a plan that has been found."""
        if not (0 < len(steps) <= MAX_STEPS and _is_small(problem)):
            return
        digest, order = fingerprint(problem)
        variables = {name: f"?{index}" for index, name in enumerate(order)}
        needs = [*wishes(problem), *sorted(f for f, true in kernels(problem, steps)[0] if true)]
        used = {term for fact in (*needs, *steps) for term in fact[1:]}
        needs += [(f"is {kind}", name) for name, kind in problem.objects.items() if name in used]
        macro = Macro(
            problem.domain.name,
            tuple(ground(fact, variables) for fact in joined_up(needs)),
            tuple(ground(step, variables) for step in steps),
            cost_of(problem, steps),
            digest,
            optimal,
        )
        self._macros.append(macro)
        try:
            self._save(macro)
        except OSError as error:
            logging.getLogger(__name__).warning("Macros will not outlast this run: %s", error)
            self._file = None

    def _save(self, macro: Macro) -> None:
        if self._file:
            is_long = self._lines >= 2 * MAX_MACROS
            with self._file.open("wb" if is_long else "ab") as file:
                for each in self._macros if is_long else [macro]:
                    file.write(b"\n" + _JSON.dump_json(each))  # A torn line spoils no other.
            self._lines = len(self._macros) if is_long else self._lines + 1


def _is_small(problem: Problem) -> bool:
    size = len(problem.facts) + len(problem.values) + len(list(conjuncts(problem.goal)))
    return len(problem.objects) <= MAX_OBJECTS and size <= MAX_FACTS


def _plans(macros: list[Macro], problem: Problem) -> Iterator[Sequence[Step]]:
    """One for each macro that is found to apply."""
    matcher, goal = Matcher(problem), _forms(wishes(problem))
    for macro in macros:
        if _forms(macro.needs) == goal:
            plans = (_apply(macro, binding, problem) for binding in matcher.bindings(macro.needs))
            yield from islice(filter(None, plans), 1)


def _forms(facts: Iterable[Fact]) -> list[str]:
    return sorted(fact[0] for fact in set(facts) if fact[0].startswith(WISH))


def _apply(macro: Macro, binding: Binding, problem: Problem) -> Sequence[Step] | None:
    """Its steps for these objects, less those already done, if they work at no greater cost."""
    steps = [ground(step, binding) for step in macro.steps]
    if not all(_is_step(step, problem) for step in steps) or not solves(problem, steps):
        return None
    steps = steps[latest_kernel(problem, steps) :]
    return steps if cost_of(problem, steps) <= macro.cost else None


def _is_step(step: Step, problem: Problem) -> bool:
    """The domain may have changed since the macro was made."""
    operator = problem.domain.operators.get(step[0])
    if operator is None or len(operator.parameters) != len(step) - 1:
        return False
    arguments = zip(step[1:], operator.parameters, strict=True)
    return all(term in problem.members[kind] for term, (_, kind) in arguments)
