"""Writes a scene and a goal as a problem for the learned domain."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from devrobo.errors import DevroboError, ErrorCode, UnknownNameError
from devrobo.planning import Problem, read_domain, read_goal, read_problem
from devrobo.symbols.domain import (
    BOOKKEEPING,
    DOMAIN,
    LEAST_CHANCE,
    risk_cost,
    size_tests,
    write_domain,
)
from devrobo.symbols.records import Features, Meaning
from devrobo.symbols.theory import SIZE_ERROR, Pile, Theory

GOALS = ("tallest", "compact", "inside")
HEIGHT_STEP = 2  # Millimetres. The camera is no finer, and rounder prices let macros apply.
LEFT_OUT_PRICE = 1000  # For a compact tower, which should hold every object that it can.
WAYS: tuple[Meaning, ...] = "on", "inside"
SAME_RISK = 0.02
LEEWAY = 2 * SIZE_ERROR  # When any fit will do, one that seems too tight by this is worth a try.

Fact = tuple[str, ...]


def pose_problem(
    theory: Theory,
    objects: Mapping[str, Features],
    piles: Sequence[Pile],
    goal: str,
    expected: Collection[Fact] | None = None,
    failing: Collection[tuple[str, str]] = (),
) -> Problem:
    """The problem of reaching a goal from a scene.

    Args:
        goal: One of `GOALS`, or a PDDL goal.
        expected: The facts that the last step should have led to. Its tally, which cannot be
            seen, is kept if the piles are as expected.
        failing: Pairs of an object and a base that are not to be tried again.
    """
    if theory.stacking is None:
        message = "Nothing has been learned of stacking yet. Run `devrobo play objects` first."
        raise DevroboError(ErrorCode.UNTRAINED, message)
    if goal not in GOALS and not goal.lstrip().startswith("("):
        raise UnknownNameError("goal", goal, [*GOALS, "or a PDDL goal in brackets"])
    domain = read_domain(write_domain(theory), "the learned domain")
    problem = read_problem(
        write_problem(theory, objects, piles, goal, failing), domain, "the scene"
    )
    if goal not in GOALS:
        problem = replace(problem, goal=read_goal(goal, domain, problem.objects))
    if expected and _arrangement(expected) == _arrangement(problem.facts):
        problem = replace(
            problem, facts=problem.facts | {f for f in expected if f[0] in BOOKKEEPING}
        )
    return problem


def write_problem(
    theory: Theory,
    objects: Mapping[str, Features],
    piles: Sequence[Pile],
    goal: str,
    failing: Collection[tuple[str, str]] = (),
) -> str:
    """As text, for one of `GOALS`. For any other, the goal is left empty."""
    leeway = LEEWAY if goal == "inside" else 0
    facts = [*_piles(theory, objects, piles), *_symbols(theory, objects, leeway)]
    facts += [("fails", *pair) for pair in failing if set(pair) <= set(objects)]
    lines = [f"({' '.join(fact)})" for fact in facts]
    lines += [f"(= ({' '.join(what)}) {price})" for what, price in _prices(theory, objects, goal)]
    wanted = "(and)"
    if goal == "inside":
        fits = _best_fits(theory, objects, set(facts))
        wanted = f"(or {' '.join(f'(inside {top} {base})' for top, base in fits)})"
    elif goal in GOALS:
        wanted = f"(and {' '.join(f'(counted {name})' for name in objects)})"
    init = "".join(f"\n    {line}" for line in lines)
    return (
        f"(define (problem scene) (:domain {DOMAIN})\n  (:objects {' '.join(objects)})\n"
        f"  (:init (= (total-cost) 0){init})\n  (:goal {wanted})\n"
        "  (:metric minimize (total-cost)))\n"
    )


def _arrangement(facts: Collection[Fact]) -> set[Fact]:
    return {fact for fact in facts if fact[0] in ("on", "inside", "on-table")}


def _piles(
    theory: Theory, objects: Mapping[str, Features], piles: Sequence[Pile]
) -> Iterator[Fact]:
    for pile in piles:
        yield "on-table", pile[0][0]
        for index, (name, how) in enumerate(pile[1:], 1):
            yield how, name, (base := theory.support(objects, pile[:index]))
            if theory.support(objects, pile[: index + 1]) == base:
                yield "filled", base
        yield "clear", theory.support(objects, pile)


def _best_fits(
    theory: Theory, objects: Mapping[str, Features], facts: set[Fact]
) -> list[tuple[str, str]]:
    """Every pair, but for those that could be tried now and are likelier than another to stick."""
    risks = {
        (top, base): theory.near_miss(objects[top], objects[base], "inside")
        for top, base in permutations(objects, 2)
        if {("on-table", top), ("clear", top), ("clear", base)} <= facts
        and ("fails", top, base) not in facts
    }
    least = min(risks.values(), default=0)
    return [pair for pair in permutations(objects, 2) if risks.get(pair, 0) < least + SAME_RISK]


def _symbols(theory: Theory, objects: Mapping[str, Features], leeway: float) -> Iterator[Fact]:
    for name, features in objects.items():
        yield from ((effect, name) for effect in theory.effects_on(features))
        if category := theory.category(features):
            yield category.name, name
    tests = size_tests(theory)
    for top, base in permutations(objects, 2):
        roomier = {**objects[base], "width": objects[base]["width"] + leeway}
        situation = theory.situation(objects[top], roomier)
        yield from ((name, top, base) for name, test in tests.items() if test.holds(situation))
        if theory.disappears_in(objects[top], objects[base]):
            yield "disappears-in", top, base


def _prices(
    theory: Theory, objects: Mapping[str, Features], goal: str
) -> Iterator[tuple[Fact, int]]:
    """A tall tower pays for the height that it forgoes, and a compact one for what it has.

    Either pays for the risk that a near fit goes the other way.
    """

    def price(name: str, rise: float) -> int:
        metres = {"tallest": objects[name]["height"] - rise, "compact": rise}.get(goal, 0)
        return HEIGHT_STEP * round(1000 * metres / HEIGHT_STEP)

    for name, features in objects.items():
        yield ("foundation-cost", name), price(name, features["height"])
        yield ("left-out-cost", name), LEFT_OUT_PRICE if goal == "compact" else price(name, 0)
    for top, base in permutations(objects, 2):
        pair = objects[top], objects[base]
        for how in WAYS:
            risk = risk_cost(max(1 - theory.near_miss(*pair, how), LEAST_CHANCE)) - risk_cost(1)
            yield (f"{how}-cost", top, base), price(top, theory.rise(*pair, how)) + risk
