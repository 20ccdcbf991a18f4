"""Held-out predictions from as few as two samples a state, with copies kept together."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from devrobo.errors import BadInputError
from devrobo.perception.haptic_classifier import HapticClassifier
from devrobo.perception.haptic_traces import (
    Floats,
    Indices,
    Labels,
    check_traces,
    encode_labels,
    find_originals,
)


@dataclass(frozen=True)
class HeldOut:
    """What classifiers said of traces that they had not seen, in the order of the traces."""

    classes: Labels
    predictions: Labels
    probabilities: Floats  # (traces, classes)
    accuracy: float  # Copies of a trial count once.
    duplicates: int  # The extra copies.


def _deal_folds(codes: Indices, folds: int) -> Indices:
    # Dealing class after class, like cards, spreads each over as many folds as it can reach.
    shuffled = np.random.default_rng(0).permutation(len(codes))
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
    return np.argsort(by_class) % folds


def cross_validate(traces: Iterable[ArrayLike], labels: ArrayLike, folds: int = 5) -> HeldOut:
    """Predict each trace with a `HapticClassifier` fitted to neither it nor a copy of it.

    Raises:
        BadInputError: If a class has fewer than two distinct traces.
    """
    if folds < 2:
        raise BadInputError(f"Cross-validation needs at least 2 folds, not {folds}.")
    arrays = check_traces(traces)
    classes, codes = encode_labels(labels, len(arrays))
    originals = find_originals(arrays)
    distinct = np.unique(originals)
    counts = np.bincount(codes[distinct], minlength=len(classes))
    if counts.min() < 2:
        raise BadInputError(
            f"Class {str(classes[counts.argmin()])!r} has {counts.min()} distinct trial(s), so "
            "none can be held out. Record at least two of each class, or correct the label."
        )
    fold_of = _deal_folds(codes[distinct], folds)
    probabilities = np.empty((len(arrays), len(classes)))
    for fold in np.unique(fold_of):
        train, test = distinct[fold_of != fold], distinct[fold_of == fold]
        classifier = HapticClassifier().fit([arrays[index] for index in train], codes[train])
        probabilities[test] = classifier.predict_proba([arrays[index] for index in test])
    probabilities = probabilities[originals]
    predicted = probabilities.argmax(axis=1)
    # A copy under another label is a claim of its own, and at most one of the two is right.
    _, counted = np.unique(originals * len(classes) + codes, return_index=True)
    accuracy = float(np.mean(predicted[counted] == codes[counted]))
    duplicates = len(arrays) - len(distinct)
    return HeldOut(classes, classes[predicted], probabilities, accuracy, duplicates)
