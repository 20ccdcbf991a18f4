"""Finds recordings whose classes could be told apart by sensor drift alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom

from devrobo.perception.haptic_traces import Floats, TraceLike, check_traces, find_originals
from devrobo.perception.haptic_validation import held_out_probabilities

ADVICE = (
    "Confounded: the classes were recorded in blocks, and can be told apart before contact, so "
    "a score may measure sensor drift. Record again in rounds of one trial a class, shuffle each "
    "round, and tare the sensor before each trial."
)

_SIGNIFICANCE = 0.01
_LONGEST_APPROACH = 0.1  # Of a trace.


def recorded_in_blocks(labels: ArrayLike) -> bool:
    """Whether the classes came one after another, in at most two blocks each on average."""
    array = np.asarray(labels)
    blocks = 1 + np.count_nonzero(array[1:] != array[:-1])
    return bool(blocks <= min(2 * len(np.unique(array)), len(array) / 2))


def _approach_length(trace: Floats) -> int:
    """Return how many samples are taken for the approach.

    Contact is where the readings first move half as far from their start as they ever do. It
    builds up, so only half of the time until then is trusted.
    """
    departure = np.linalg.norm(trace - trace[0], axis=1)
    contact = int(np.argmax(departure >= departure.max() / 2))
    return max(1, min(contact // 2, int(_LONGEST_APPROACH * len(trace))))


def is_confounded(recorded: Sequence[TraceLike], labels: ArrayLike) -> bool:
    """Whether the classes came in blocks and can be told apart before contact.

    The traces must be in the order in which they were recorded.
    """
    traces = check_traces(recorded)
    distinct = np.unique(find_originals(traces))
    truth = np.asarray(labels)[distinct]
    classes, codes, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    if len(classes) < 2 or sizes.min() < 2 or not recorded_in_blocks(truth):
        return False
    # One count for all, since the length of an opening must not give its class away.
    count = int(np.median([_approach_length(traces[index]) for index in distinct]))
    openings = [traces[index][:count] for index in distinct]
    # Tared or coarse sensors give equal openings in different trials. Those are not copies.
    predictions = classes[held_out_probabilities(openings, codes).argmax(axis=1)]
    hits = np.count_nonzero(predictions == truth)
    chance = sum(np.mean(truth == name) * np.mean(predictions == name) for name in classes)
    return bool(binom.sf(hits - 1, len(truth), chance) < _SIGNIFICANCE)
