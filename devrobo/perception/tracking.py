"""Gives objects names that last from one image to the next."""

from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import count, product

import numpy as np

from devrobo.arrays import Array
from devrobo.perception.shapes import SHAPE_FEATURES
from devrobo.perception.table import TILE
from devrobo.perception.tabletop import Tabletop
from devrobo.robot.sight import SeenObject

SMALL_MOVE = 0.03
SIZE_SLACK = 0.008
FEATURE_SLACK = 0.6
EDGE_SLACK = 0.004
REMEMBERED = 64  # Objects out of sight. Those lost longest are forgotten first.
PROBES = np.array(list(product(np.linspace(-1, 1, 5), repeat=2))).T


class Match(IntEnum):
    """Why a sighting may be a known object, the best reason first."""

    STAYED = 0  # It looks the same, and is in about the same place.
    MOVED = 1  # It looks the same, and the old place is bare.
    CHANGED = 2  # It is in the same place, but partly hidden, tipped over or built upon.
    MAY_HAVE_MOVED = 3  # It looks the same, and the old place is hidden or taken.


@dataclass
class Track:
    """A known object.

    Attributes:
        looks: Its last sighting as a whole.
        first: The number of the image that first showed it, and `last` that of the latest.
        bare: The share of its place at which the latest image shows the table.
        gone: Whether its place has been seen bare since it was last seen.
    """

    looks: SeenObject
    position: Array
    first: int
    last: int
    bare: float = 0.0
    gone: bool = False


class Tracker:
    """Names objects `object_1`, `object_2` and so on, in the order in which they appear."""

    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._numbers, self._image = count(1), 0

    def name(self, view: Tabletop) -> list[SeenObject]:
        """The objects of the next image, with their names."""
        self._image += 1
        for track in self._tracks:
            track.bare = float(view.surface.is_bare(_probes(track.looks, view)).mean())
            track.gone |= track.bare > 0.5
        named: dict[int, SeenObject] = {}
        covered: list[SeenObject] = []
        for match, _, index, track in sorted(self._candidates(view), key=lambda each: each[:2]):
            if index in named or track.last == self._image:
                continue
            seen = named[index] = replace(view.objects[index], name=track.looks.name)
            is_covered = match == Match.CHANGED and not track.bare and seen.features["hidden"]
            if is_covered and _is_part(index, view, track.looks):
                hidden = {"hidden": seen.features["hidden"]}  # Nothing says that it has moved.
                named[index] = replace(track.looks, features={**track.looks.features, **hidden})
                covered.append(track.looks)
            elif match != Match.CHANGED or track.bare or _is_more(seen, track.looks):
                track.looks = seen
            track.position, track.last, track.gone = named[index].position, self._image, False
        for index, seen in enumerate(view.objects):
            if index not in named and not any(_is_part(index, view, whole) for whole in covered):
                named[index] = replace(seen, name=f"object_{next(self._numbers)}")
                self._tracks.append(Track(named[index], seen.position, self._image, self._image))
        self._tracks.sort(key=lambda track: -track.last)
        del self._tracks[len(named) + REMEMBERED :]
        return [named[index] for index in sorted(named)]

    def _candidates(self, view: Tabletop) -> list[tuple[Match, float, int, Track]]:
        candidates = []
        for index, seen in enumerate(view.objects):
            alike = [track for track in self._tracks if _alike(seen, track.looks)]
            # What was first seen after its like had left is that one, carried here in a hand.
            left = min((track.last for track in alike if track.gone), default=self._image)
            for track in self._tracks:
                distance = float(np.linalg.norm((seen.position - track.position)[:2]))
                if any(track is each for each in alike):
                    match = Match.MOVED if track.gone else Match.MAY_HAVE_MOVED
                    if distance < SMALL_MOVE:
                        match = Match.STAYED
                    if track.first > left:
                        match = max(match, Match.CHANGED)
                elif not track.gone and distance < max(seen.size[0], track.looks.size[0]) / 2:
                    match = Match.CHANGED
                else:
                    continue
                candidates.append((match, distance + self._image - track.last, index, track))
        return candidates


def _alike(one: SeenObject, other: SeenObject) -> bool:
    return bool(np.abs(one.size - other.size).max() < SIZE_SLACK) and all(
        abs(one.features[name] - other.features[name]) < FEATURE_SLACK for name in SHAPE_FEATURES
    )


def _is_more(seen: SeenObject, known: SeenObject) -> bool:
    """Whether this shows more of an object, and not something on top of it."""
    return bool(seen.size[2] < known.size[2] + SIZE_SLACK and seen.size.prod() > known.size.prod())


def _footprint(seen: SeenObject, view: Tabletop) -> tuple[Array, Array]:
    """An object's centre as a column, and its two axes as rows, in the table's frame."""
    cosine, sine = np.cos(seen.yaw), np.sin(seen.yaw)
    centre = view.table.axes[:2] @ (seen.position - view.table.origin)
    return centre[:, None], np.array([[cosine, sine], [-sine, cosine]])


def _probes(seen: SeenObject, view: Tabletop) -> Array:
    """Points well inside an object's outline, where the table cannot show while it is there."""
    centre, axes = _footprint(seen, view)
    inner = np.maximum(seen.size[:2] / 2 * (1 - 0.4 * seen.features["round"]) - 1.5 * TILE, 0)
    return np.asarray(centre + axes.T @ (inner[:, None] * PROBES))


def _is_part(index: int, view: Tabletop, whole: SeenObject) -> bool:
    """Whether a sighting lies within a known object's box, and is as high."""
    centre, axes = _footprint(whole, view)
    reach = np.abs(axes @ (view.points[index][:2] - centre)).max(axis=1)
    rise = view.objects[index].size[2] - whole.size[2]
    return bool((reach < whole.size[:2] / 2 + EDGE_SLACK).all() and abs(rise) < EDGE_SLACK)
