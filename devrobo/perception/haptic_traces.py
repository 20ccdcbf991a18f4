"""Checks that traces and their labels are usable, and finds copies among them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from devrobo.errors import BadInputError
from devrobo.robot.trace import Trace

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[Any]
TraceLike = ArrayLike | Trace
"""Evenly spaced (samples, channels) readings, or a `Trace`, whose times may be uneven."""

# Features are held in single precision, and their squares must fit.
MAX_READING = 1e15


def nearest_samples(times: Floats, wanted: Floats) -> Indices:
    """Return the index of the sample nearest to each wanted time. `times` never go back."""
    # Samples that share a tick of a coarse clock are spread out until the next one.
    ticks, first = np.unique(times, return_index=True)
    first[-1] = len(times) - 1
    return np.asarray(np.interp(wanted, ticks, first).round().astype(np.intp))


def _check_timed(trace: Trace, index: int) -> Floats:
    readings = _check_trace(trace.wrenches, index)
    times = np.asarray(trace.times, dtype=np.float64)
    in_order = times.ndim == 1 and np.isfinite(times).all() and (np.diff(times) >= 0).all()
    if not in_order or len(times) != len(readings):
        raise BadInputError(
            f"Trace {index} needs a finite time for each of its {len(readings)} samples, in order."
        )
    if times[0] == times[-1]:
        return readings
    return readings[nearest_samples(times, np.linspace(times[0], times[-1], len(times)))]


def _check_trace(trace: TraceLike, index: int) -> Floats:
    if isinstance(trace, Trace):
        return _check_timed(trace, index)
    try:
        array = np.asarray(trace, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise BadInputError(f"Trace {index} is not an array of numbers: {error}") from error
    if array.ndim not in (1, 2) or array.size == 0:
        raise BadInputError(
            f"Trace {index} has shape {array.shape}. Give a list of (samples, channels) arrays, "
            "each with at least one sample."
        )
    array = array.reshape(len(array), -1)
    if not np.abs(array).max() <= MAX_READING:
        sample, channel = np.argwhere(~(np.abs(array) <= MAX_READING))[0]
        raise BadInputError(
            f"Trace {index} holds {array[sample, channel]} at sample {sample}, channel {channel}. "
            f"Readings must be finite and within ±{MAX_READING:g}."
        )
    return array


def check_traces(traces: Iterable[TraceLike], channels: int | None = None) -> list[Floats]:
    """Return `traces` as finite, evenly spaced (samples, channels) arrays. 1-D is one channel."""
    arrays = [_check_trace(trace, index) for index, trace in enumerate(traces)]
    if not arrays:
        raise BadInputError("No traces were given. Give a list of (samples, channels) arrays.")
    expected = channels or arrays[0].shape[1]
    for index, array in enumerate(arrays):
        if array.shape[1] != expected:
            raise BadInputError(
                f"Trace {index} has {array.shape[1]} channel(s) where {expected} are expected. "
                "Give a list of (samples, channels) arrays, even for a single trace."
            )
    return arrays


def encode_labels(labels: ArrayLike, trace_count: int) -> tuple[Labels, Indices]:
    """Return the sorted classes, and the index of each label among them."""
    array = np.asarray(labels)
    if array.shape != (trace_count,):
        raise BadInputError(
            f"There are {trace_count} traces but labels of shape {array.shape}. "
            "Give one label a trace."
        )
    classes, codes = np.unique(array, return_inverse=True)
    if len(classes) < 2:
        raise BadInputError(
            f"There is only one class, {str(classes[0])!r}. Record trials of at least two."
        )
    return classes, codes


def find_originals(traces: Sequence[Floats]) -> Indices:
    """Return, for each trace, the index of the first trace with the same readings."""
    first_seen: dict[bytes, int] = {}
    # Adding zero turns -0.0 into 0.0, which differ as bytes.
    keys = ((trace + 0.0).tobytes() for trace in traces)
    return np.array([first_seen.setdefault(key, index) for index, key in enumerate(keys)])


def first_copies(originals: Indices, codes: Indices) -> Indices:
    """Return the traces that count: a copy does only if it bears another label."""
    _, firsts = np.unique(originals * (codes.max() + 1) + codes, return_index=True)
    return np.sort(firsts)


def deal_folds(codes: Indices, folds: int) -> Indices:
    """Return a fold for each sample, dealt like cards so that each class is spread evenly."""
    shuffled = np.random.default_rng(0).permutation(len(codes))
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
    return np.argsort(by_class) % folds
