"""Scores classes by kernel ridge regression on the features that separate them best."""

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from devrobo.perception.haptic_features import Singles
from devrobo.perception.haptic_traces import Floats, Indices

_KEPT_FEATURES = 1024
_RIDGE = 0.03
_UNEXPLAINED_FLOOR = 0.2  # A few samples can agree by luck, so no feature counts as exact.


class Squasher:
    """Puts features on one scale, logarithmic far out, so that collisions do not drown touches."""

    def __init__(self, features: Singles) -> None:
        ordered = np.sort(features, axis=0)
        count = len(features)
        self.centre = (ordered[count // 2] + ordered[(count - 1) // 2]) / 2
        quartile_range = ordered[count - 1 - count // 4] - ordered[count // 4]
        # The second term gives a scale to features that most traces share exactly.
        scale = quartile_range / 4 + np.abs(features - self.centre).mean(axis=0) / 40
        self.gain = np.divide(1, scale, out=np.zeros_like(scale), where=scale > 1e-18)

    def __call__(self, features: Singles) -> Singles:
        """Return `features` centred, scaled and squashed."""
        return np.asarray(np.arcsinh((features - self.centre) * self.gain))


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


class KernelScorer:
    """Regresses class membership with a Laplacian kernel.

    Features are (traces, channels, features) arrays, and every class must have a sample.
    """

    def __init__(self, features: Singles, codes: Indices) -> None:
        members = np.eye(codes.max() + 1)[codes]
        relevance, deviation = _rate_features(features.reshape(len(features), -1), members)
        # One feature of a noisy channel may separate a few samples by luck; most of them cannot.
        by_channel = relevance.reshape(features.shape[1:])
        relevance = (by_channel * by_channel.mean(axis=1, keepdims=True)).ravel()
        cut = np.sort(relevance)[-_KEPT_FEATURES:][0]
        self.kept = np.flatnonzero(relevance >= cut)
        shares = relevance[self.kept].astype(np.float64)
        self.weights = shares / (shares.sum() or 1.0) / deviation[self.kept]
        self.samples = self._project(features)
        kernel = squareform(np.exp(-pdist(self.samples, "cityblock")), checks=False)
        np.fill_diagonal(kernel, 1 + _RIDGE)
        # The constant that is added to the kernel stands for an intercept.
        self.coefficients = np.linalg.solve(kernel + 1, members - 1 / members.shape[1])

    def _project(self, features: Singles) -> Floats:
        flat = features.reshape(len(features), -1)
        return np.asarray(flat.take(self.kept, axis=1) * self.weights)

    def __call__(self, features: Singles) -> Floats:
        """Return (traces, classes) scores: the higher, the likelier."""
        distances = cdist(self._project(features), self.samples, "cityblock")
        return np.asarray((np.exp(-distances) + 1) @ self.coefficients)
