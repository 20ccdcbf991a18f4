"""Reads a PDDL problem, or a goal or a fact alone."""

from collections.abc import Mapping

from devrobo.planning.pddl.formulas import Scope, whole_number
from devrobo.planning.pddl.model import TOTAL_COST, Domain, Fact, Formula, Problem
from devrobo.planning.pddl.sections import Definition, read_objects
from devrobo.planning.pddl.syntax import Block, Node, block, malformed, parse, unsupported

_SECTIONS = (":init", ":domain", ":objects", ":goal", ":metric")


def read_problem(text: str, domain: Domain, file: str = "problem") -> Problem:
    """Read a problem, and check it against its domain. `file` is how errors refer to it."""
    definition = Definition(text, file, "problem", _SECTIONS)
    if (named := definition.only_item(":domain", "NAME")) != domain.name:
        raise malformed(named, f"the domain that was given is called {domain.name}.")
    objects = read_objects(definition.items(":objects"), domain.types, domain.constants)
    scope = _scope(domain, objects)
    facts, values = _start(definition.items(":init"), scope)
    goal = scope.condition(definition.only_item(":goal", "CONDITION"))
    for metric in definition.sections[":metric"]:
        if metric[1:] != ["minimize", [TOTAL_COST]]:
            raise unsupported(metric, "any metric but (:metric minimize (total-cost))")
    has_costs = bool(definition.sections[":metric"])
    return Problem(domain, objects, frozenset(facts), goal, values, has_costs)


def read_goal(text: str, domain: Domain, objects: Mapping[str, str], file: str = "goal") -> Formula:
    """Read one condition on some objects, which are given with their types."""
    return _scope(domain, objects).condition(parse(text, file))


def read_fact(text: str, domain: Domain, objects: Mapping[str, str], file: str = "fact") -> Fact:
    """Read one fact about some objects, which are given with their types."""
    return _scope(domain, objects).fact(parse(text, file))


def _scope(domain: Domain, objects: Mapping[str, str]) -> Scope:
    return Scope(domain, {**domain.constants, **objects})


def _start(nodes: list[Node], scope: Scope) -> tuple[set[Fact], dict[Fact, int]]:
    truths: dict[Fact, bool] = {}
    values: dict[Fact, int] = {}
    costly = {
        each.cost[0] for each in scope.domain.operators.values() if isinstance(each.cost, tuple)
    }
    for node in nodes:
        parts = block(node, "a fact in brackets")
        if parts.head == "=":
            _, term, number = block(parts, "(= (FUNCTION …) NUMBER)", 3)
            if (function := scope.function(term))[0] in costly:
                value = whole_number(number)
                if values.setdefault(function, value) != value:
                    raise malformed(term, "it is given two values.")
        elif parts.head == "at" and isinstance(parts[-1], Block):
            raise unsupported(parts, "timed initial literals")
        else:
            is_true = parts.head != "not"
            fact = scope.fact(parts if is_true else block(parts, "(not FACT)", 2)[1])
            if truths.setdefault(fact, is_true) != is_true:
                raise malformed(parts, "this is said to be both true and false.")
    return {fact for fact, is_true in truths.items() if is_true}, values
