"""A scikit-learn classifier of haptic traces that learns from a few samples a state."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from devrobo.perception.haptic_calibration import fit_gains
from devrobo.perception.haptic_duration import DurationModel, log_durations
from devrobo.perception.haptic_features import Singles, common_length, describe, resample, spaced
from devrobo.perception.haptic_novelty import NoveltyDetector
from devrobo.perception.haptic_scaling import Squasher
from devrobo.perception.haptic_scorers import Scorers
from devrobo.perception.haptic_traces import (
    Floats,
    Indices,
    Labels,
    TraceLike,
    check_traces,
    encode_labels,
    find_originals,
    first_copies,
)

_COARSER = 0.7  # A trace may be stretched from this share of a model's length.
_NEARLY = 0.9  # And from this share of a coarser model's.
_SHORT = 32  # Samples. Up to here each one matters, and a fit costs little.


class _Model:
    """All that is learned from (traces, channels, length) readings of one length."""

    def __init__(self, resampled: Singles, codes: Indices) -> None:
        views = describe(resampled)
        self._squashers = [Squasher(view) for view in views]
        views = self._squash(views)
        self._scorers = Scorers(views, codes)
        self._gains = fit_gains(views, codes)
        self._novelty = NoveltyDetector(resampled, codes)

    def logits(self, resampled: Singles) -> Floats:
        return self._scorers(self._squash(describe(resampled))) @ self._gains

    def is_unknown(self, resampled: Singles) -> NDArray[np.bool_]:
        return self._novelty(resampled)

    def _squash(self, views: list[Singles]) -> list[Singles]:
        return [squash(view) for squash, view in zip(self._squashers, views, strict=True)]


class HapticClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Tells perceptual states from traces, given as a list or a 3-D array.

    A trace spans one sensing action. It is an evenly spaced (samples, channels) array, or a
    `Trace` with its times, whose duration then counts too. Lengths and rates may differ, and
    channels may have any units. There is nothing to tune, and the same data give the same model.

    Attributes:
        classes_: The states, in the order of the columns of `predict_proba`.
        samples_: The distinct traces, as (traces, channels, length). The model follows from these,
            their `log_durations_` and `codes_`, the index of each one's state.
    """

    def fit(self, X: Iterable[TraceLike], y: ArrayLike) -> Self:
        """Learn the states `y` of the traces `X`.

        Raises:
            BadInputError: If there is one state only, or a trace is empty or not finite.
        """
        given = list(X)
        traces = check_traces(given)
        classes, codes = encode_labels(y, len(traces))
        # Copies would pass for perfect repeatability, and so for certainty.
        distinct = first_copies(find_originals(traces), codes)
        traces = [traces[index] for index in distinct]
        samples = resample(traces, common_length(traces))
        return self.restore(classes, samples, log_durations(given)[distinct], codes[distinct])

    def restore(self, classes: Labels, samples: Singles, logs: Floats, codes: Indices) -> Self:
        """Become the classifier that had these `classes_`, `samples_` and so on."""
        self.classes_, self.samples_, self.codes_ = classes, samples, codes
        self.log_durations_, self._duration = logs, DurationModel(logs, codes)
        self._models = {samples.shape[2]: _Model(samples, codes)}
        return self

    def predict(self, X: Iterable[TraceLike]) -> Labels:
        """Return the most probable state of each trace, even of an unknown one."""
        best = self._logits(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Iterable[TraceLike]) -> Floats:
        """Return the probability of each of `classes_`, given that the trace shows one of them."""
        return np.asarray(softmax(self._logits(X), axis=1))

    def is_unknown(self, X: Iterable[TraceLike]) -> NDArray[np.bool_]:
        """Mark the traces that are unlike every known state, as when there is no object."""
        return self._ask(_Model.is_unknown, X)

    def _logits(self, X: Iterable[TraceLike]) -> Floats:
        given = list(X)
        return np.asarray(self._ask(_Model.logits, given) + self._duration(log_durations(given)))

    def _ask(
        self, question: Callable[[_Model, Singles], NDArray[Any]], X: Iterable[TraceLike]
    ) -> NDArray[Any]:
        """Stretching would fake a texture, so a coarse trace meets samples thinned to its rate."""
        if not hasattr(self, "_models"):
            raise NotFittedError("This HapticClassifier has learned nothing yet. Call fit first.")
        _, channels, finest = self.samples_.shape
        traces = check_traces(X, channels)
        by_length: dict[int, list[int]] = defaultdict(list)
        for index, trace in enumerate(traces):
            by_length[_length_for(len(trace), finest)].append(index)
        answers: dict[int, Any] = {}
        for length, indices in by_length.items():
            if length not in self._models:
                thinned = self.samples_.take(spaced(finest, length), axis=2)
                self._models[length] = _Model(thinned, self.codes_)
            resampled = resample([traces[index] for index in indices], length)
            answers |= zip(indices, question(self._models[length], resampled), strict=True)
        return np.array([answers[index] for index in range(len(traces))])


def _length_for(samples: int, finest: int) -> int:
    """Lengths come from a short ladder, since each costs a fit when it is first needed."""
    if samples >= _COARSER * finest:
        return finest
    length = finest
    while _NEARLY * length > samples:
        length = int(_COARSER * length)
    return samples if samples <= _SHORT else length
