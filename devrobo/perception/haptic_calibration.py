"""Finds the gains that turn class scores into probabilities that hold on unseen traces."""

import numpy as np
from scipy.special import log_softmax, softmax

from devrobo.perception.haptic_features import Singles
from devrobo.perception.haptic_scorers import Scorers
from devrobo.perception.haptic_traces import Floats, Indices, deal_folds

_FOLDS = 4
_ENOUGH_HELD_OUT = 36  # For two numbers; further folds would only cost time.
_SHARPNESSES = np.geomspace(0.25, 40, 32)
_UNTESTED_SHARPNESS = 4.0
_BLENDS = np.linspace([1, 0], [0, 1], 5)
_LOG_PRIOR = -2 * _BLENDS[:, 1]  # Shapes must earn their say: levels are the safer view.


def _held_out_scores(views: list[Singles], codes: Indices) -> tuple[Floats, Indices]:
    """Features are rated anew in each fold, or those that fit by luck would make noise certain."""
    fold_of = deal_folds(codes, _FOLDS)
    fold_of[np.bincount(codes)[codes] < 2] = -1  # A class's only sample cannot be spared.
    scores = np.empty((len(codes), codes.max() + 1, len(views)))
    scored = np.zeros(len(codes), dtype=bool)
    for fold in range(_FOLDS):
        held = fold_of == fold
        if held.any() and scored.sum() < _ENOUGH_HELD_OUT:
            scorers = Scorers([view[~held] for view in views], codes[~held])
            scores[held] = scorers([view[held] for view in views])
            scored |= held
    return scores[scored], codes[scored]


def _log_likelihoods(scores: Floats, codes: Indices) -> Floats:
    """How well each sharpness predicts the classes from (traces, classes) scores."""
    count, classes = scores.shape
    # A few right answers do not prove certainty, so half an error is spread over the targets.
    doubt = 0.5 / (count + 1)
    targets = np.where(np.eye(classes)[codes], 1 - doubt, doubt / (classes - 1))
    log_probabilities = log_softmax(_SHARPNESSES[:, None, None] * scores, axis=2)
    return np.asarray((targets * log_probabilities).sum(axis=(1, 2)))


def fit_gains(views: list[Singles], codes: Indices) -> Floats:
    """Return a factor for each view's scores, so that the softmax of their sum is calibrated."""
    scores, truth = _held_out_scores(views, codes)
    blend = np.full(len(views), 1 / len(views))
    if not len(truth):
        return np.asarray(_UNTESTED_SHARPNESS * blend)
    if len(views) > 1:
        # A few samples cannot pick the best blend, so all count by how well they predict.
        evidence = [_log_likelihoods(scores @ each, truth).max() for each in _BLENDS]
        blend = softmax(_LOG_PRIOR + evidence) @ _BLENDS
    return np.asarray(_SHARPNESSES[_log_likelihoods(scores @ blend, truth).argmax()] * blend)
