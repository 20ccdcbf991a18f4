"""Domains and problems as plain PDDL, the same text whenever they mean the same."""

from collections.abc import Iterable, Mapping, Sized
from typing import Any

from devrobo.planning.pddl.model import (
    CONNECTIVES,
    QUANTIFIERS,
    TOTAL_COST,
    TRUE,
    Domain,
    Effect,
    Formula,
    Operator,
    Problem,
)
from devrobo.planning.pddl.syntax import to_text

Expression = tuple[Any, ...]


def write_domain(domain: Domain) -> str:
    """A domain's text. Predicates lose their types, which serve only to find mistakes."""
    kinds = [(kind, above) for kind, all_above in domain.types.items() for above in all_above]
    rules = [rule for stratum in domain.strata for rule in stratum]
    return _define(
        ("domain", domain.name),
        (":requirements", ":adl", ":derived-predicates", ":action-costs"),
        (":types", *_typed(sorted(pair for pair in kinds if pair[0] != pair[1]))),
        (":constants", *_typed(domain.constants.items())),
        (":predicates", *_signatures(domain.predicates)),
        (":functions", *_signatures(domain.functions)),
        *[
            (":derived", (rule.predicate, *_typed(rule.parameters)), _condition(rule.condition))
            for rule in rules
        ],
        *[_action(name, operator) for name, operator in domain.operators.items()],
    )


def write_problem(problem: Problem) -> str:
    """A problem's text."""
    values = [("=", *pair) for pair in sorted(problem.values.items())]
    return _define(
        ("problem", "problem"),
        (":domain", problem.domain.name),
        (":objects", *_typed(problem.objects.items())),
        (":init", *sorted(problem.facts), *values),
        (":goal", _condition(problem.goal)),
        *[(":metric", "minimize", (TOTAL_COST,))] * problem.has_costs,
    )


def _define(*sections: Expression) -> str:
    return "(define " + "\n".join(map(to_text, sections)) + ")\n"


def _typed(pairs: Iterable[tuple[str, str]]) -> Expression:
    return tuple(f"{name} - {kind}" for name, kind in pairs)


def _signatures(signatures: Mapping[str, Sized]) -> list[Expression]:
    return [(name, *(f"?x{n}" for n in range(len(types)))) for name, types in signatures.items()]


def _condition(formula: Formula) -> Expression:
    if formula[0] in QUANTIFIERS:
        return formula[0], _typed(formula[1]), _condition(formula[2])
    return (formula[0], *map(_condition, formula[1:])) if formula[0] in CONNECTIVES else formula


def _effect(effect: Effect) -> Expression:
    change: Expression = effect.fact if effect.adds else ("not", effect.fact)
    if effect.condition != TRUE:
        change = "when", _condition(effect.condition), change
    return ("forall", _typed(effect.variables), change) if effect.variables else change


def _action(name: str, operator: Operator) -> Expression:
    cost = [("increase", (TOTAL_COST,), operator.cost)] * bool(operator.cost)
    return (
        *(":action", name),
        *(":parameters", _typed(operator.parameters)),
        *(":precondition", _condition(operator.precondition)),
        *(":effect", ("and", *map(_effect, operator.effects), *cost)),
    )
