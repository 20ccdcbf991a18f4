"""The basic behaviour, and how it tells its own success."""

from dataclasses import replace
from math import asin, cos, radians, sin

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.scenarios.book.hands import (
    BACK_OFF,
    HEADING,
    LEFT,
    UP,
    UPRIGHT,
    Squeeze,
    Workplace,
    facing,
    find_book,
    withdraw,
)

SQUEEZE_FORCE = (
    7.0  # Friction on the spine then bears the book. Much more, and the pages would too.
)
TRIAL_RISE = 0.007  # Too little for slipping fingers to catch under the cover.
TILT = radians(24)
BORNE_FORCE = 1.7  # Under half a light book's weight, and over the friction on its pages.
TILTED_BORNE_FORCE = 0.8  # The left hand now takes a share. A lifted cover alone weighs less.
THUMB_DEPTH = 0.05
JAMMED_FORCE = 15.0
LIFT = 0.17
CAREFUL_SPEED = 0.09
LIGHTEST_BOOK = 2.0
THINNEST_BOOK = 0.02
THICKEST_BOOK = 0.055
PINCH_SKEW = 0.012


def grasp(arms: Arms, place: Workplace) -> None:
    """Squeeze the book, tilt its right edge up, slip the thumb under, pinch and lift."""
    book = find_book(arms, place)
    tilting = _Tilting(book, place.centre[2], arms.rig.arm("right").hand.tip_radius)
    arms.move(tilting.squeezed(0, UPRIGHT, "push"))
    trial = tilting.angle(TRIAL_RISE)
    for angle, pitch, posture in ((trial, UPRIGHT, "push"), (TILT, TILT, "prop")):
        arms.move(tilting.squeezed(angle, pitch, posture), 1.5 * CAREFUL_SPEED)
        if not tilting.is_borne(angle, arms.feel("right")):
            # The fingers have slipped, perhaps in under the cover, and left the thumb no gap.
            arms.move({"right": arms.pose("right").shifted(-2 * BACK_OFF * LEFT)})
            return

    scooping = tilting.squeezed(TILT, TILT, "scoop")
    arms.move(scooping)
    rotation = facing(HEADING["right"], TILT)
    under = Target(tilting.underside(TILT, THUMB_DEPTH / 2), rotation, "thumb", "open")
    arms.move({"right": under, "left": scooping["left"].pressing(0 * UP)})
    deep = replace(under, position=tilting.underside(TILT, THUMB_DEPTH))
    if arms.touch({"right": deep}, JAMMED_FORCE, CAREFUL_SPEED):
        return  # The book has slipped off the thumb, and is in its way.
    pinching = replace(deep, posture="pinch")
    arms.move({"right": pinching}, 2 * CAREFUL_SPEED)
    away, clear = withdraw(arms, place, "left", 2 * BACK_OFF)
    arms.move({"left": away})
    arms.move({"left": clear, "right": pinching.shifted(LIFT * UP)}, 2 * CAREFUL_SPEED)


def holds_book(arms: Arms) -> bool:
    """Whether the right hand bears a book's weight, pinched across more than a cover."""
    return _pinches_book(arms) and bool(-arms.feel("right")[2] > LIGHTEST_BOOK)


def _pinches_book(arms: Arms) -> bool:
    """Whether the right hand's fingertips lie across from its thumb, about a book apart."""
    thumb, fingers = arms.pose("right", "thumb"), arms.pose("right")
    across, _, along = (fingers.position - thumb.position) @ thumb.rotation
    gap = across - 2 * arms.rig.arm("right").hand.tip_radius
    return bool(abs(along) < PINCH_SKEW and THINNEST_BOOK < gap < THICKEST_BOOK)


class _Tilting:
    """The geometry of a squeezed book as it pivots on its lower left edge."""

    def __init__(self, book: Squeeze, table: float, tip_radius: float) -> None:
        self._book, self._radius = book, tip_radius
        self._height = book.right.position[2] - table
        self._width = book.span - 2 * tip_radius
        self._pivot = book.left.position - tip_radius * LEFT - self._height * UP

    def angle(self, rise: float) -> float:
        return asin(min(1, rise / self._width))

    def is_borne(self, tilt: float, force: Array) -> bool:
        """Whether this force on the right hand is the raised edge's weight and the squeeze."""
        outward, normal = self._axes(tilt)
        weight = -force @ normal / (cos(tilt) - sin(tilt) / 4)  # A tilted book leans on its pivot.
        least = BORNE_FORCE if tilt < TILT else TILTED_BORNE_FORCE
        return bool(force @ outward > SQUEEZE_FORCE / 2 and weight > least)

    def underside(self, tilt: float, depth: float) -> Array:
        """Where a fingertip touches the underside, `depth` in from the raised edge."""
        return self._point(tilt, self._width - depth, -self._radius)

    def squeezed(self, tilt: float, pitch: float, posture: str) -> dict[str, Target]:
        """Both hands' targets. The right one pushes along the book, and the left is its stop."""
        outward, _ = self._axes(tilt)
        edge = self._point(tilt, self._width + self._radius, self._height)
        rotation = facing(HEADING["right"], pitch)
        stop = self._book.left.shifted(self._height * sin(tilt) * LEFT)
        return {
            "right": Target(edge, rotation, posture=posture, force=-SQUEEZE_FORCE * outward),
            "left": stop.pressing(-SQUEEZE_FORCE * LEFT),
        }

    def _point(self, tilt: float, distance: float, height: float) -> Array:
        outward, normal = self._axes(tilt)
        return np.asarray(self._pivot + distance * outward + height * normal)

    @staticmethod
    def _axes(tilt: float) -> tuple[Array, Array]:
        """From the pivot towards the raised edge, and up through the covers."""
        return sin(tilt) * UP - cos(tilt) * LEFT, cos(tilt) * UP + sin(tilt) * LEFT
