"""Finds the book by sight and then by touch, and brings it to the workplace."""

from dataclasses import dataclass, replace
from math import ceil, pi, remainder

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.sight import SeenObject, choose
from devrobo.scenarios.book.hands import HEADING, LEFT, UP, Workplace, facing

FIND_FORCE = 12.0  # Enough to slide the book between the hands and square it up.
FETCH_FORCE = 25.0  # Friction on the page edges alone then drags a heavy book over the table.
SWING_SPEED = 0.16
ARC_STEP = pi / 16
NARROWEST = 0.12
MARGIN = 0.04  # How far from an expected edge the fingertips come down.


@dataclass(frozen=True)
class Squeeze:
    """Two hands that face each other, upright, across the book.

    Attributes:
        middle: Halfway between their fingertips.
        span: From the centres of one hand's fingertips to the other's.
        yaw: How far they are turned, anticlockwise, from the right and the left.
    """

    middle: Array
    span: float
    yaw: float = 0.0

    @property
    def right(self) -> Target:
        """Where the right hand's fingertips are."""
        return self.target("right")

    @property
    def left(self) -> Target:
        """Where the left hand's fingertips are."""
        return self.target("left")

    def target(self, arm: str, force: float = 0.0) -> Target:
        """Where a hand's fingertips are, pressing inward."""
        rotation = facing(HEADING[arm] + self.yaw)
        inward = rotation[:, 0]
        position = self.middle - self.span / 2 * inward
        return Target(position, rotation, posture="push", force=force * inward)


def find_book(arms: Arms, place: Workplace) -> Squeeze:
    """Take the book between both hands, wherever it lies, and slide it square onto the centre."""
    expected = _seen(arms, place) if arms.has_camera else at_centre(place)
    return swing(arms, place, close_in(arms, place, expected), 0, FETCH_FORCE)


def at_centre(place: Workplace) -> Squeeze:
    """Around any book that lies square on the workplace's centre."""
    return Squeeze(np.array(place.centre) + place.touch_height * UP, max(place.largest_book))


def close_in(arms: Arms, place: Workplace, expected: Squeeze) -> Squeeze:
    """Come down on both sides of the book, and close in until both hands feel it."""
    wide, narrow = (replace(expected, span=s) for s in (expected.span + 2 * MARGIN, NARROWEST))
    low = {arm: wide.target(arm) for arm in HEADING}
    rise = (place.clear_height - place.touch_height) * UP
    arms.move({arm: [low[arm].shifted(rise), low[arm]] for arm in HEADING})
    if not arms.touch({arm: narrow.target(arm) for arm in HEADING}, FIND_FORCE):
        arms.move(low)
        raise _missing("The hands closed in and met nothing", place)
    return _felt(arms, expected)


def swing(arms: Arms, place: Workplace, book: Squeeze, yaw: float, force: float) -> Squeeze:
    """Slide the squeezed book onto the workplace's centre, and turn it to a yaw on the way."""
    shift, turn = at_centre(place).middle - book.middle, yaw - book.yaw
    gripped = {arm: book.target(arm, force) for arm in HEADING}
    shares = np.linspace(0, 1, 2 + ceil(abs(turn) / ARC_STEP))[1:]
    arc = [Squeeze(book.middle + s * shift, book.span, book.yaw + s * turn) for s in shares]
    arms.move(gripped)
    arms.move({arm: [on.target(arm, force) for on in arc] for arm in HEADING}, SWING_SPEED)
    return _felt(arms, arc[-1])


def _seen(arms: Arms, place: Workplace) -> Squeeze:
    """Around the book that the camera sees, across the edges that face right and left the most."""
    book = _look_for_book(arms, place)
    if place.step_aside and (book is None or book.features["hidden"]):
        aside = {"right": -place.step_aside * LEFT, "left": place.step_aside * LEFT}
        arms.move({arm: arms.pose(arm).shifted(step) for arm, step in aside.items()})
        book = _look_for_book(arms, place)
    if book is None:
        raise _missing("The camera sees nothing of a closed book's size", place)
    span = book.size[1] if abs(book.yaw) <= pi / 4 else book.size[0]
    middle = np.append(book.position[:2], at_centre(place).middle[2])
    return Squeeze(middle, span, remainder(book.yaw, pi / 2))


def _look_for_book(arms: Arms, place: Workplace) -> SeenObject | None:
    length, width = np.add(place.largest_book, MARGIN / 2)
    books = [
        each
        for each in arms.look()
        if each.size[0] < length and NARROWEST < each.size[1] < width
        if place.touch_height < each.size[2] < place.clear_height
        if np.linalg.norm((each.position - place.centre)[:2]) < place.within
    ]
    return choose(books, arms.wanted_object, place.centre) if books else None


def _felt(arms: Arms, wanted: Squeeze) -> Squeeze:
    """A squeeze, corrected along its own line by where the fingertips are."""
    line = wanted.right.rotation[:, 0]
    right, left = (float((arms.pose(arm).position - wanted.middle) @ line) for arm in HEADING)
    return Squeeze(wanted.middle + (right + left) / 2 * line, left - right, wanted.yaw)


def _missing(finding: str, place: Workplace) -> DevroboError:
    remedy = f"Lay the book flat near {list(place.centre[:2])}, clear of other things."
    return DevroboError(ErrorCode.OBJECT_NOT_FOUND, f"{finding}. {remedy}")
