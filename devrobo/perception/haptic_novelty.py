"""Tells when a trace lies further from every known state than that state's samples would."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from devrobo.perception.haptic_features import Singles
from devrobo.perception.haptic_traces import Floats, Indices

_FALSE_ALARM_RATE = 0.002
_MIN_LIMIT = 4.0  # In standard deviations; real readings have heavier tails than a Gaussian.
_MIN_SPREAD = 0.01  # Of a channel's range, for samples that happen to agree almost exactly.
_MIN_LOG_SPREAD = 0.25  # Another rate or filter changes the steps by up to a factor of three.
_QUANTILES = 9


def _levels(resampled: Singles) -> Floats:
    """Return (traces, channels, quantiles): the levels felt, whenever they came."""
    length = resampled.shape[2]
    ranks = (np.arange(_QUANTILES) + 0.5) * length / _QUANTILES
    return np.asarray(np.sort(resampled).take(ranks.astype(np.intp), axis=2), dtype=np.float64)


def _activity(resampled: Singles) -> Floats:
    """Return (traces, channels, 2): how far the readings range, and how far they step."""
    steps = np.diff(resampled, prepend=resampled[..., :1])
    return np.stack([resampled.std(axis=2, dtype=np.float64), np.abs(steps).mean(axis=2)], axis=2)


class _Intervals:
    """A prediction interval for each state and row of (traces, rows, values) profiles."""

    def __init__(self, profiles: Floats, codes: Indices, min_spread: Floats | float) -> None:
        sizes = np.bincount(codes)[:, None]
        members = np.eye(len(sizes))[codes].T
        self._means = np.tensordot(members / sizes, profiles, axes=1)
        squares = members @ ((profiles - self._means[codes]) ** 2).mean(axis=2)
        spare = len(codes) - len(sizes)
        # With one sample a state, only the differences between states give a scale.
        pooled = squares.sum(axis=0) / spare if spare else profiles.var(axis=0).mean(axis=1)
        variance = np.maximum(squares / np.maximum(sizes - 1, 1), pooled) + min_spread**2 + 1e-36
        limit = max(_MIN_LIMIT, float(stdtrit(max(spare, 2), 1 - _FALSE_ALARM_RATE / 2)))
        self._bounds = variance * (1 + 1 / sizes) * limit**2

    def outside(self, profiles: Floats) -> NDArray[np.bool_]:
        """Return (states, traces): whether any row of the trace leaves the state's interval."""
        pairs = zip(self._means, self._bounds, strict=True)
        return np.array([(((profiles - m) ** 2).mean(axis=2) > b).any(axis=1) for m, b in pairs])


class NoveltyDetector:
    """Bounds each state's levels on every channel, and its activity over all channels.

    It ignores the classifier's feature weights: what all known states share, such as the contact
    force, tells none of them apart, yet is just what a missing object lacks.
    """

    def __init__(self, resampled: Singles, codes: Indices) -> None:
        levels = _levels(resampled)
        self._levels = _Intervals(levels, codes, _MIN_SPREAD * np.ptp(levels, axis=(0, 2)))
        self._least_activity = _MIN_SPREAD * np.median(_activity(resampled), axis=0) + 1e-18
        self._activity = _Intervals(self._log_activity(resampled), codes, _MIN_LOG_SPREAD)

    def __call__(self, resampled: Singles) -> NDArray[np.bool_]:
        """Mark the traces that lie outside the bounds of every state."""
        outside = self._levels.outside(_levels(resampled))
        outside |= self._activity.outside(self._log_activity(resampled))
        return np.asarray(outside.all(axis=0))

    def _log_activity(self, resampled: Singles) -> Floats:
        """On this scale a still trace is as far from a state as a violent one."""
        logs = np.log(_activity(resampled) + self._least_activity)
        return np.asarray(logs.mean(axis=1)[..., None])
