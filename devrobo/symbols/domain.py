"""Writes a theory as a PDDL domain."""

from collections.abc import Iterator
from math import log
from typing import Literal

from devrobo.symbols.sentences import describe_effect
from devrobo.symbols.theory import Theory, is_relation
from devrobo.symbols.trees import Rule, Test

DOMAIN = "stacking"
LEAST_CHANCE = 0.3  # What is less likely gets no operator.
RISK_MILLIMETRES = 30  # Costs count in millimetres of tower. This is the price of odds of 1 in e.

_HEAD = """; What the robot has learned of stacking.
; An operator costs 1, plus {risk} times minus the logarithm of its probability.
(define (domain {domain})
  (:requirements :strips :negative-preconditions :equality :action-costs)

  (:predicates
    (on ?top ?base) (inside ?top ?base) (on-table ?x)
    (clear ?x)                 ; The next object on its pile would meet it.
    (filled ?x)                ; It is clear, but something lies within it.
    (disappears-in ?top ?base) ; Inside the base, the object would carry nothing.
    (fails ?top ?base)         ; This has been tried in vain.
    (tallying) (founded) (counted ?x)
{symbols})

  (:functions (total-cost) (foundation-cost ?x) (left-out-cost ?x)
    (on-cost ?top ?base) (inside-cost ?top ?base))
"""

_OPERATOR = """
  ; Seen in {seen} of {trials} trials: probability {chance:.2f}.
  (:action {name}
    :parameters (?top ?base)
    :precondition (and
      (on-table ?top) (clear ?top) (not (filled ?top)) (clear ?base)
      (not (= ?top ?base)) (not (fails ?top ?base)) (not (tallying)){conditions})
    :effect (and
      (not (on-table ?top)) {effects}
      (increase (total-cost) {cost})))
"""

_TALLY = """
  ; The rest moves nothing. For goals about height, it counts each object once the building is
  ; over, at the price that the problem sets: as the one foundation, by what it lies on, or as
  ; left out.
  (:action count-foundation
    :parameters (?x)
    :precondition (and (on-table ?x) (not (founded)))
    :effect (and (tallying) (founded) (counted ?x) (increase (total-cost) (foundation-cost ?x))))

  (:action count-on
    :parameters (?top ?base)
    :precondition (and (on ?top ?base) (counted ?base) (not (counted ?top)))
    :effect (and (counted ?top) (increase (total-cost) (on-cost ?top ?base))))

  (:action count-inside
    :parameters (?top ?base)
    :precondition (and (inside ?top ?base) (counted ?base) (not (counted ?top)))
    :effect (and (counted ?top) (increase (total-cost) (inside-cost ?top ?base))))

  (:action count-left-out
    :parameters (?x)
    :precondition (and (founded) (on-table ?x) (clear ?x) (not (filled ?x)) (not (counted ?x)))
    :effect (and (counted ?x) (increase (total-cost) (left-out-cost ?x)))))
"""

FIRST_COUNT = "count-foundation"
BOOKKEEPING = ("tallying", "founded", "counted")

# For each way to end up: the operators' names, with what else they need and what they do.
_VARIANTS: dict[str, dict[str, tuple[list[str], str]]] = {
    "off": {},
    "on": {"put-on": ([], "(on ?top ?base) (not (clear ?base))")},
    "inside": {
        "put-inside": (
            ["(not (filled ?base))", "(not (disappears-in ?top ?base))"],
            "(inside ?top ?base) (not (clear ?base))",
        ),
        "put-down-into": (
            ["(not (filled ?base))", "(disappears-in ?top ?base)"],
            "(inside ?top ?base) (filled ?base) (not (clear ?top))",
        ),
    },
}


def write_domain(theory: Theory, predicates: str = "", operators: str = "") -> str:
    """An operator for each rule that may leave an object on or inside another.

    Args:
        predicates: More of them, as PDDL to go in as it is. So are `operators`.
    """
    symbols = "".join(f"    {line}\n" for line in _declarations(theory))
    more = f"{predicates}\n" * bool(predicates)
    head = _HEAD.format(risk=RISK_MILLIMETRES, domain=DOMAIN, symbols=f"{symbols}{more}  ")
    puts = [text for pair in enumerate(theory.rules, 1) for text in _operators(theory, *pair)]
    return "".join([head, *puts, operators, _TALLY])


def risk_cost(chance: float) -> int:
    """The cost of a step that works with this probability."""
    return 1 + round(-RISK_MILLIMETRES * log(chance))


def placement(step: tuple[str, ...]) -> tuple[str, str, Literal["on", "inside"]] | None:
    """The object that a step moves, its base and how it should end up. None if it only counts."""
    if step[0].startswith("count-"):
        return None
    return step[1], step[2], "on" if step[0].startswith("put-on") else "inside"


def size_tests(theory: Theory) -> dict[str, Test]:
    """The size relations that the rules ask about, by their predicates' names."""
    tests = [test for rule in theory.rules for test in rule.tests]
    relations = [test for test in tests if is_relation(test)]
    return {_size_name(test): test.model_copy(update={"above": True}) for test in relations}


def _size_name(test: Test) -> str:
    millimetres = round(1000 * test.threshold)
    side = "over-by" if millimetres >= 0 else "over-by-minus"
    return f"{test.input.removeprefix('relation.')}-{side}-{abs(millimetres)}mm"


def _declarations(theory: Theory) -> Iterator[str]:
    yield "; The effect that each behaviour is expected to have on an object."
    for known in theory.behaviours.values():
        for effect in known.effects:
            yield f"({effect.name} ?x) ; {' '.join(describe_effect(effect).split())}"
    yield "; Categories: those effects taken together."
    for category in theory.categories:
        yield f"({category.name} ?x) ; {' '.join(category.effects)}"
    yield "; The object's height against the base's, or any other size against the base's width."
    for name in size_tests(theory):
        yield f"({name} ?top ?base)"


def _operators(theory: Theory, number: int, rule: Rule) -> Iterator[str]:
    for meaning, chance in theory.chances(rule).items():
        for name, (needs, effects) in _VARIANTS[meaning].items() if chance >= LEAST_CHANCE else ():
            conditions = [*needs, *map(_literal, rule.tests)]
            yield _OPERATOR.format(
                name=f"{name}-{number}",
                seen=theory.seen(rule)[meaning],
                trials=sum(rule.counts),
                chance=chance,
                conditions="".join(f"\n      {condition}" for condition in conditions),
                effects=effects,
                cost=risk_cost(chance),
            )


def _literal(test: Test) -> str:
    role, _, name = test.input.partition(".")
    atom = f"({_size_name(test)} ?top ?base)" if role == "relation" else f"({name} ?{role})"
    return atom if test.above else f"(not {atom})"
