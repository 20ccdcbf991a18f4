"""Describes each channel of a trace by quantiles, which barely change when an event moves in time.

Quantiles over intervals follow QUANT (Dempster, Schmidt and Webb), and dilated random filters
follow ROCKET (Dempster, Petitjean and Webb). Nothing here is learned.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from devrobo.perception.haptic_traces import Floats, Indices

Singles = NDArray[np.float32]

MAX_LENGTH = 1024

_QUANTILES_BY_LEVEL = (9, 5, 3, 3)  # Of the whole trace, its halves, quarters and eighths.
_FILTER_COUNT = 12
_FILTER_TAPS = 9
_FILTER_QUANTILES = 7
_FILTER_POSITIONS = 128
_BATCH_READINGS = 2**14  # Keeps the intermediate arrays in the processor's cache.

_FILTERS = np.random.RandomState(0).normal(size=(_FILTER_COUNT, _FILTER_TAPS)).astype(np.float32)
_FILTERS -= _FILTERS.mean(axis=1, keepdims=True)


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
def _intervals(length: int) -> list[tuple[Indices, Indices]]:
    """For each level, the samples of its half-overlapping intervals and the ranks to keep."""
    levels = []
    for level, quantiles in enumerate(_QUANTILES_BY_LEVEL):
        width = -(-length // 2**level)
        if level and width < 2:
            break
        starts = spaced(length - width + 1, 2 ** (level + 1) - 1)
        levels.append((starts[:, None] + np.arange(width), spaced(width, min(width, quantiles))))
    return levels


@lru_cache(maxsize=32)
def _taps(length: int) -> Indices:
    """The (dilations, taps, positions) that filters read from the flattened smoothing pyramid."""
    levels = np.arange(max(1, ((length - 1) // (_FILTER_TAPS - 1)).bit_length()))[:, None, None]
    offsets = (np.arange(_FILTER_TAPS)[:, None] - _FILTER_TAPS // 2) * 2**levels
    positions = spaced(length, min(length, _FILTER_POSITIONS))
    return np.asarray(np.clip(positions + offsets, 0, length - 1) + length * levels)


def _pyramid(signals: Singles, levels: int) -> Singles:
    """Stack moving averages over 1, 2, 4... samples of (signals, length)."""
    pyramid = np.repeat(signals[:, None], levels, axis=1)
    for level in range(1, levels):
        finer, lag = pyramid[:, level - 1], 2 ** (level - 1)
        pyramid[:, level, lag:] = (finer[:, lag:] + finer[:, :-lag]) / 2
        pyramid[:, level, :lag] = finer[:, :lag]
    return pyramid


def _describe_signals(signals: Singles) -> Singles:
    count, length = signals.shape
    taps = _taps(length)
    pyramid = _pyramid(signals, len(taps))
    # A filter reads data averaged over its dilation, so that a slow event stands out of noise.
    responses = _FILTERS @ pyramid.reshape(count, -1).take(taps, axis=1)
    responses.sort()
    parts = [responses.take(spaced(taps.shape[2], _FILTER_QUANTILES), axis=-1)]

    # The readings, their average over about 1/32 of the trace, their steps and their spectrum.
    views = np.zeros((count, 4, length), dtype=np.float32)
    views[:, 0] = signals
    views[:, 1] = pyramid[:, min(max(len(taps) - 3, 1), len(taps) - 1)]
    views[:, 2, 1:] = signals[:, 1:] - signals[:, :-1]
    views[:, 3] = np.abs(np.fft.rfft(signals)).take(spaced(length // 2 + 1, length), axis=1)
    for samples, ranks in _intervals(length):
        intervals = views.take(samples, axis=-1)
        intervals.sort()
        quantiles = intervals.take(ranks, axis=-1)
        # Levels tell how hard the contact is, and the gaps between them how rough.
        parts += [quantiles, quantiles[..., 1:] - quantiles[..., :-1]]
    return np.concatenate([part.reshape(count, -1) for part in parts], axis=1)


def describe(resampled: Singles) -> Singles:
    """Turn (traces, channels, length) readings into (traces, channels, features)."""
    signals = resampled.reshape(-1, resampled.shape[2])
    step = _BATCH_READINGS // signals.shape[1]
    batches = [_describe_signals(signals[at : at + step]) for at in range(0, len(signals), step)]
    return np.concatenate(batches).reshape(*resampled.shape[:2], -1)
