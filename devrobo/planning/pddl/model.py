"""Domains and problems, once they have been read and checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Fact = tuple[str, ...]
"""A predicate or a function and its arguments, such as `("on", "a", "b")`."""
Step = tuple[str, ...]
"""An operator and its arguments."""
Facts = frozenset[Fact]
Variables = tuple[tuple[str, str], ...]
"""Each with its type."""
Formula = tuple[Any, ...]
"""A fact; `("and" | "or" | "not", *formulas)`; or `("forall" | "exists", variables, formula)`."""
Literal = tuple[Fact, bool]

TRUE: Formula = ("and",)
CONNECTIVES = ("and", "or", "not")
QUANTIFIERS = ("forall", "exists")
ANY_TYPE = "object"
TOTAL_COST = "total-cost"


@dataclass(frozen=True)
class Effect:
    """For all values of the variables that meet the condition, a fact is added or deleted."""

    variables: Variables
    condition: Formula
    fact: Fact
    adds: bool


@dataclass(frozen=True)
class Operator:
    """A PDDL action. Its cost is a number, or a function whose values the problem gives."""

    parameters: Variables
    precondition: Formula
    effects: tuple[Effect, ...]
    cost: int | Fact


@dataclass(frozen=True)
class Derivation:
    """A predicate holds of whatever meets the condition."""

    predicate: str
    parameters: Variables
    condition: Formula


@dataclass(frozen=True)
class Domain:
    """What can be said and done.

    Attributes:
        types: For each type, all that it is a kind of, itself included.
        predicates: For each of a predicate's arguments, the types that it may have.
        functions: Likewise.
        strata: Derivations, in groups that negate only the predicates of earlier groups.
    """

    name: str
    types: Mapping[str, frozenset[str]]
    constants: Mapping[str, str]
    predicates: Mapping[str, tuple[frozenset[str], ...]]
    functions: Mapping[str, tuple[frozenset[str], ...]]
    operators: Mapping[str, Operator] = field(default_factory=dict)
    strata: tuple[tuple[Derivation, ...], ...] = ()

    @cached_property
    def derived(self) -> frozenset[str]:
        """The predicates that follow from others."""
        return frozenset(rule.predicate for stratum in self.strata for rule in stratum)


@dataclass(frozen=True)
class Problem:
    """Objects, what holds of them, and what should.

    Attributes:
        objects: The type of each, apart from the domain's constants.
        values: Of the functions that give costs.
        has_costs: Whether it asks to minimise `total-cost`. If not, each step costs 1.
    """

    domain: Domain
    objects: Mapping[str, str]
    facts: Facts
    goal: Formula
    values: Mapping[Fact, int] = field(default_factory=dict)
    has_costs: bool = False

    @cached_property
    def members(self) -> dict[str, list[str]]:
        """The objects and the constants of each type."""
        everything, types = {**self.domain.constants, **self.objects}, self.domain.types
        return {
            kind: [name for name, own in everything.items() if kind in types[own]] for kind in types
        }


def conjuncts(formula: Formula) -> Iterator[Formula]:
    """The parts that must all hold."""
    if formula[0] == "and":
        for part in formula[1:]:
            yield from conjuncts(part)
    else:
        yield formula


def literals(formula: Formula, positive: bool = True) -> Iterator[Literal]:
    """Each fact that a formula mentions, and whether it stands un-negated."""
    if formula[0] in QUANTIFIERS:
        yield from literals(formula[2], positive)
    elif formula[0] in CONNECTIVES:
        for part in formula[1:]:
            yield from literals(part, positive != (formula[0] == "not"))
    else:
        yield formula, positive


def ground(fact: Fact, binding: Mapping[str, str]) -> Fact:
    """A fact or a step with some of its arguments replaced."""
    return (fact[0], *[binding.get(term, term) for term in fact[1:]])
