"""Makes a sampled path fit to run: few corners, and no joint that swings for nothing."""

import time
from collections.abc import Callable, Sequence
from itertools import pairwise, product
from math import ceil

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.moveit.scene import CHECK_STEP

SHORTENING_SECONDS = 4.0
COARSE_CHECKS = 16
ROUNDS = 3
SMALLEST_GAIN = 0.05  # Radians.


def knots(start: Array, end: Array) -> Array:
    """The poses at which a straight leg is checked."""
    return np.linspace(start, end, 1 + ceil(abs(end - start).sum() / CHECK_STEP))


def shorten(path: Array, collides: Callable[[Array], bool], arms: Sequence[slice]) -> Array:
    """A free path between the same ends. When time is up, it is the best so far.

    OMPL only cuts corners in all joints at once, so it leaves even an idle arm flailing.
    """
    deadline = time.monotonic() + SHORTENING_SECONDS

    def is_free(corners: Array) -> bool:
        if time.monotonic() > deadline:
            return False
        poses = np.concatenate([knots(*leg) for leg in pairwise(corners)])
        return not any(map(collides, (*poses[::COARSE_CHECKS], *poses)))

    joints = [slice(joint, joint + 1) for arm in arms for joint in range(arm.start, arm.stop)]
    path = _thin(path, is_free)
    for _ in range(ROUNDS):
        for span, kept in product([*arms, *joints], (0, 0.5)):
            pulled = _pull(path, span, kept)
            if abs(pulled - path).max() > SMALLEST_GAIN * kept and is_free(pulled):
                path = pulled
        path = _thin(path, is_free)
    return path


def _thin(path: Array, is_free: Callable[[Array], bool]) -> Array:
    """Go from each corner to the farthest one in plain view."""
    kept = [0]
    while (here := kept[-1]) < len(path) - 1:
        farther = range(len(path) - 1, here + 1, -1)
        kept.append(next((i for i in farther if is_free(path[[here, i]])), here + 1))
    return path[kept]


def _pull(path: Array, span: slice, kept: float) -> Array:
    """The path with only this share of some joints' departure from their straight way."""
    straight = np.linspace(path[0], path[-1], len(path))
    pulled = path.copy()
    pulled[:, span] = (straight + kept * (path - straight))[:, span]
    return pulled
