"""Chooses the interaction whose effect the robot is least sure of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from devrobo.symbols.records import SIZES, Features
from devrobo.symbols.theory import Regularities, Theory

LEAST_DOUBT = 0.05
SINGLES_FIRST = 1.5  # Stacking rules are made of categories, so those are worth more.
PRIOR_COUNT = 0.5

# How far apart two trials may lie, and still say much about each other.
NEAR_IN_SIZE = 0.04
NEAR_IN_SHAPE = 0.4
NEAR_IN_RELATION = {"relation.width": 0.04, "relation.span": 0.02}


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
        Trial(behaviour, name): SINGLES_FIRST * _doubt(theory.behaviours.get(behaviour), features)
        for behaviour in singles
        for name, features in objects.items()
    }
    if pair:
        doubts |= {
            Trial(pair, top, base): _doubt(
                theory.stacking, theory.situation(objects[top], objects[base])
            )
            for top, base in permutations(objects, 2)
        }
    best = max(doubts, key=doubts.__getitem__, default=None)
    return best if best and doubts[best] > LEAST_DOUBT else None


def _doubt(known: Regularities | None, inputs: Features) -> float:
    """The variance of the effect's probabilities, judged by similar trials.

    It is high where little was tried and where outcomes are mixed, and falls with each trial.
    """
    if known is None:
        return 1.0
    names = list(inputs)
    tried = np.array([[each.get(name, 0) for name in names] for each in known.tried])
    distances = (tried - list(inputs.values())) / [_reach(name) for name in names]
    weights = np.exp(-np.square(distances).sum(axis=1) / 2)
    counts = np.bincount(known.outcomes, weights, len(known.effects) + 1)  # One more: the unseen.
    chances = (counts + PRIOR_COUNT / len(counts)) / (counts.sum() + PRIOR_COUNT)
    return float((1 - chances @ chances) / (counts.sum() + 1))


def _reach(name: str) -> float:
    if name.startswith("relation."):
        return NEAR_IN_RELATION.get(name, np.inf)
    return NEAR_IN_SIZE if name in SIZES else NEAR_IN_SHAPE
