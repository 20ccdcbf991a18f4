"""Finds recordings whose classes could be told apart by sensor drift alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom

from devrobo.perception.haptic_traces import Floats, find_originals
from devrobo.perception.haptic_validation import cross_validate

_SIGNIFICANCE = 0.01


def recorded_in_blocks(labels: ArrayLike) -> bool:
    """Whether the classes came one after another, in at most two blocks each on average."""
    array = np.asarray(labels)
    blocks = 1 + np.count_nonzero(array[1:] != array[:-1])
    return bool(blocks <= min(2 * len(np.unique(array)), len(array) / 2))


def is_confounded(traces: Sequence[Floats], labels: ArrayLike) -> bool:
    """Whether classes came in blocks and show in the first sample, taken before any contact.

    The traces must be in the order in which they were recorded.
    """
    distinct = np.unique(find_originals(traces))
    truth = np.asarray(labels)[distinct]
    if not recorded_in_blocks(truth):
        return False
    held_out = cross_validate([traces[index][:1] for index in distinct], truth)
    hits = np.count_nonzero(held_out.predictions == truth)
    chance = np.unique(truth, return_counts=True)[1].max() / len(truth)
    return bool(binom.sf(hits - 1, len(truth), chance) < _SIGNIFICANCE)
