"""The basic behaviour, and how it tells its own success."""

from dataclasses import replace
from math import radians

import numpy as np
from pydantic import Field, PositiveFloat

from devrobo.config import Section
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.scenarios.book.finding import find_book
from devrobo.scenarios.book.hands import (
    BACK_OFF,
    HEADING,
    LEFT,
    UP,
    UPRIGHT,
    Workplace,
    facing,
    is_tilted,
    withdraw,
)
from devrobo.scenarios.book.tilting import Tilting

SQUEEZE_FORCE = 7.0  # Friction on the spine then bears the book. With much more, the pages would.
TILT = radians(24)
TILTED_WEIGHT = 0.8  # The left hand bears a share of a tilted book. A lifted cover weighs less.
THUMB_DEPTH = 0.05
JAMMED_FORCE = 15.0
LIFT = 0.17
CAREFUL_SPEED = 0.09
LIGHTEST_BOOK = 2.0
WEIGHING_SECONDS = 0.2
THINNEST_BOOK = 0.029
THICKEST_BOOK = 0.055
PINCH_SKEW = 0.014


class Trial(Section):
    """A first small move along the squeezed edge, to feel whether the fingers slip.

    Attributes:
        rise: Up the edge, too little to catch under the cover. Negative to go down it.
        resistance: The least that counts as a grip: more than the friction on the pages.
    """

    squeeze: PositiveFloat
    rise: float = Field(ge=-0.01, le=0.01)
    resistance: float


def grasp(arms: Arms, place: Workplace, trial: Trial, scoop_angle: float) -> None:
    """Squeeze the book, tilt its right edge up, slip the thumb under, pinch and lift.

    Args:
        scoop_angle: How far the hand turns, beyond the book's tilt, to bring the thumb under it.
    """
    book = find_book(arms, place)
    tilting = Tilting(book, place.centre[2], arms.rig.arm("right").hand.tip_radius)
    arms.move(tilting.squeezed(0, UPRIGHT, "push", trial.squeeze))
    for angle, pitch, posture, squeeze, least in (
        (tilting.angle(trial.rise), UPRIGHT, "push", trial.squeeze, trial.resistance),
        (TILT, TILT, "prop", SQUEEZE_FORCE, TILTED_WEIGHT),
    ):
        arms.move(tilting.squeezed(angle, pitch, posture, squeeze), 1.5 * CAREFUL_SPEED)
        pushed_back, resistance = tilting.split(angle, arms.feel("right"))
        if pushed_back < squeeze / 2 or resistance < least:
            # The fingers have slipped, perhaps in under the cover, and left the thumb no gap.
            arms.move({"right": arms.pose("right").shifted(-2 * BACK_OFF * LEFT)})
            return

    scooping = tilting.squeezed(TILT, TILT - scoop_angle, "scoop", SQUEEZE_FORCE)
    arms.move(scooping)
    reached = tilting.depth(TILT, arms.pose("right", "thumb").position)
    under = Target(tilting.underside(TILT, reached), scooping["right"].rotation, "thumb", "open")
    arms.move({"right": under, "left": scooping["left"].pressing(0 * UP)})
    deep = Target(tilting.underside(TILT, THUMB_DEPTH), facing(HEADING["right"], TILT), "thumb")
    if arms.touch({"right": deep}, JAMMED_FORCE, CAREFUL_SPEED):
        return  # The book has slipped off the thumb, and is in its way.
    pinching = replace(deep, posture="pinch")
    arms.move({"right": pinching}, 2 * CAREFUL_SPEED)
    carry_book(arms, place)
    away, clear = withdraw(arms, place, "left", 4 * BACK_OFF)
    arms.move({"left": away})
    arms.move({"left": clear, "right": pinching.shifted(LIFT * UP)}, 2 * CAREFUL_SPEED)


def holds_book(arms: Arms) -> bool:
    """Whether the right hand bears a book's weight, pinched across more than a cover."""
    return pinches_book(arms) and _weight(arms) > LIGHTEST_BOOK


def pinches_book(arms: Arms) -> bool:
    """Whether the right hand is tilted, and closed to about a book's thickness."""
    gap, skew = _pinch(arms)
    return is_tilted(arms) and abs(skew) < PINCH_SKEW and THINNEST_BOOK < gap < THICKEST_BOOK


def carry_book(arms: Arms, place: Workplace) -> None:
    """Have motions checked with the largest book, lying on the right thumb as it is pinched."""
    thumb, (length, width) = arms.pose("right", "thumb"), place.largest_book
    thickness = min(max(_pinch(arms)[0], THINNEST_BOOK), THICKEST_BOOK)
    above = arms.rig.arm("right").hand.tip_radius + thickness / 2
    centre = thumb.position + thumb.rotation @ [above, 0, width / 2 - THUMB_DEPTH]
    arms.carry("right", centre, (thickness, length, width), thumb.rotation)


def _weight(arms: Arms) -> float:
    """What lies on the right thumb, by its moment: that passes a dead band more surely."""
    with arms.recording() as recorded:
        arms.wait(WEIGHING_SECONDS)
    first = 6 * list(arms.rig.arms).index("right") + 3
    wrist, axes = arms.kinematics.frame(
        arms.guard.reading.positions, arms.rig.arm("right").hand.frame
    )
    moment = axes @ recorded().wrenches[:, first : first + 3].mean(axis=0)
    per_newton = np.cross(arms.pose("right", "thumb").position - wrist, -UP)
    return float(moment @ per_newton / (per_newton @ per_newton))


def _pinch(arms: Arms) -> tuple[float, float]:
    """The gap between the right hand's fingertips and its thumb, and how far they are ahead."""
    thumb, fingers = arms.pose("right", "thumb"), arms.pose("right")
    across, _, along = ((fingers.position - thumb.position) @ thumb.rotation).tolist()
    return across - 2 * arms.rig.arm("right").hand.tip_radius, along
