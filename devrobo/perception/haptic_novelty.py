"""Tells when a trace lies further from every known state than that state's samples would."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from devrobo.perception.haptic_features import Singles
from devrobo.perception.haptic_traces import Floats, Indices

_FALSE_ALARM_RATE = 0.002
_MIN_LIMIT = 4.0  # In standard deviations; real readings have heavier tails than a Gaussian.
_MIN_SPREAD = 0.01  # Of a channel's range, for samples that happen to agree almost exactly.
_QUANTILES = 9


def _profile(resampled: Singles) -> Floats:
    """Return (traces, channels, quantiles): the levels felt, whenever they came."""
    length = resampled.shape[2]
    ranks = (np.arange(_QUANTILES) + 0.5) * length / _QUANTILES
    return np.asarray(np.sort(resampled).take(ranks.astype(np.intp), axis=2), dtype=np.float64)


class NoveltyDetector:
    """A prediction interval for each state and channel.

    It ignores the classifier's feature weights: what all known states share, such as the contact
    force, tells none of them apart, yet is just what a missing object lacks.
    """

    def __init__(self, resampled: Singles, codes: Indices) -> None:
        profiles = _profile(resampled)
        sizes = np.bincount(codes)[:, None]
        members = np.eye(len(sizes))[codes].T
        self.means = np.tensordot(members / sizes, profiles, axes=1)
        squares = members @ ((profiles - self.means[codes]) ** 2).mean(axis=2)
        spare = len(codes) - len(sizes)
        # With one sample a state, only the differences between states give a scale.
        pooled = squares.sum(axis=0) / spare if spare else profiles.var(axis=0).mean(axis=1)
        floor = (_MIN_SPREAD * np.ptp(profiles, axis=(0, 2))) ** 2
        variance = np.maximum(squares / np.maximum(sizes - 1, 1), pooled) + floor + 1e-36
        self.variance = variance * (1 + 1 / sizes)
        student = float(stdtrit(max(spare, 2), 1 - _FALSE_ALARM_RATE / 2))
        self.limit = max(_MIN_LIMIT, student)

    def __call__(self, resampled: Singles) -> NDArray[np.bool_]:
        """Mark the traces that, for every state, leave its interval on some channel."""
        profiles = _profile(resampled)
        unknown = np.ones(len(profiles), dtype=bool)
        for mean, variance in zip(self.means, self.variance, strict=True):
            excess = ((profiles - mean) ** 2).mean(axis=2) / variance
            unknown &= excess.max(axis=1) > self.limit**2
        return unknown
