"""A scikit-learn classifier of haptic traces that learns from a few samples a state."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from devrobo.perception.haptic_traces import Floats, Labels, check_traces, encode_labels


def _describe(trace: Floats) -> Floats:
    picks = np.linspace(0, len(trace) - 1, 240).round().astype(int)
    smooth = trace[picks].reshape(48, 5, -1).mean(axis=1)
    parts = [part for count in (1, 2, 4) for part in np.split(smooth, count)]
    return np.concatenate([np.quantile(part, [0, 0.5, 1], axis=0).ravel() for part in parts])


class HapticClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Tells perceptual states from traces, each a (samples, channels) array."""

    def fit(self, X: Iterable[ArrayLike], y: ArrayLike) -> Self:
        """Learn the states `y` of the traces `X`."""
        traces = check_traces(X)
        self.classes_, codes = encode_labels(y, len(traces))
        self.n_channels_ = traces[0].shape[1]
        features = np.array([_describe(trace) for trace in traces])
        self.means_ = np.array([features[codes == code].mean(0) for code in np.unique(codes)])
        within = (features - self.means_[codes]).var(axis=0)
        self.variance_ = within + 0.1 * features.var(axis=0) + 1e-12
        return self

    def _distances(self, X: Iterable[ArrayLike]) -> Floats:
        features = np.array([_describe(trace) for trace in check_traces(X, self.n_channels_)])
        return np.asarray(((features[:, None] - self.means_) ** 2 / self.variance_).mean(axis=2))

    def predict_proba(self, X: Iterable[ArrayLike]) -> Floats:
        """Return the probability of each of `classes_`, one row a trace."""
        return np.asarray(softmax(-5 * self._distances(X), axis=1))

    def predict(self, X: Iterable[ArrayLike]) -> Labels:
        """Return the most probable state of each trace."""
        return np.asarray(self.classes_[self._distances(X).argmin(axis=1)])

    def is_unknown(self, X: Iterable[ArrayLike]) -> NDArray[np.bool_]:
        """Mark the traces that are unlike every known state."""
        return np.asarray(self._distances(X).min(axis=1) > 15)
