"""The table's plane in a point cloud, and where on it the bare table shows."""

from dataclasses import dataclass
from math import cos, radians

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode

Cloud = NDArray[np.float32]
"""Three rows, for x, y and z, with a column for each point."""
Mask = NDArray[np.bool_]

SAMPLE = 1500
GUESSES = 200  # Enough for a table that fills a third of the view.
THICKNESS = 0.006
FEWEST_POINTS = 50
MOST_TILT = radians(20)
NORMAL_MAD = 1.4826
TILE = 0.01
BESIDE = 0.012
REACH = 4.0  # Points further from the camera than this are left out.
LEAST_PATCH = 0.1  # Of the largest. Less is something else that crosses the table's plane.
COMPASS = np.array([[np.cos(a), np.sin(a)] for a in np.arange(32) * np.pi / 16])


@dataclass(frozen=True)
class Table:
    """A plane, with a frame of its own whose z axis is the height above it.

    Attributes:
        origin: The point under the camera, and `eye_height` how far the camera is above it.
        axes: As rows. The first is the nearest to the cloud's x axis; the last points up.
        noise: The standard deviation of the table's points about it.
    """

    origin: Array
    eye_height: float
    axes: Array
    noise: float

    @classmethod
    def fit(cls, cloud: Cloud, eye: Array, level: bool) -> "Table":
        """The plane with the most points, by RANSAC and then least squares.

        Args:
            eye: Where the camera is, which tells the upper side.
            level: Whether the cloud's z axis points up, so that a wall can be ruled out.
        """
        if cloud.shape[1] < FEWEST_POINTS:
            raise DevroboError(
                ErrorCode.SENSOR_FAULT,
                f"The camera measured only {cloud.shape[1]} points. "
                "Uncover it, and check that the table lies within its range.",
            )
        random = np.random.default_rng(0)
        points = cloud[:, random.integers(cloud.shape[1], size=SAMPLE)].T
        a, b, c = points[random.integers(SAMPLE, size=(3, GUESSES))]
        normals = np.cross(b - a, c - a)
        lengths = np.linalg.norm(normals, axis=1)
        usable = np.abs(normals[:, 2]) > cos(MOST_TILT) * lengths if level else lengths > 0
        normals, a = normals[usable] / lengths[usable, None], a[usable]
        distances = np.abs(normals @ points.T - (normals * a).sum(axis=1, keepdims=True))
        support = (distances < THICKNESS).sum(axis=1)
        if support.max(initial=0) < FEWEST_POINTS:
            raise DevroboError(
                ErrorCode.SENSOR_FAULT,
                "The camera sees no table. Clear its view, and check its pose in the rig.",
            )
        near = distances[support.argmax()] < THICKNESS
        for _ in range(4):
            centre = points[near].mean(axis=0, dtype=float)
            spread = points[near] - centre
            up = np.linalg.eigh(spread.T @ spread)[1][:, 0]
            apart = np.abs((points - centre) @ up)
            noise = NORMAL_MAD * float(np.median(apart[near]))
            near = apart < max(3 * noise, THICKNESS / 6)
        up = up * np.copysign(1, (eye - centre) @ up)
        ahead = np.eye(3)[int(abs(up[0]) > 0.9)]
        ahead = ahead - (ahead @ up) * up
        ahead /= np.linalg.norm(ahead)
        height = float((eye - centre) @ up)
        return cls(eye - height * up, height, np.array([ahead, np.cross(up, ahead), up]), noise)

    @property
    def plane(self) -> Array:
        """The a, b, c and d of a x + b y + c z + d = 0, with the normal upwards."""
        return np.append(self.axes[2], -self.axes[2] @ self.origin)

    def within(self, cloud: Cloud) -> Cloud:
        """Points in the table's own frame."""
        local: Cloud = self.axes.astype(np.float32) @ cloud
        local -= (self.axes @ self.origin).astype(np.float32)[:, None]
        return local


class Surface:
    """Where the bare table shows, in its own frame.

    Attributes:
        spacing: The usual distance between neighbouring points on it.
    """

    def __init__(self, points: Cloud) -> None:
        self.points = points
        self._corner = points[:2].min(axis=1, keepdims=True) - TILE
        rows, columns = ((points[:2] - self._corner) / TILE).astype(np.int32)
        shape = rows.max() + 2, columns.max() + 2
        counts = np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1])
        self._bare = counts.reshape(shape) > 0
        covered = ndimage.maximum_filter(self._bare, 3)
        self.spacing = TILE * float(covered.sum() / len(rows)) ** 0.5
        patches, _ = ndimage.label(covered)
        sizes = np.bincount(patches.ravel(), counts)
        tiles = np.argwhere((sizes >= LEAST_PATCH * sizes.max())[patches] & self._bare).T
        self._outline = (COMPASS @ (self._corner + TILE * (tiles + 0.5))).max(axis=1)

    def surrounds(self, point: Array) -> bool:
        """Whether a point is within the table's convex outline."""
        return bool((COMPASS @ point[:2] <= self._outline).all())

    def hidden_share(self, points: Cloud, eye_height: float) -> float:
        """On what share of an object's sides, as the camera sees them, no table shows."""
        shadow = points[:2] * (eye_height / (eye_height - points[2]).clip(TILE))
        outermost = shadow[:, (COMPASS @ shadow).argmax(axis=1)]
        return float(1 - self.is_bare(outermost + BESIDE * COMPASS.T).mean())

    def shows_around(self, point: Array, radius: float) -> bool:
        """Whether the table shows in most of a disc, which may be smaller than a tile."""
        if not self.is_bare(point[:2, None])[0]:
            return False
        offsets = self.points[:2] - point[:2, None].astype(np.float32)
        inside = np.count_nonzero(np.square(offsets).sum(axis=0) < radius**2)
        return bool(inside > np.pi * (radius / self.spacing) ** 2 / 2)

    def is_bare(self, points: Array) -> Mask:
        """For each column of x and y, whether the table shows there."""
        tiles = ((points[:2] - self._corner) / TILE).astype(int)
        bare: Mask = self._bare.take(np.ravel_multi_index(tuple(tiles), self._bare.shape, "clip"))
        return bare
