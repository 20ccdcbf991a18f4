"""Puts features on one scale, so that collisions do not drown touches."""

import numpy as np

from devrobo.perception.haptic_features import Singles, spaced

_KNOTS = 7
_ENOUGH_SAMPLES = 49  # For a centre and a scale.
_BATCH_VALUES = 2**15  # Keeps the intermediate arrays in the processor's cache.
_RANK_DEVIATION = 0.3  # Of ranks that run evenly from 0 to 1.
_NARROWEST_RAMP = 1e-3
_RANKS_COUNT_FROM = (8, 16)  # Samples. Among a handful, ranks would make noise look like gaps.


class Squasher:
    """Adds a feature's rank among the samples to its logarithmic distance from their median.

    The rank spreads out a class whose samples lie close together beside a wild one. The distance
    keeps the gaps between classes, and goes on beyond the samples.
    """

    def __init__(self, features: Singles) -> None:
        count = min(len(features), _ENOUGH_SAMPLES)
        ordered = np.sort(features, axis=0)[spaced(len(features), count)]
        self._centre = (ordered[count // 2] + ordered[(count - 1) // 2]) / 2
        quartile_range = ordered[count - 1 - count // 4] - ordered[count // 4]
        # The second term gives a scale to features that most traces share exactly.
        scale = quartile_range / 4 + np.abs(ordered - self._centre).mean(axis=0) / 40
        self._gain = np.divide(1, scale, out=np.zeros_like(scale), where=scale > 1e-18)
        distances = self._distances(ordered)
        self._unit = 1 / (distances.std(axis=0) + 1e-6)
        knots = distances[spaced(count, min(count, _KNOTS))]
        self._starts, self._slopes = knots[:-1], 1 / (np.diff(knots, axis=0) + _NARROWEST_RAMP)
        trust = float(np.interp(count, _RANKS_COUNT_FROM, (0, 1)))
        self._rank_unit = trust / (len(self._starts) * _RANK_DEVIATION)

    def __call__(self, features: Singles) -> Singles:
        """Return `features` on the common scale."""
        step = max(1, _BATCH_VALUES // self._centre.size)
        starts = range(0, len(features), step)
        return np.concatenate([self._squash(features[start : start + step]) for start in starts])

    def _squash(self, features: Singles) -> Singles:
        distances = self._distances(features)
        ranks, ramp = np.zeros_like(distances), np.empty_like(distances)
        for start, slope in zip(self._starts, self._slopes, strict=True):
            np.subtract(distances, start, out=ramp)
            ramp *= slope
            ranks += ramp.clip(0, 1, out=ramp)
        return np.asarray(distances * self._unit + ranks * self._rank_unit)

    def _distances(self, features: Singles) -> Singles:
        return np.asarray(np.arcsinh((features - self._centre) * self._gain))
