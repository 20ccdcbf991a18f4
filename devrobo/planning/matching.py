"""Finds the objects of a problem that a macro's variables can stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from devrobo.planning.likeness import describe
from devrobo.planning.pddl.model import Fact, Problem, ground
from devrobo.planning.states import Binding

MAX_EFFORT = 20_000  # Facts compared for one problem. After that a search is the better bet.
MATCH_EFFORT = 1000  # What each match is charged, since it will be rehearsed.


def joined_up(facts: Iterable[Fact]) -> Iterator[Fact]:
    """In an order that is quick to match: tests of known objects, then what leads on from them."""
    left, seen = list(dict.fromkeys(facts)), set[str]()
    while left:
        yield from (fact for fact in left if seen.issuperset(fact[1:]))
        if left := [fact for fact in left if not seen.issuperset(fact[1:])]:
            yield (fact := next((each for each in left if seen.intersection(each[1:])), left[0]))
            left.remove(fact)
            seen.update(fact[1:])


class Matcher:
    """A backtracking search, with one allowance of effort for all that it is asked."""

    def __init__(self, problem: Problem) -> None:
        self._objects, self._facts = problem.objects, describe(problem)
        self._by_predicate = defaultdict[tuple[str, int], list[Fact]](list)
        for fact in sorted(self._facts):
            self._by_predicate[fact[0], len(fact)].append(fact)
        self._effort = 0

    def bindings(self, needs: Sequence[Fact]) -> Iterator[Binding]:
        """Each way to meet all the needs, with another object for each variable."""
        waiting: list[tuple[int, Binding]] = [(0, {})]
        while waiting and self._effort < MAX_EFFORT:
            met, binding = waiting.pop()
            if met == len(needs):
                self._effort += MATCH_EFFORT
                yield binding
            else:
                ways = self._meet(ground(needs[met], binding), binding)
                waiting += [(met + 1, way) for way in reversed(ways)]

    def _meet(self, need: Fact, binding: Binding) -> list[Binding]:
        self._effort += 1
        if not any(term.startswith("?") for term in need):
            return [binding] * (need in self._facts)
        ways: list[Binding] = []
        for fact in self._by_predicate[need[0], len(need)]:
            self._effort += 1
            new = {term: own for term, own in zip(need, fact, strict=True) if term.startswith("?")}
            unused = {own for own in new.values() if own in self._objects} - {*binding.values()}
            if ground(need, new) == fact and len(unused) == len(new):
                ways.append({**binding, **new})
        return ways
