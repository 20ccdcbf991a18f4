"""Splits a point cloud into a table and the objects that stand on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from devrobo.arrays import Array
from devrobo.perception.self_filter import HALO, SKIN, SelfFilter
from devrobo.perception.shapes import measure
from devrobo.perception.table import REACH, Cloud, Surface, Table
from devrobo.robot.sight import SeenObject

LOWEST = 0.006
HIGHEST = 0.5
ALOFT = 0.03
NOISE_MARGIN = 4.5  # Standard deviations. Noise then lifts about one point in 300,000.
LEAST_CELL = 0.005
LEAST_AREA = 1.5e-4
FEWEST_POINTS = 8
STRAY_SHARE = 0.02


@dataclass(frozen=True)
class Tabletop:
    """What one cloud shows. Its objects have no names yet, and the largest is first.

    Attributes:
        points: Each object's, in the table's frame.
    """

    table: Table
    surface: Surface
    objects: list[SeenObject]
    points: list[Cloud]


def segment(cloud: Cloud, eye: Array, rig: SelfFilter | None = None) -> Tabletop:
    """Find the table and what stands on it, in the cloud's own frame.

    Args:
        cloud: It may hold NaN and infinities, for what was not measured.
        eye: Where the camera was.
        rig: What to leave out. The cloud must then be in the world frame.
    """
    with np.errstate(invalid="ignore"):
        measured = (np.abs(cloud - eye.astype(np.float32)[:, None]) < REACH).all(axis=0)
    cloud = cloud.compress(measured, axis=1)
    table = Table.fit(cloud, eye, level=rig is not None)
    points = table.within(cloud)
    lowest = max(LOWEST, NOISE_MARGIN * table.noise)
    surface = Surface(points.compress(np.abs(points[2]) < lowest * 2 / 3, axis=1))
    points = points.compress((lowest < points[2]) & (points[2] < HIGHEST), axis=1)
    apart = rig.distances(points, table) if rig else np.full(points.shape[1], HALO, np.float32)
    points, apart = points.compress(apart > SKIN, axis=1), apart[apart > SKIN]

    found = []
    for members in _clusters(points, surface.spacing):
        own = points[:, members]
        middle = own.mean(axis=1, dtype=float)
        is_rig = np.mean(apart[members] >= np.float32(HALO)) < STRAY_SHARE
        if is_rig or not surface.surrounds(middle):
            continue
        seen = measure(own, table, surface.spacing)
        # A stereo camera's speckle, or what a hand holds.
        is_aloft = own[2].min() > ALOFT and surface.shows_around(middle, seen.size[1] / 3)
        if not is_aloft:
            hidden = surface.hidden_share(own, table.eye_height)
            found.append((replace(seen, features={**seen.features, "hidden": hidden}), own))
    found.sort(key=lambda each: -each[0].size.prod())
    return Tabletop(table, surface, [seen for seen, _ in found], [own for _, own in found])


def _clusters(points: Cloud, spacing: float) -> Iterator[NDArray[np.intp]]:
    """The indices of points that hang together when seen from straight above."""
    if not points.size:
        return
    cell = max(LEAST_CELL, 2 * spacing)
    rows, columns = ((points[:2] - points[:2].min(axis=1, keepdims=True)) / cell).astype(np.int32)
    taken = np.zeros((rows.max() + 1, columns.max() + 1), bool)
    taken[rows, columns] = True
    labels = ndimage.label(taken, np.ones((3, 3)))[0][rows, columns]
    fewest = max(FEWEST_POINTS, LEAST_AREA / spacing**2)
    for label in np.flatnonzero(np.bincount(labels) >= fewest):
        yield np.flatnonzero(labels == label)
