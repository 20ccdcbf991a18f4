"""The geometry of raising a book's right edge."""

from math import asin, copysign, cos, sin

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.paths import Target
from devrobo.scenarios.book.finding import Squeeze
from devrobo.scenarios.book.hands import HEADING, LEFT, UP, facing


class Tilting:
    """A squeezed book as it pivots on its lower left edge."""

    def __init__(self, book: Squeeze, table: float, tip_radius: float) -> None:
        self._book, self._radius = book, tip_radius
        self._height = book.middle[2] - table
        self._width = book.span - 2 * tip_radius
        self._pivot = book.left.position - tip_radius * LEFT - self._height * UP

    def angle(self, rise: float) -> float:
        """The tilt at which the right edge has risen this far."""
        return asin(max(-1, min(1, rise / self._width)))

    def split(self, tilt: float, force: Array) -> tuple[float, float]:
        """A force on the right hand, as the squeeze and as the edge's resistance to this tilt."""
        outward, normal = self._axes(tilt)
        lever = cos(tilt) - sin(tilt) / 4  # A tilted book leans on its pivot.
        return float(force @ outward), float(-force @ normal / copysign(lever, tilt))

    def depth(self, tilt: float, point: Array) -> float:
        """How far in from the raised edge a point lies."""
        return float(self._width - (point - self._pivot) @ self._axes(tilt)[0])

    def underside(self, tilt: float, depth: float) -> Array:
        """Where a fingertip touches the underside, `depth` in from the raised edge."""
        return self._point(tilt, self._width - depth, -self._radius)

    def squeezed(self, tilt: float, pitch: float, posture: str, force: float) -> dict[str, Target]:
        """Both hands' targets. The right one pushes along the book, and the left is its stop."""
        outward, _ = self._axes(tilt)
        edge = self._point(tilt, self._width + self._radius, self._height)
        rotation = facing(HEADING["right"], pitch)
        return {
            "right": Target(edge, rotation, posture=posture, force=-force * outward),
            "left": self._book.target("left", force).shifted(self._height * sin(tilt) * LEFT),
        }

    def _point(self, tilt: float, distance: float, height: float) -> Array:
        outward, normal = self._axes(tilt)
        return np.asarray(self._pivot + distance * outward + height * normal)

    @staticmethod
    def _axes(tilt: float) -> tuple[Array, Array]:
        """From the pivot towards the raised edge, and up through the covers."""
        return sin(tilt) * UP - cos(tilt) * LEFT, cos(tilt) * UP + sin(tilt) * LEFT
