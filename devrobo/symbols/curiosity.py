"""Chooses the interaction whose effect the robot is least sure of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from devrobo.symbols.records import SIZES, Features
from devrobo.symbols.theory import Regularities, Theory

LEAST_DOUBT = 0.045
SINGLES_FIRST = 1.5  # Stacking rules are made of categories, so those are worth more.
PRIOR_COUNT = 0.5
SAME_BASE = 0.25  # What any trial on the same category of base, under the same rule, counts for.

# How far apart two trials may lie, and still say much about each other.
NEAR_IN_SIZE = 0.08
NEAR_IN_SHAPE = 0.4
NEAR_IN_RELATION = {"relation.width": 0.04, "relation.span": 0.012}


@dataclass(frozen=True)
class Trial:
    """A behaviour on an object; for stacking, with the base to put it on."""

    behaviour: str
    object: str
    base: str | None = None


def choose(
    theory: Theory, objects: Mapping[str, Features], singles: Sequence[str], pair: str | None
) -> Trial | None:
    """The trial on these objects that teaches most, or None if new objects would teach more."""
    doubts = {
        Trial(behaviour, name): _doubt(theory.behaviours.get(behaviour), features)
        for behaviour in singles
        for name, features in objects.items()
    }
    for top, base in permutations(objects, 2) if pair else ():
        situation = theory.situation(objects[top], objects[base])
        doubts[Trial(str(pair), top, base)] = _doubt(theory.stacking, situation)
    worthy = [trial for trial, doubt in doubts.items() if doubt > LEAST_DOUBT]
    return max(worthy, key=lambda t: doubts[t] * (1 if t.base else SINGLES_FIRST), default=None)


def _doubt(known: Regularities | None, inputs: Features) -> float:
    """The variance of the effect's probabilities, judged by similar trials.

    It is high where little was tried and where outcomes are mixed, and falls with each trial.
    """
    if known is None:
        return 1.0
    rule = known.rule(inputs)
    names = list(dict.fromkeys([*inputs, *(test.input for test in rule.tests)]))
    here = np.array([inputs.get(name, 0) for name in names])
    tried = np.array([[each.get(name, 0) for name in names] for each in known.tried])
    weights = np.exp(-np.square((tried - here) / [_reach(name) for name in names]).sum(axis=1) / 2)
    passes = {t: (tried[:, names.index(t.input)] > t.threshold) == t.above for t in rule.tests}
    if base := [index for index, name in enumerate(names) if name.startswith("base.")]:
        alike = np.all([*passes.values(), (tried == here)[:, base].all(axis=1)], axis=0)
        weights = np.maximum(weights, SAME_BASE * alike)
    counts = np.bincount(known.outcomes, weights, len(known.effects) + 1)  # One more: the unseen.
    chances = (counts + PRIOR_COUNT / len(counts)) / (counts.sum() + PRIOR_COUNT)
    doubt = float((1 - chances @ chances) / (counts.sum() + 1))

    # Between the nearest trials on the two sides of a threshold, the effect is anyone's guess.
    for test in rule.tests:
        column = names.index(test.input)
        rivals = np.all([weights >= 0, *(ok for t, ok in passes.items() if t != test)], axis=0)
        values = tried[rivals, column]
        low = values[values <= test.threshold].max(initial=-np.inf)
        high = values[values > test.threshold].min(initial=np.inf)
        if low < here[column] < high:
            doubt = max(doubt, min(1, (high - low) / _reach(test.input, NEAR_IN_SIZE)) / 2)
    return doubt


def _reach(name: str, other_relation: float = np.inf) -> float:
    """Relations beyond `NEAR_IN_RELATION` do not set trials apart, unless a rule tests them."""
    if name.startswith("relation."):
        return NEAR_IN_RELATION.get(name, other_relation)
    return NEAR_IN_SIZE if name in SIZES else NEAR_IN_SHAPE
