"""The box around an object's points, and the features of its shape."""

from math import pi

import numpy as np

from devrobo.arrays import Array
from devrobo.perception.table import Cloud, Table
from devrobo.robot.sight import SeenObject

SHAPE_FEATURES = "round", "hollow", "curved_along", "curved_across"
QUARTER = 90  # Directions tried in a quarter turn.
ANGLES = np.arange(2 * QUARTER) * pi / (2 * QUARTER)
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]).astype(np.float32)
LEAST_BAND = 0.003
MIDDLE = 0.35  # These are shares of the way from the centre to the box's side.
FLANK = 0.6, 0.85


def measure(points: Cloud, table: Table, spacing: float) -> SeenObject:
    """An object, still without a name, from its points in the table's frame.

    Its features have no unit, and lie near 0 for a box:

    - `round`: 1 if its outline from above is a circle or an ellipse.
    - `hollow`: how far its middle lies below its top, as a share of its height.
    - `curved_along`, `curved_across`: 1 if its top falls away as a ball's does, along its length
      and across its width.
    """
    band = max(LEAST_BAND, 4 * table.noise)
    height = _median(points[2, points[2] > np.percentile(points[2], 98) - band])
    # The lowest points may be the table's, lifted by noise or blurred with the object's foot.
    points = points.compress(points[2] >= min(2 * band, height - band / 2), axis=1)
    heights = points[2]

    middle = points[:2].mean(axis=1)
    spread = DIRECTIONS @ (points[:2] - middle[:, None])
    highs, lows = spread.max(axis=1).astype(float), spread.min(axis=1).astype(float)
    # The outermost points fall short of the edges, by a part of the distance between points.
    widths = highs - lows + spacing / 4
    first = int((widths[:QUARTER] * widths[QUARTER:]).argmin())
    sides = sorted([first, first + QUARTER], key=lambda side: -widths[side])
    axes, extent = DIRECTIONS[sides], widths[sides]
    centre = middle + (highs + lows)[sides] / 2 @ axes

    offsets = axes @ (points[:2] - centre[:, None]) / (extent[:, None] / 2)
    along, across = np.abs(offsets)
    central = (along < MIDDLE) & (across < MIDDLE)
    # A cup's floor may be hidden, and its wall may cross the middle if it has a handle.
    cells = (MIDDLE * extent / (2 * spacing)).clip(1, 5).astype(int)
    counts = np.histogramdd(offsets[:, central].T, cells, [(-MIDDLE, MIDDLE)] * 2)[0]
    core = _median(heights[central]) if (counts > 0).mean() >= 0.5 else 0.0
    hollow = max(0.0, 1 - core / height)

    def curve(outward: Array, sideways: Array) -> float:
        flank = (FLANK[0] < outward) & (outward < FLANK[1]) & (sideways < MIDDLE)
        if hollow > 0.5 or not flank.any():
            return 0.0
        ball = height / 2 * (1 - (1 - np.mean(FLANK) ** 2) ** 0.5)
        return float((core - _median(heights[flank])) / ball)

    values = _roundness(highs - lows, sides), hollow, curve(along, across), curve(across, along)
    features = dict(zip(SHAPE_FEATURES, values, strict=True))
    position = table.origin + np.append(centre, height / 2) @ table.axes
    yaw = float((ANGLES[sides[0]] + pi / 2) % pi - pi / 2)
    return SeenObject("", position, yaw, np.append(extent, height), features)


def _roundness(widths: Array, sides: list[int]) -> float:
    """Where the outline's mean width lies between a rectangle's and an ellipse's of its size."""
    cosines, sines = np.abs(DIRECTIONS.T) * np.maximum(widths[sides, None], LEAST_BAND)
    rectangle, ellipse = (cosines + sines).mean(), np.hypot(cosines, sines).mean()
    return float((rectangle - widths.mean()) / (rectangle - ellipse))


def _median(heights: Cloud) -> float:
    return float(np.partition(heights, len(heights) // 2)[len(heights) // 2])
