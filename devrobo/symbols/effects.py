"""Clusters a behaviour's effects into kinds, without being told how many there are."""

import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array

SAME_KIND = 1.0
RARE_SHARE = 0.03


def cluster(effects: Array) -> NDArray[np.int_]:
    """The kind of each row, numbered by first appearance, so that numbers last as rows are added.

    Args:
        effects: Each column in units of the least difference that matters.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(effects) < 2:
        return np.zeros(len(effects), dtype=int)
    # Large effects are compared by their ratio: rolling 20 cm or 30 is all rolling away.
    points = np.arcsinh(effects)
    groups = fcluster(linkage(points, "average"), SAME_KIND, "distance")
    names, sizes = np.unique(groups, return_counts=True)
    kept = names[sizes >= min(RARE_SHARE * len(points), sizes.max())]  # The rest are accidents.
    centres = np.array([points[groups == name].mean(axis=0) for name in kept])
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    _, first, kinds = np.unique(nearest, return_index=True, return_inverse=True)
    return np.asarray(first.argsort().argsort()[kinds])
