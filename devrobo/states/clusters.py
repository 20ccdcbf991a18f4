"""Groups traces by their feel alone, with no count of groups."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import linkage

from devrobo.perception.haptic_likeness import NEARLY_AS_NEAR, RADII, Likeness, Profile
from devrobo.perception.haptic_traces import Floats

# Between two groups' centres, in the sum of their deviations. Halves of an even spread have 1.73.
SEPARATION = 2.3
AXES = 2  # In each channel, the ways in which a group varies most.

Group = frozenset[int]
"""Traces, by their positions."""


def clusters(profiles: Sequence[Profile]) -> list[Group]:
    """Join traces, nearest first, unless they differ by much and there is a gap between them."""
    likeness = Likeness(profiles)

    def points(group: Group) -> Floats:
        return likeness.points[sorted(group)]

    def apart(first: Group, second: Group) -> bool:
        both = points(first), points(second)
        centres = [each.mean(axis=0) for each in both]
        axis = centres[0] - centres[1]
        if np.linalg.norm(axis) <= max(map(likeness.tolerance, centres)):
            return False
        return bool(axis @ axis > SEPARATION * sum((each @ axis).std() for each in both))

    below = [[frozenset([index])] for index in range(len(profiles))]
    tree = linkage(likeness.points, "ward")[:, :2].astype(int) if len(profiles) > 1 else []
    for left, right in tree:
        groups = below[left] + below[right]
        joins = len(groups) == 2 and not apart(*groups)
        below.append([groups[0] | groups[1]] if joins else groups)

    # One odd trace keeps all above it in the tree apart, so what is left is paired afresh.
    centres = {group: points(group).mean(axis=0) for group in below[-1]}

    def distance(pair: tuple[Group, Group]) -> float:
        return float(np.linalg.norm(centres[pair[0]] - centres[pair[1]]))

    pairs = sorted(combinations(centres, 2), key=distance, reverse=True)
    while pairs:
        if not apart(*(pair := pairs.pop())):
            joined = pair[0] | pair[1]
            del centres[pair[0]], centres[pair[1]]
            pairs = [each for each in pairs if set(each).isdisjoint(pair)]
            pairs += [(joined, other) for other in centres]
            centres[joined] = points(joined).mean(axis=0)
            pairs.sort(key=distance, reverse=True)
    return _rehomed(likeness.points, list(centres))


def _rehomed(points: Floats, groups: list[Group]) -> list[Group]:
    """The fringe of a wide group may lie nearest to a tight one, and yet far outside that."""
    homes, distances = np.empty(len(points), dtype=int), np.empty((len(groups), len(points)))
    radii, every = np.empty((len(groups), 1)), range(len(points))
    for index, members in enumerate(map(sorted, groups)):
        distances[index] = np.linalg.norm(points - np.median(points[members], axis=0), axis=1)
        homes[members], radii[index] = index, np.median(distances[index, members]) + 1e-9
    in_reach = distances <= NEARLY_AS_NEAR * distances[homes, every]
    remoteness = np.where(in_reach, distances / radii, np.inf)
    homes = np.where(remoteness[homes, every] > RADII, remoteness.argmin(axis=0), homes)
    return sorted((frozenset(np.flatnonzero(homes == h).tolist()) for h in set(homes)), key=min)


def cuts(profiles: Sequence[Profile], group: Group) -> Iterator[Group]:
    """One side of each way to cut a group in two by its traces, however faint the difference."""
    members = np.array(sorted(group))
    curves = np.array([profiles[index].curves for index in members])
    durations = np.array([profiles[index].log_duration for index in members])
    by_channel = (curves - curves.mean(axis=0)).transpose(1, 0, 2)
    positions, spreads, _ = np.linalg.svd(by_channel, full_matrices=False)
    axes = (positions * spreads[:, None])[:, :, :AXES].transpose(0, 2, 1).reshape(-1, len(members))
    for axis in [*axes, durations - durations.mean()]:
        if np.ptp(axis) > 1e-6:
            order, counts = axis.argsort(), np.arange(1, len(members))
            explained = axis[order].cumsum()[:-1] ** 2 / (counts * counts[::-1])
            yield frozenset(members[order[: explained.argmax() + 1]].tolist())
