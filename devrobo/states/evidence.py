"""Whether telling two groups of traces apart predicts anything. Evidence is a log Bayes factor."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import lgamma
from typing import NamedTuple

from devrobo.states.clusters import Group

CONCENTRATION = 0.3  # Of the prior on outcomes. Most actions have one effect in a state.
FEWEST_ARRIVALS = 8
FEWEST_VERDICTS = 2  # Of a skill in a state, since one may be a slip.


class Step(NamedTuple):
    """What came of an action after a trace: a later trace's position, or an attempt's verdict."""

    before: int
    action: str
    after: int | None = None
    success: bool | None = None


def _log_likelihood(outcomes: Sequence[Hashable], kinds: int) -> float:
    """Of outcomes that are all drawn from one unknown distribution."""
    prior = kinds * CONCENTRATION
    seen = sum(
        lgamma(CONCENTRATION + n) - lgamma(CONCENTRATION) for n in Counter(outcomes).values()
    )
    return seen + lgamma(prior) - lgamma(prior + len(outcomes))


def dependence(cases: Iterable[tuple[Hashable, Hashable]]) -> float:
    """The evidence, from (condition, outcome) pairs, that the outcome depends on the condition."""
    by_condition = defaultdict(list)
    for condition, outcome in cases:
        by_condition[condition].append(outcome)
    pooled = [outcome for outcomes in by_condition.values() for outcome in outcomes]
    kinds = max(len(set(pooled)), 2)
    separately = sum(_log_likelihood(outcomes, kinds) for outcomes in by_condition.values())
    return separately - _log_likelihood(pooled, kinds)


class Evidence:
    """The steps, as seen with some groups for states. Those from or to any other trace drop out."""

    def __init__(self, steps: Sequence[Step], states: Sequence[Group]) -> None:
        state_of = {trace: state for state in states for trace in state}
        self._actions = {step.action for step in steps}
        self._skills = {step.action for step in steps if step.after is None}
        self._from: dict[Group, dict[str, list[tuple[int, Hashable]]]] = {s: {} for s in states}
        self._moves: list[tuple[Group, str, Group]] = []
        for before, action, after, success in steps:
            if before in state_of and (after is None or after in state_of):
                outcome = success if after is None else state_of[after]
                self._from[state_of[before]].setdefault(action, []).append((before, outcome))
                if after is not None:
                    self._moves.append((state_of[before], action, state_of[after]))

    @property
    def changes(self) -> int:
        """How often a behaviour has led from one state to another."""
        return sum(before != after for before, _, after in self._moves)

    @property
    def prediction(self) -> float:
        """That the state and the behaviour tell the next state."""
        return dependence(((before, action), after) for before, action, after in self._moves)

    def is_erratic(self, state: Group) -> bool:
        """Whether actions have missed their commonest outcomes there more than once."""
        outcomes = (Counter(end for _, end in tries) for tries in self._from[state].values())
        return sum(counts.total() - max(counts.values()) for counts in outcomes) > 1

    def for_cut(self, state: Group, side: Group) -> float:
        """That some action has another outcome on one side of a state than on the other."""
        return max(
            dependence((trace in side, outcome) for trace, outcome in tries)
            for tries in self._from[state].values()
        )

    def behave_alike(self, first: Group, second: Group) -> bool:
        """Whether each action does the same in both, and which of the two comes up is chance.

        Without the latter, an open drawer would be a closed one: from either, opening opens it.
        """

        def seen(state: Hashable) -> Hashable:
            # With no skill to say what matters, even that a difference lasts is reason to keep it.
            return first if self._skills and state == second else state

        def does_the_same(action: str) -> bool:
            sides = [self._from[state].get(action, []) for state in (first, second)]
            enough = min(map(len, sides)) >= (FEWEST_VERDICTS if action in self._skills else 1)
            cases = ((side, seen(end)) for side, tries in enumerate(sides) for _, end in tries)
            return enough and dependence(cases) < 0

        arrivals = [((seen(s), a), end) for s, a, end in self._moves if end in (first, second)]
        by_chance = len(arrivals) >= FEWEST_ARRIVALS and dependence(arrivals) <= 0
        return by_chance and all(map(does_the_same, self._actions))
