"""What an action's duration says of the state: a guarded move ends when it meets something."""

from collections.abc import Sequence

import numpy as np
from scipy.special import fdtrc

from devrobo.perception.haptic_traces import Floats, Indices, TraceLike
from devrobo.robot.trace import Trace

_SIGNIFICANCE = 0.01
_MIN_SPREAD = 0.1  # Of a duration. A robot repeats itself more exactly than the world does.


def log_durations(traces: Sequence[TraceLike]) -> Floats:
    """NaN for a bare array, whose length may only reflect its rate."""
    spans = np.array([np.ptp(t.times) if isinstance(t, Trace) else 0 for t in traces], dtype=float)
    return np.asarray(np.log(spans, out=np.full(len(spans), np.nan), where=spans > 0))


class DurationModel:
    """A heavy-tailed distribution for each state, silent unless the states clearly differ."""

    def __init__(self, logs: Floats, codes: Indices) -> None:
        sizes = np.bincount(codes)
        spare = len(codes) - len(sizes)
        self._means = np.bincount(codes, logs) / sizes
        self._variance = ((logs - self._means[codes]) ** 2).sum() / max(spare, 1) + _MIN_SPREAD**2
        between = sizes @ (self._means - logs.mean()) ** 2 / (len(sizes) - 1)
        self._tells = fdtrc(len(sizes) - 1, spare, between / self._variance) < _SIGNIFICANCE

    def __call__(self, logs: Floats) -> Floats:
        """Return (traces, states) log-likelihoods, which are zero where nothing can be said."""
        cauchy = -np.log1p((logs[:, None] - self._means) ** 2 / self._variance)
        return np.asarray(np.where(self._tells & np.isfinite(cauchy), cauchy, 0))
