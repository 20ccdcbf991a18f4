"""Decision trees as lists of rules, grown only as far as the evidence bears."""

from collections.abc import Mapping, Sequence
from math import erf, log, sqrt

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from devrobo.arrays import Array

PRIOR_COUNT = 0.3  # For each outcome. Under one, since most situations have a single outcome.
DEEPEST = 6


class Test(BaseModel, frozen=True):
    """Whether an input is above a threshold, or is not."""

    input: str
    threshold: float
    above: bool

    def holds(self, inputs: Mapping[str, float]) -> bool:
        """An input that is not given counts as 0."""
        return (inputs.get(self.input, 0) > self.threshold) == self.above

    def chance(self, inputs: Mapping[str, float], error: float) -> float:
        """That it holds in truth, if its input was measured with this standard error."""
        margin = (inputs.get(self.input, 0) - self.threshold) * (1 if self.above else -1)
        return (1 + erf(margin / error / sqrt(2))) / 2


class Rule(BaseModel, frozen=True):
    """A leaf: where all tests hold, each outcome has come so often."""

    tests: list[Test]
    counts: list[int]

    @property
    def chances(self) -> Array:
        """The probability of each outcome."""
        weights = np.array(self.counts) + PRIOR_COUNT
        return np.asarray(weights / weights.sum())

    @property
    def likeliest(self) -> int:
        """The outcome that has come most often."""
        return self.counts.index(max(self.counts))


def fitting(rules: Sequence[Rule], inputs: Mapping[str, float]) -> int:
    """The index of the one rule of a tree whose tests all hold."""
    return next(i for i, rule in enumerate(rules) if all(t.holds(inputs) for t in rule.tests))


def grow(examples: Sequence[Mapping[str, float]], outcomes: NDArray[np.int_]) -> list[Rule]:
    """Split greedily, and keep a split only where it makes the outcomes likelier than it costs."""
    names = list(dict.fromkeys(name for example in examples for name in example))
    inputs = np.array([[example.get(name, 0) for name in names] for example in examples], float)
    return _grow(names, inputs, np.eye(outcomes.max() + 1, dtype=int)[outcomes], [])[1]


def _grow(
    names: list[str], inputs: Array, outcomes: NDArray[np.int_], tests: list[Test]
) -> tuple[float, list[Rule]]:
    counts = outcomes.sum(axis=0)
    leaf = float(_evidence(counts)), [Rule(tests=tests, counts=counts.tolist())]
    if np.count_nonzero(counts) < 2 or len(tests) == DEEPEST:
        return leaf
    order = inputs.argsort(axis=0, kind="stable")
    values, below = np.take_along_axis(inputs, order, axis=0), outcomes[order].cumsum(axis=0)[:-1]
    gaps = np.diff(values, axis=0)
    if not gaps.any():
        return leaf
    # A threshold costs what it takes to name: little in a wide gap, and nothing for a yes or no.
    with np.errstate(divide="ignore", invalid="ignore"):
        costs = np.where(gaps > 0, np.log(np.ptp(values, axis=0) / gaps), np.inf) + log(
            gaps.any(axis=0).sum()
        )
    scores = _evidence(below) + _evidence(counts - below) - costs
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    threshold = float(values[row : row + 2, column].mean())

    # Other splits that explain nearly as much add to the case for splitting at all.
    evidence = float(np.log(np.exp(scores - scores.max()).sum()) - costs[row, column])
    rules = list[Rule]()
    for above in (True, False):
        side = (inputs[:, column] > threshold) == above
        test = Test(input=names[column], threshold=threshold, above=above)
        # A test of the same input in the same direction is now implied.
        kept = [each for each in tests if (each.input, each.above) != (test.input, above)]
        gain, leaves = _grow(names, inputs[side], outcomes[side], [*kept, test])
        evidence, rules = evidence + gain, rules + leaves
    return (evidence, rules) if evidence > leaf[0] else leaf


def _evidence(counts: NDArray[np.int_]) -> Array:
    """The log probability of outcomes with these counts, along the last axis, in one leaf."""
    from scipy.special import gammaln

    whole = PRIOR_COUNT * counts.shape[-1]
    each = gammaln(counts + PRIOR_COUNT) - gammaln(PRIOR_COUNT)
    return np.asarray(each.sum(axis=-1) + gammaln(whole) - gammaln(counts.sum(axis=-1) + whole))
