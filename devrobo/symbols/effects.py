"""Clusters a behaviour's effects into kinds, without being told how many there are."""

import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array

SAME_KIND = 1.0
RARE_SHARE = 0.03
CLEAR_GAP = 6.0  # In standard deviations. The two halves of an even spread are 3.5 apart.
LEAST_TO_SPLIT = 5

Rows = NDArray[np.int_]


def cluster(effects: Array) -> Rows:
    """The kind of each row, numbered by first appearance, so that numbers last as rows are added.

    Args:
        effects: Each column in units of the least difference that matters.
    """
    if len(effects) < 2:
        return np.zeros(len(effects), dtype=int)
    # Large effects are compared by their ratio: rolling 20 cm or 30 is all rolling away.
    points = np.arcsinh(effects)
    groups = [
        rows for wide in _groups(points, SAME_KIND, "distance") for rows in _split(effects, wide)
    ]
    least = min(RARE_SHARE * len(points), max(map(len, groups)))  # The rest are accidents.
    centres = np.array([points[rows].mean(axis=0) for rows in groups if len(rows) >= least])
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    _, first, kinds = np.unique(nearest, return_index=True, return_inverse=True)
    return np.asarray(first.argsort().argsort()[kinds])


def _groups(points: Array, limit: float, criterion: str) -> list[Rows]:
    from scipy.cluster.hierarchy import fcluster, linkage  # Slow to import.
    from scipy.spatial.distance import pdist

    labels = fcluster(linkage(pdist(points), "average"), limit, criterion)
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _split(effects: Array, rows: Rows) -> list[Rows]:
    """Effects of like size are still two kinds if they fall into two tight bunches."""
    if len(rows) < 2 * LEAST_TO_SPLIT:
        return [rows]
    halves = [rows[half] for half in _groups(effects[rows], 2, "maxclust")]
    if len(halves) < 2 or min(map(len, halves)) < LEAST_TO_SPLIT:
        return [rows]
    apart = effects[halves[0]].mean(axis=0) - effects[halves[1]].mean(axis=0)
    distance = float(np.linalg.norm(apart))
    spread = max((effects[half] @ apart).std() for half in halves) / distance
    if distance < max(SAME_KIND, CLEAR_GAP * spread):
        return [rows]
    return [part for half in halves for part in _split(effects, half)]
