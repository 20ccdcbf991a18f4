"""Finds the factor that turns class scores into probabilities that hold on unseen traces."""

import numpy as np
from scipy.special import log_softmax

from devrobo.perception.haptic_features import Singles
from devrobo.perception.haptic_kernel import KernelScorer
from devrobo.perception.haptic_traces import Indices, deal_folds

_FOLDS = 4
_ENOUGH_HELD_OUT = 48  # For one number; further folds would only cost time.
_CANDIDATES = np.geomspace(0.25, 40, 48)
_UNTESTED_SHARPNESS = 4.0


def fit_sharpness(features: Singles, codes: Indices) -> float:
    """Return the inverse softmax temperature that best predicts held-out samples.

    Features are rated anew in each fold. Rated once, those that fit the labels by luck would make
    pure noise look certain.
    """
    fold_of = deal_folds(codes, _FOLDS)
    fold_of[np.bincount(codes)[codes] < 2] = -1  # A class's only sample cannot be spared.
    scores = np.empty((len(codes), codes.max() + 1))
    scored = np.zeros(len(codes), dtype=bool)
    for fold in range(_FOLDS):
        held = fold_of == fold
        if held.any() and scored.sum() < _ENOUGH_HELD_OUT:
            scores[held] = KernelScorer(features[~held], codes[~held])(features[held])
            scored |= held
    if not scored.any():
        return _UNTESTED_SHARPNESS
    # A few right answers do not prove certainty, so half an error is spread over the targets.
    doubt = 0.5 / (scored.sum() + 1)
    class_count = scores.shape[1]
    targets = np.where(np.eye(class_count)[codes[scored]], 1 - doubt, doubt / (class_count - 1))
    log_probabilities = log_softmax(_CANDIDATES[:, None, None] * scores[scored], axis=2)
    return float(_CANDIDATES[(targets * log_probabilities).sum(axis=(1, 2)).argmax()])
