"""Two ridge regressions of class membership, one for each view of a trace.

Features are (traces, channels, features) arrays, and every class must have a sample.
"""

import numpy as np

from devrobo.perception.haptic_features import Singles
from devrobo.perception.haptic_traces import Floats, Indices

# A prediction reads the kept features of every sample, so more samples keep fewer.
_KEPT_VALUES = 200_000
_FEWEST_KEPT = 384
_KEPT_A_SAMPLE = 100  # Few samples rate features poorly, and only the clearest are to be believed.
_KERNEL_DECAY = 0.7
_KERNEL_RIDGE = 0.02
_LINEAR_RIDGE = 0.05
_UNEXPLAINED_FLOOR = 0.2  # A few samples can agree by luck, so no feature counts as exact.


def _rate_features(features: Singles, members: Floats) -> tuple[Singles, Singles]:
    """Return how well each feature separates the classes, and its standard deviation."""
    count = len(features)
    sizes = members.sum(axis=0)
    centred = features - features.mean(axis=0)
    total = np.einsum("ij,ij->j", centred, centred)
    varies = total > 1e-6
    total[~varies] = 1
    between = (((members / np.sqrt(sizes)).T.astype(np.float32) @ centred) ** 2).sum(axis=0)
    spare = count - len(sizes)
    # Adjusted for the number of classes, so that noise explains nothing on average.
    unexplained = (1 - between / total) * ((count - 1) / spare) if spare else 0.5
    explained = np.clip(1 - unexplained, 1e-6, 1)
    return varies * explained / (1 - explained + _UNEXPLAINED_FLOOR), np.sqrt(total / count)


def _solve(kernel: Floats, ridge: float, codes: Indices) -> Floats:
    """The constant that is added to the kernel stands for an intercept."""
    members = np.eye(codes.max() + 1)[codes]
    regularised = kernel + 1 + ridge * np.eye(len(codes))
    return np.asarray(np.linalg.solve(regularised, members - 1 / members.shape[1]))


class KernelScorer:
    """A Laplacian kernel on the features that separate the classes best."""

    def __init__(self, features: Singles, codes: Indices) -> None:
        count = len(features)
        members = np.eye(codes.max() + 1)[codes]
        relevance, deviation = _rate_features(features.reshape(count, -1), members)
        # One feature of a noisy channel may separate a few samples by luck; most of them cannot.
        by_channel = relevance.reshape(features.shape[1:])
        relevance = (by_channel * by_channel.mean(axis=1, keepdims=True)).ravel()
        keep = max(min(_KEPT_VALUES // count, _KEPT_A_SAMPLE * count), _FEWEST_KEPT)
        self._kept = np.flatnonzero(relevance >= np.sort(relevance)[-keep:][0])
        shares = relevance[self._kept]
        self._weights = _KERNEL_DECAY * shares / (shares.sum() or 1) / deviation[self._kept]
        self._ones = np.ones_like(self._weights)
        self._samples = self._project(features)
        self._sums = self._samples @ self._ones
        kernel = np.eye(count)
        # Diagonal by diagonal, both operands are contiguous, which is the fastest way through.
        for lag in range(1, count):
            later, earlier = np.arange(lag, count), np.arange(count - lag)
            sums = self._sums[lag:] + self._sums[:-lag]
            alike = self._similarity(self._samples[lag:], self._samples[:-lag], sums)
            kernel[later, earlier] = kernel[earlier, later] = alike
        self._coefficients = _solve(kernel, _KERNEL_RIDGE, codes)

    def __call__(self, features: Singles) -> Floats:
        """Return (traces, classes) scores: the higher, the likelier."""
        rows = self._project(features)
        kernel = [self._similarity(self._samples, r, self._sums + r @ self._ones) for r in rows]
        return np.asarray((np.array(kernel, dtype=np.float64) + 1) @ self._coefficients)

    def _project(self, features: Singles) -> Singles:
        flat = features.reshape(len(features), -1)
        return np.asarray(flat.take(self._kept, axis=1) * self._weights)

    def _similarity(self, a: Singles, b: Singles, sums: Singles) -> Singles:
        """exp(−Σ|a − b|), given Σ(a + b). As 2 max(a, b) − a − b it takes one pass less."""
        return np.asarray(np.exp(sums - 2 * (np.maximum(a, b) @ self._ones)))


class LinearScorer:
    """A linear model on all features alike, which adds up evidence too weak to be selected."""

    def __init__(self, features: Singles, codes: Indices) -> None:
        flat = features.reshape(len(features), -1)
        self._mean = flat.mean(axis=0)
        centred = flat - self._mean
        gram = (centred @ centred.T).astype(np.float64)
        scale = gram.diagonal().mean() + 1e-6
        coefficients = _solve(gram / scale, _LINEAR_RIDGE, codes)
        self._weights = centred.T @ (coefficients / scale).astype(np.float32)
        self._intercept = coefficients.sum(axis=0)

    def __call__(self, features: Singles) -> Floats:
        """Return (traces, classes) scores: the higher, the likelier."""
        centred = features.reshape(len(features), -1) - self._mean
        return np.asarray(centred @ self._weights + self._intercept)


class Scorers:
    """The kernel for the levels and, if the traces have that view, the linear model for shapes."""

    def __init__(self, views: list[Singles], codes: Indices) -> None:
        self._scorers: list[KernelScorer | LinearScorer] = [KernelScorer(views[0], codes)]
        self._scorers += [LinearScorer(view, codes) for view in views[1:]]

    def __call__(self, views: list[Singles]) -> Floats:
        """Return (traces, classes, views) scores."""
        pairs = zip(self._scorers, views, strict=True)
        return np.stack([scorer(view) for scorer, view in pairs], axis=2)
