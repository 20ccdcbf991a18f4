"""The stages that successful runs go through, and what each stage feels like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array

Path = NDArray[np.intp]
"""The stage of each frame of a run."""

ROUNDS = 3
LEAST_SPREAD = 0.1  # Of a channel's scale.
ADVANCE_COSTS = np.array([2.0, 0, 2, 4, 6, 8, 10, 12, 14])  # By how many stages a frame moves on.
MOST_COST = 16  # Of one channel, so that a single odd reading cannot bend an alignment.
WORST_CHANNELS = 3


@dataclass(frozen=True)
class Stages:
    """A Gaussian for each stage: a row of means and a row of standard deviations."""

    means: Array
    spreads: Array

    @classmethod
    def of(cls, aligned: Array) -> "Stages":
        """From frames by run, stage and channel."""
        runs = len(aligned)
        means = aligned.mean(axis=0)
        variances = aligned.var(axis=0, ddof=1) * (1 + 1 / runs)
        padded = np.pad(variances, [(1, 1), (0, 0)], "edge")
        variances = (padded[:-2] + 2 * variances + padded[2:]) / 4
        # A frame may fall anywhere between two stages.
        between = np.square(np.gradient(means, axis=0)) / 12
        return cls(means, np.sqrt(variances + between + LEAST_SPREAD**2))

    def squared_errors(self, frames: Array) -> Array:
        """By frame, stage and channel, in variances."""
        return np.square((frames[:, None] - self.means) / self.spreads)

    def deviations(self, frames: Array) -> Array:
        """By frame and stage, how many standard deviations the worst few channels are off."""
        worst = np.sort(self.squared_errors(frames), axis=2)[:, :, -WORST_CHANNELS:]
        return np.asarray(np.sqrt(worst.mean(axis=2)))


def align(runs: Sequence[Array]) -> tuple[list[Path], Array]:
    """Warp runs onto the stages of one of usual length.

    Returns:
        Each run's path, and its frame at each stage, by run, stage and channel.
    """
    usual = sorted(runs, key=len)[len(runs) // 2]
    stages = Stages(usual, np.full_like(usual, 0.5))
    for _ in range(ROUNDS):
        paths = [_warp(run, stages) for run in runs]
        aligned = np.array([_by_stage(*each, len(usual)) for each in zip(runs, paths, strict=True)])
        stages = Stages.of(aligned)
    return paths, aligned


def _warp(run: Array, stages: Stages) -> Path:
    """The cheapest way from the first stage to the last that never goes back (Viterbi)."""
    costs = np.minimum(stages.squared_errors(run), MOST_COST).sum(axis=2)
    costs += 2 * np.log(stages.spreads).sum(axis=1)
    count = len(stages.means)
    sources = np.arange(count) - np.arange(len(ADVANCE_COSTS))[:, None]
    penalties = np.where(sources < 0, np.inf, ADVANCE_COSTS[:, None])
    totals = np.where(np.arange(count), np.inf, 0)
    advances = []
    for cost in costs[1:]:
        options = totals[sources.clip(0)] + penalties
        advances.append(options.argmin(axis=0))
        totals = options.min(axis=0) + cost
    path = [count - 1]
    for advance in reversed(advances):
        path.append(path[-1] - advance[path[-1]])
    return np.array(path[::-1])


def _by_stage(run: Array, path: Path, count: int) -> Array:
    """A run's last frame in each stage; for a stage that it skipped, its nearest."""
    apart = np.abs(path[::-1] - np.arange(count)[:, None])
    return np.asarray(run[::-1][apart.argmin(axis=1)])
