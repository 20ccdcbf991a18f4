"""Small PDDL domains, written for these tests, and a look at the planner's processes."""

from contextlib import suppress
from pathlib import Path

from hypothesis import strategies as st

from devrobo.planning import read_domain, read_problem

PILES = """(define (domain piles)
  (:requirements :strips :typing :equality :action-costs)
  (:types block)
  (:predicates (on ?a ?b - block) (clear ?a - block) (loose ?a - block))
  (:functions (total-cost) (weight ?a - block))
  (:action stack
    :parameters (?a ?b - block)
    :precondition (and (loose ?a) (clear ?a) (clear ?b) (not (= ?a ?b)))
    :effect (and (on ?a ?b) (not (loose ?a)) (not (clear ?b))
                 (increase (total-cost) (weight ?a))))
  (:action unstack
    :parameters (?a ?b - block)
    :precondition (and (on ?a ?b) (clear ?a))
    :effect (and (loose ?a) (clear ?b) (not (on ?a ?b)) (increase (total-cost) 1))))
"""

# Disjunction, quantifiers, conditional effects, a constant and a recursive derived predicate.
LAMPS = """(define (domain lamps)
  (:requirements :adl :derived-predicates)
  (:types lamp - node)
  (:constants mains - node)
  (:predicates (wired ?a ?b - node) (closed ?a - node) (live ?a - node) (seen ?l - lamp))
  (:derived (live ?a - node)
    (or (= ?a mains) (exists (?b - node) (and (wired ?b ?a) (closed ?a) (live ?b)))))
  (:action close :parameters (?a - node) :precondition (not (closed ?a)) :effect (closed ?a))
  (:action open :parameters (?a - node) :precondition (closed ?a) :effect (not (closed ?a)))
  (:action look :effect (forall (?l - lamp) (when (live ?l) (seen ?l)))))
"""
TWO_LAMPS = """(define (problem two) (:domain lamps)
  (:objects near far - lamp)
  (:init (wired mains near) (wired near far))
  (:goal (and (seen far) (forall (?l - lamp) (not (live ?l))))))
"""


def read(domain, problem):
    return read_problem(problem, read_domain(domain))


def piles_text(piles, goal, weights=None):
    """Each pile is its blocks' names from the bottom up. A goal is PDDL, or one such pile."""
    blocks = [block for pile in piles for block in pile]
    facts = [f"(loose {pile[0]}) (clear {pile[-1]}) {_on(pile)}" for pile in piles]
    facts += [f"(= (weight {block}) {(weights or {}).get(block, 1)})" for block in blocks]
    return f"""(define (problem some) (:domain piles)
  (:objects {" ".join(blocks)} - block)
  (:init {" ".join(facts)} (= (total-cost) 0))
  (:goal {goal if "(" in goal else f"(and {_on(goal)})"})
  (:metric minimize (total-cost)))
"""


def piles(*arguments, **options):
    return read(PILES, piles_text(*arguments, **options))


@st.composite
def heaps(draw, names="abcd"):
    order, heap = draw(st.permutations(names)), [""]
    for name in order:
        heap[-1:] = [heap[-1], name] if heap[-1] and draw(st.booleans()) else [heap[-1] + name]
    return heap


def _on(pile):
    return " ".join(f"(on {pile[n]} {pile[n - 1]})" for n in range(1, len(pile)))


# No plan exists, and to prove that a search must try every way to pile up 16 blocks.
ENDLESS = piles_text("abcdefghijklmnop", "aba")


def descendants(pid):
    """The command of each living process below one, by its id."""
    parents, found = {}, {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            command, _, rest = path.read_text().partition("(")[2].rpartition(") ")
            parents[int(path.parent.name)] = int(rest.split()[1]), command
    while more := {
        child: command
        for child, (parent, command) in parents.items()
        if child not in found and (parent == pid or parent in found)
    }:
        found |= more
    return found


def is_alive(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False
