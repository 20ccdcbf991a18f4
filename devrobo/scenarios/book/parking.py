"""Brings the arms home from wherever a behaviour ended or was stopped."""

from dataclasses import replace
from math import asin, atan2, cos, radians, sin

import numpy as np

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.scenarios.book.grasping import (
    CAREFUL_SPEED,
    LIGHTEST_BOOK,
    THUMB_DEPTH,
    carry_book,
    holds_book,
)
from devrobo.scenarios.book.hands import (
    BACK_OFF,
    HEADING,
    UP,
    Workplace,
    below_clear,
    facing,
    is_tilted,
    withdraw,
)

LANDING_HEIGHT = 0.045  # Of the thumb, above which a held book's far edge cannot touch the table.
SHED_PITCH = radians(65)  # Steep enough for the book to slide off the thumb.
SHED_STEPS = 8  # The elbow swings meanwhile, and between fewer the thumb would dip to the table.


def park(arms: Arms, place: Workplace) -> None:
    """Put the book down if the right hand bears it, back away from it, and go home."""
    if holds_book(arms):
        carry_book(arms, place)  # Again, since after a restart nothing knows of it.
        land(arms, place)
    leave_book(arms, place)
    arms.go_home()


def leave_book(arms: Arms, place: Workplace) -> None:
    """Draw the hands out from under and beside the book, and lift them clear."""
    arms.let_go("right")
    if is_tilted(arms) and below_clear(arms, place, "right") > 0:
        _shed(arms, place)
    try:
        _lift(arms, place, BACK_OFF)
    except DevroboError as error:
        if error.code is not ErrorCode.UNSAFE_MOTION:
            raise
        _lift(arms, place, -BACK_OFF)  # At the end of its reach, a hand is still far from the book.


def _lift(arms: Arms, place: Workplace, back_off: float) -> None:
    low = [arm for arm in HEADING if below_clear(arms, place, arm) > 0]
    routes = [withdraw(arms, place, arm, back_off) for arm in low]
    for step in zip(*routes, strict=True):
        arms.move(dict(zip(low, step, strict=True)))


def land(arms: Arms, place: Workplace) -> None:
    """Lower the book until its far edge rests on the table."""
    thumb = arms.pose("right", "thumb")
    height = thumb.position[2] - place.centre[2] - place.touch_height
    if height > LANDING_HEIGHT:
        arms.move({"right": replace(thumb, posture="pinch")})  # A restart slackens the grip.
        arms.move({"right": thumb.shifted((LANDING_HEIGHT - height) * UP)}, 2 * CAREFUL_SPEED)
    arms.touch({"right": thumb.shifted(-height * UP)}, LIGHTEST_BOOK, CAREFUL_SPEED / 2)


def _shed(arms: Arms, place: Workplace) -> None:
    """Open the hand, and draw the thumb back and down until the book's edge slides off it."""
    thumb = replace(arms.pose("right", "thumb"), posture="open")
    rise = place.centre[2] + 0.8 * place.touch_height - thumb.position[2]
    arms.move({"right": thumb.shifted(max(rise, 0) * UP)})
    x, y, z = thumb.rotation[:, 2]
    heading, pitch, route = atan2(y, x), asin(-z), []
    back = -(THUMB_DEPTH + BACK_OFF) * np.array([cos(heading), sin(heading), 0])
    for share in np.linspace(0, 1, SHED_STEPS + 1)[1:]:
        out = thumb.shifted(max(rise, share * rise) * UP + share * back)
        rotation = facing(heading, pitch + share * (SHED_PITCH - pitch))
        route.append(replace(out, rotation=rotation))
    arms.move({"right": route}, 1.5 * CAREFUL_SPEED)
