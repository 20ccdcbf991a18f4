"""Tells when two problems are the same but for the names of their objects."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import sha256

from devrobo.planning.pddl.model import (
    CONNECTIVES,
    QUANTIFIERS,
    Fact,
    Formula,
    Problem,
    conjuncts,
    ground,
    literals,
)
from devrobo.planning.pddl.writing import write_domain

WISH = "wish "  # No name in PDDL has a space.


def describe(problem: Problem) -> set[Fact]:
    """The objects, the facts and the goal, all as facts whose arguments are objects."""
    kinds = {(f"is {kind}", name) for name, kind in problem.objects.items()}
    return kinds | problem.facts | set(wishes(problem))


def wishes(problem: Problem) -> Iterator[Fact]:
    """Each part of the goal, as its form followed by the terms that fill that form."""
    for part in conjuncts(problem.goal):
        terms = [term for fact, _ in literals(part) for term in fact[1:]]
        yield (f"{WISH}{_form(part)}", *(term.replace("?", "any ") for term in terms))


def fingerprint(problem: Problem) -> tuple[str, list[str]]:
    """A digest that ignores the objects' names, and the objects in the order that it gives them.

    Problems with the same digest are the same problem, object for object in that order. The
    converse fails only for rare, highly regular structures, which then cost a search.
    """
    facts = describe(problem) | {(f"{f[0]} = {n}", *f[1:]) for f, n in problem.values.items()}
    order = _order(list(problem.objects), facts)
    numbers = {name: f"?{index}" for index, name in enumerate(order)}
    whole = (
        write_domain(problem.domain),
        problem.has_costs,
        sorted(ground(f, numbers) for f in facts),
    )
    return sha256(repr(whole).encode()).hexdigest(), order


def _form(formula: Formula) -> Formula:
    if formula[0] in QUANTIFIERS:
        return *formula[:2], _form(formula[2])
    return (formula[0], *map(_form, formula[1:])) if formula[0] in CONNECTIVES else formula[:1]


def _order(objects: list[str], facts: set[Fact]) -> list[str]:
    """Colour objects by their facts and their neighbours' colours, breaking ties one by one."""
    mentions = defaultdict[str, list[Fact]](list)
    for fact in facts:
        for term in set(fact[1:]):
            mentions[term].append(fact)

    def are_twins(one: str, other: str) -> bool:
        swap = {one: other, other: one}
        return all(ground(fact, swap) in facts for fact in mentions[one] + mentions[other])

    colours = dict.fromkeys(objects, "?")
    while True:
        colours = _refine(colours, mentions)
        shared = [colour for colour, count in Counter(colours.values()).items() if count > 1]
        if not shared:
            return sorted(objects, key=colours.__getitem__)
        first, *rest = (name for name in objects if colours[name] == min(shared))
        for index, name in enumerate([first, *(each for each in rest if are_twins(first, each))]):
            colours[name] += f" {index}"


def _refine(colours: dict[str, str], mentions: defaultdict[str, list[Fact]]) -> dict[str, str]:
    while True:
        views = {}
        for name, colour in colours.items():
            seen = colours | {name: "? itself"}
            views[name] = colour, *sorted(ground(fact, seen) for fact in mentions[name])
        palette = {view: f"?{index}" for index, view in enumerate(sorted(set(views.values())))}
        is_stable = len(palette) == len(set(colours.values()))
        colours = {name: palette[view] for name, view in views.items()}
        if is_stable:
            return colours
