"""Reads a PDDL domain."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from devrobo.planning.pddl.formulas import Scope, known, one_type, typed_list
from devrobo.planning.pddl.model import (
    ANY_TYPE,
    CONNECTIVES,
    QUANTIFIERS,
    TOTAL_COST,
    Derivation,
    Domain,
    Effect,
    Operator,
    literals,
)
from devrobo.planning.pddl.sections import Definition, read_objects
from devrobo.planning.pddl.syntax import Block, Node, block, malformed, name, unsupported

_SECTIONS = (":action", ":types", ":constants", ":predicates", ":functions", ":derived")
_FIELDS = (":parameters", ":precondition", ":effect")
_RESERVED = (*CONNECTIVES, *QUANTIFIERS, "imply", "when")


@lru_cache(maxsize=8)
def read_domain(text: str, file: str = "domain") -> Domain:
    """Read and check a domain. `file` is how errors refer to it."""
    definition = Definition(text, file, "domain", _SECTIONS)
    types = _types(definition.items(":types"))
    functions = list(typed_list(definition.items(":functions")))
    for _, result in functions:
        if result is not None and result != "number":
            raise unsupported(result, "functions whose values are objects", "Use a predicate.")
    domain = Domain(
        definition.name,
        types,
        read_objects(definition.items(":constants"), types, {}),
        _signatures(definition.items(":predicates"), types),
        {TOTAL_COST: ()} | _signatures([function for function, _ in functions], types),
    )
    domain = replace(domain, strata=_strata(definition.sections[":derived"], domain))
    operators: dict[str, Operator] = {}
    for action in definition.sections[":action"]:
        if len(action) < 2:
            raise malformed(action, "the action's name must follow.")
        if (title := name(action[1])) in operators:
            raise malformed(action[1], "two actions have this name.")
        operators[title] = _operator(action, Scope(domain, domain.constants))
    return replace(domain, operators=operators)


def _types(nodes: Sequence[Node]) -> dict[str, frozenset[str]]:
    parents: dict[str, set[str]] = {ANY_TYPE: set()}
    for node, parent in typed_list(nodes):
        above = ANY_TYPE if parent is None else name(parent)
        parents.setdefault(above, {ANY_TYPE})
        if name(node) == "number":
            raise malformed(node, "PDDL keeps this type for itself. Choose another name.")
        if node != ANY_TYPE:
            parents.setdefault(str(node), set()).add(above)
    types: dict[str, frozenset[str]] = {}
    try:
        for kind in TopologicalSorter(parents).static_order():
            types[kind] = frozenset([kind]).union(*(types[above] for above in parents[kind]))
    except CycleError as error:
        culprit = nodes[nodes.index(error.args[1][0])]
        raise malformed(culprit, "this type is a kind of itself.") from None
    return types


def _signatures(
    nodes: Sequence[Node], types: Collection[str]
) -> dict[str, tuple[frozenset[str], ...]]:
    signatures: dict[str, tuple[frozenset[str], ...]] = {}
    for node in nodes:
        parts = block(node, "(NAME ?x - TYPE …)")
        if (title := name(parts[0] if parts else parts)) in (*signatures, *_RESERVED):
            raise malformed(parts, "this name is taken.")
        arguments = []
        for variable, kind in typed_list(parts[1:]):
            name(variable, "?")
            either = kind[1:] if isinstance(kind, Block) and kind.head == "either" else [kind]
            arguments.append(frozenset(one_type(each, types) for each in either))
        signatures[title] = tuple(arguments)
    return signatures


def _operator(action: Block, scope: Scope) -> Operator:
    fields: dict[str, Node] = {}
    rest = iter(action[2:])
    for key in rest:
        field = known(key, "part of an action", _FIELDS)
        if field in fields or (value := next(rest, None)) is None:
            raise malformed(key, "expected this once, with a block after it.")
        fields[field] = value
    parameters, precondition, effect = (fields.get(field, Block()) for field in _FIELDS)
    scope, variables = scope.declare(block(parameters, "(?x - TYPE …)"))
    condition, changes = scope.condition(precondition), list(scope.effects(effect))
    increases = [change for change in changes if isinstance(change, Block)]
    costs = [scope.cost(increase) for increase in increases]
    if len(costs) > 1:
        raise unsupported(increases[1], "two costs for one action", "Give their sum.")
    effects = tuple(change for change in changes if isinstance(change, Effect))
    return Operator(variables, condition, effects, costs[0] if costs else 0)


def _strata(sections: Sequence[Block], domain: Domain) -> tuple[tuple[Derivation, ...], ...]:
    rules = [_derivation(section, Scope(domain, domain.constants)) for section in sections]
    levels, settled = {rule.predicate: 0 for rule in rules}, False
    while not settled:
        settled = True
        for section, rule in zip(sections, rules, strict=True):
            for (used, *_), positive in literals(rule.condition):
                if used in levels and levels[rule.predicate] < levels[used] + (not positive):
                    levels[rule.predicate], settled = levels[used] + (not positive), False
            if levels[rule.predicate] >= len(levels):
                raise malformed(section[1], "this rests on a predicate that negates itself.")
    return tuple(
        tuple(rule for rule in rules if levels[rule.predicate] == level)
        for level in sorted(set(levels.values()))
    )


def _derivation(section: Block, scope: Scope) -> Derivation:
    form = "(:derived (PREDICATE ?x …) CONDITION)"
    head = block(block(section, form, 3)[1], form)
    predicate = known(head[0] if head else head, "predicate", scope.domain.predicates)
    scope, parameters = scope.declare(head[1:])
    if len(parameters) != len(scope.domain.predicates[predicate]):
        raise malformed(head, "it has another number of arguments in :predicates.")
    return Derivation(predicate, parameters, scope.condition(section[2]))
