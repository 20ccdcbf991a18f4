"""Held-out predictions from as few as two samples a state, with copies kept together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from devrobo.errors import BadInputError
from devrobo.perception.haptic_classifier import HapticClassifier
from devrobo.perception.haptic_traces import (
    Floats,
    Indices,
    Labels,
    TraceLike,
    check_traces,
    deal_folds,
    encode_labels,
    find_originals,
    first_copies,
)

_FOLDS = 5
_LEAVE_ONE_OUT_UP_TO = 12  # With so few traces, each one that is withheld costs accuracy.


@dataclass(frozen=True)
class HeldOut:
    """What classifiers said of traces that they had not seen, in the order of the traces."""

    classes: Labels
    predictions: Labels
    probabilities: Floats  # (traces, classes)
    accuracy: float  # Copies of a trial count once.
    duplicates: int  # The extra copies.
    counted: Indices  # The traces that `accuracy` is over.


def held_out_probabilities(traces: Sequence[TraceLike], codes: Indices) -> Floats:
    """Cross-validate independent trials, of which each class has at least two."""
    folds = len(traces) if len(traces) <= _LEAVE_ONE_OUT_UP_TO else _FOLDS
    fold_of = deal_folds(codes, folds)
    probabilities = np.empty((len(traces), codes.max() + 1))
    for fold in range(folds):
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        classifier = HapticClassifier().fit(
            [traces[index] for index in train.tolist()], codes[train]
        )
        probabilities[test] = classifier.predict_proba([traces[index] for index in test.tolist()])
    return probabilities


def cross_validate(traces: Iterable[TraceLike], labels: ArrayLike) -> HeldOut:
    """Predict each trace with a `HapticClassifier` fitted to neither it nor a copy of it.

    Raises:
        BadInputError: If a class has fewer than two distinct traces.
    """
    given = list(traces)
    arrays = check_traces(given)
    classes, codes = encode_labels(labels, len(arrays))
    originals = find_originals(arrays)
    distinct = np.unique(originals)
    counts = np.bincount(codes[distinct], minlength=len(classes))
    if counts.min() < 2:
        raise BadInputError(
            f"Class {str(classes[counts.argmin()])!r} has {counts.min()} distinct trial(s), so "
            "none can be held out. Record at least two of each class, or correct the label."
        )
    probabilities = held_out_probabilities([given[index] for index in distinct], codes[distinct])
    probabilities = probabilities[np.searchsorted(distinct, originals)]
    predicted = probabilities.argmax(axis=1)
    counted = first_copies(originals, codes)
    accuracy = float(np.mean(predicted[counted] == codes[counted]))
    duplicates = len(arrays) - len(distinct)
    return HeldOut(classes, classes[predicted], probabilities, accuracy, duplicates, counted)
