"""A scikit-learn classifier of haptic traces that learns from a few samples a state."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from devrobo.perception.haptic_calibration import fit_sharpness
from devrobo.perception.haptic_features import Singles, common_length, describe, resample
from devrobo.perception.haptic_kernel import KernelScorer, Squasher
from devrobo.perception.haptic_novelty import NoveltyDetector
from devrobo.perception.haptic_traces import (
    Floats,
    Labels,
    check_traces,
    encode_labels,
    find_originals,
    first_copies,
)


class HapticClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Tells perceptual states from traces, given as a list or a 3-D array.

    A trace is a (samples, channels) array that spans one sensing action. Lengths and rates may
    differ, and channels may have any units. There is nothing to tune, and the same data always
    give the same model.

    Attributes:
        classes_: The states, in the order of the columns of `predict_proba`.
        n_channels_: The number of channels that every trace must have.
        length_: The number of samples to which every trace is brought.
    """

    def fit(self, X: Iterable[ArrayLike], y: ArrayLike) -> Self:
        """Learn the states `y` of the traces `X`.

        Raises:
            BadInputError: If there is one state only, or a trace is empty or not finite.
        """
        traces = check_traces(X)
        self.classes_, codes = encode_labels(y, len(traces))
        # Copies would pass for perfect repeatability, and so for certainty.
        distinct = first_copies(find_originals(traces), codes)
        traces, codes = [traces[index] for index in distinct], codes[distinct]
        self.n_channels_ = traces[0].shape[1]
        self.length_ = common_length(traces)
        resampled = resample(traces, self.length_)
        features = describe(resampled)
        self._squash = Squasher(features)
        features = self._squash(features)
        self._scorer = KernelScorer(features, codes)
        self._sharpness = fit_sharpness(features, codes)
        self._novelty = NoveltyDetector(resampled, codes)
        return self

    def predict(self, X: Iterable[ArrayLike]) -> Labels:
        """Return the most probable state of each trace, even of an unknown one."""
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Iterable[ArrayLike]) -> Floats:
        """Return the probability of each of `classes_`, given that the trace shows one of them."""
        return np.asarray(softmax(self._scores(X) * self._sharpness, axis=1))

    def is_unknown(self, X: Iterable[ArrayLike]) -> NDArray[np.bool_]:
        """Mark the traces that are unlike every known state, as when there is no object."""
        resampled = self._resample(X)
        return self._novelty(resampled)

    def _resample(self, traces: Iterable[ArrayLike]) -> Singles:
        if not hasattr(self, "_novelty"):
            raise NotFittedError("This HapticClassifier has learned nothing yet. Call fit first.")
        return resample(check_traces(traces, self.n_channels_), self.length_)

    def _scores(self, traces: Iterable[ArrayLike]) -> Floats:
        features = describe(self._resample(traces))
        return self._scorer(self._squash(features))
