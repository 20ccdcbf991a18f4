"""Describes each channel of a trace by quantiles, which barely change when an event moves in time.

Quantiles over intervals follow QUANT (Dempster, Schmidt and Webb), and dilated filters follow
MiniRocket (the same authors). Nothing here is learned.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from devrobo.perception.haptic_traces import Floats, Indices

Singles = NDArray[np.float32]

MAX_LENGTH = 1024

_LEVEL_FILTERS = 12  # For each channel.
_SHAPE_FILTERS = 48  # Shared out among the channels.
_SHORTEST_SHAPE = 32  # Samples. Below this, a dilated filter reads mostly padding.
_FILTER_TAPS = 9
_FILTER_QUANTILES = 7
_BATCH_READINGS = 2**14  # Keeps the intermediate arrays in the processor's cache.

# Each filter sets three of its taps against all nine. Shuffled, any first few are a fair choice.
_TRIPLES = np.random.RandomState(0).permutation(list(combinations(range(_FILTER_TAPS), 3)))
_FILTERS = 3 * np.eye(_FILTER_TAPS, dtype=np.float32)[_TRIPLES].sum(axis=1) - 1


class _Detail(NamedTuple):
    quantiles: tuple[int, ...]  # Of the whole trace, its halves, its quarters...
    positions: int  # At which a filter is applied.
    shape_dilations: int  # In each octave.


# Cost grows with the channels, and so does what they tell. Past one wrench, less of each will do.
_FINE, _COARSE = _Detail((9, 5, 3, 3), 128, 2), _Detail((9, 5, 3), 64, 1)
_MOST_FINE_CHANNELS = 6


@lru_cache(maxsize=1024)
def spaced(size: int, count: int) -> Indices:
    """Return `count` evenly spaced indices into `size` items, the first and last included."""
    return np.linspace(0, size - 1, count).round().astype(np.intp)


def common_length(traces: Sequence[Floats]) -> int:
    """Return a length that few traces fall short of, since thinning is safer than stretching."""
    lengths = sorted(len(trace) for trace in traces)
    return min(lengths[len(lengths) // 4], MAX_LENGTH)


def resample(traces: Sequence[Floats], length: int) -> Singles:
    """Return a (traces, channels, length) array.

    Samples are picked, since interpolating would make the noise level depend on a trace's length.
    """
    return np.array([trace[spaced(len(trace), length)].T for trace in traces], dtype=np.float32)


@lru_cache(maxsize=32)
def _intervals(length: int, detail: _Detail) -> list[tuple[Indices, Indices]]:
    """For each level, the samples of its half-overlapping intervals and the ranks to keep."""
    levels = []
    for level, quantiles in enumerate(detail.quantiles):
        width = -(-length // 2**level)
        if level and width < 2:
            break
        starts = spaced(length - width + 1, 2 ** (level + 1) - 1)
        levels.append((starts[:, None] + np.arange(width), spaced(width, min(width, quantiles))))
    return levels


def _octaves(length: int) -> int:
    """How many of the dilations 1, 2, 4... keep a filter within a trace."""
    return max(1, ((length - 1) // (_FILTER_TAPS - 1)).bit_length())


@lru_cache(maxsize=64)
def _taps(length: int, per_octave: int, detail: _Detail) -> Indices:
    """The (dilations, taps, positions) that filters read from the flattened smoothing pyramid."""
    exponents = np.arange(_octaves(length) * per_octave) / per_octave
    dilations, first = np.unique((2**exponents).astype(np.intp), return_index=True)
    offsets = (np.arange(_FILTER_TAPS)[:, None] - _FILTER_TAPS // 2) * dilations[:, None, None]
    positions = spaced(length, min(length, detail.positions))
    levels = first[:, None, None] // per_octave
    return np.asarray(np.clip(positions + offsets, 0, length - 1) + length * levels)


def _pyramid(signals: Singles, levels: int) -> Singles:
    """Stack moving averages over 1, 2, 4... samples of (signals, length)."""
    pyramid = np.repeat(signals[:, None], levels, axis=1)
    for level in range(1, levels):
        finer, lag = pyramid[:, level - 1], 2 ** (level - 1)
        pyramid[:, level, lag:] = (finer[:, lag:] + finer[:, :-lag]) / 2
        pyramid[:, level, :lag] = finer[:, :lag]
    return pyramid


def _responses(pyramid: Singles, filters: int, per_octave: int, detail: _Detail) -> Singles:
    """A filter reads data averaged over its dilation, so that a slow event stands out of noise."""
    taps = _taps(pyramid.shape[2], per_octave, detail)
    responses = _FILTERS[:filters] @ pyramid.reshape(len(pyramid), -1).take(taps, axis=1)
    responses.sort()
    return np.asarray(responses.take(spaced(taps.shape[2], _FILTER_QUANTILES), axis=-1))


def _levels(pyramid: Singles, detail: _Detail) -> Singles:
    count, octaves, length = pyramid.shape
    signals = pyramid[:, 0]
    parts = [_responses(pyramid, _LEVEL_FILTERS, 1, detail)]
    # The readings, their average over about 1/32 of the trace, their steps and their spectrum.
    views = np.zeros((count, 4, length), dtype=np.float32)
    views[:, 0] = signals
    views[:, 1] = pyramid[:, min(max(octaves - 3, 1), octaves - 1)]
    views[:, 2, 1:] = signals[:, 1:] - signals[:, :-1]
    views[:, 3] = np.abs(np.fft.rfft(signals)).take(spaced(length // 2 + 1, length), axis=1)
    for samples, ranks in _intervals(length, detail):
        intervals = views.take(samples, axis=-1)
        intervals.sort()
        quantiles = intervals.take(ranks, axis=-1)
        # Levels tell how hard the contact is, and the gaps between them how rough.
        parts += [quantiles, quantiles[..., 1:] - quantiles[..., :-1]]
    return np.concatenate([part.reshape(count, -1) for part in parts], axis=1)


def describe(resampled: Singles) -> list[Singles]:
    """Turn (traces, channels, length) readings into views of (traces, channels, features).

    The first view holds levels, of which a few tell much. Traces that are long enough have a
    second, of shapes, where many features each tell a little.
    """
    count, channels, length = resampled.shape
    signals = resampled.reshape(-1, length)
    detail = _FINE if channels <= _MOST_FINE_CHANNELS else _COARSE
    filters = max(_SHAPE_FILTERS // channels, 4)
    step = _BATCH_READINGS // length
    levels, shapes = [], []
    for start in range(0, len(signals), step):
        pyramid = _pyramid(signals[start : start + step], _octaves(length))
        levels.append(_levels(pyramid, detail))
        if length >= _SHORTEST_SHAPE:
            shapes.append(_responses(pyramid, filters, detail.shape_dilations, detail))
    return [np.concatenate(view).reshape(count, channels, -1) for view in (levels, shapes) if view]
