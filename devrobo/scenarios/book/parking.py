"""Brings the arms home from wherever a behaviour ended or was stopped."""

from dataclasses import replace
from math import radians, sin

from devrobo.robot.arms import Arms
from devrobo.scenarios.book.grasping import CAREFUL_SPEED, LIGHTEST_BOOK, THUMB_DEPTH, holds_book
from devrobo.scenarios.book.hands import (
    BACK_OFF,
    HEADING,
    LEFT,
    UP,
    Workplace,
    below_clear,
    facing,
    withdraw,
)

LANDING_HEIGHT = 0.045  # Of the thumb, above which a held book's far edge cannot touch the table.
SHED_PITCH = radians(65)  # Steep enough for the book to slide off the thumb.


def park(arms: Arms, place: Workplace) -> None:
    """Put the book down if the right hand bears it, back away from it, and go home."""
    if holds_book(arms):
        _land(arms, place)
    if _is_tilted(arms) and below_clear(arms, place, "right") > 0:
        _shed(arms, place)
    low = [arm for arm in HEADING if below_clear(arms, place, arm) > 0]
    routes = {arm: withdraw(arms, place, arm) for arm in low}
    for step in zip(*routes.values(), strict=True):
        arms.move(dict(zip(low, step, strict=True)))
    arms.go_home()


def _is_tilted(arms: Arms) -> bool:
    """Whether the right hand is as the grasp turns it, with its thumb able to reach under."""
    return bool(arms.pose("right").rotation[2, 2] > -sin(radians(45)))


def _land(arms: Arms, place: Workplace) -> None:
    """Lower the book until its far edge rests on the table."""
    thumb = arms.pose("right", "thumb")
    height = thumb.position[2] - place.centre[2] - place.touch_height
    if height > LANDING_HEIGHT:
        arms.move({"right": thumb.shifted((LANDING_HEIGHT - height) * UP)}, 2 * CAREFUL_SPEED)
    arms.touch({"right": thumb.shifted(-height * UP)}, LIGHTEST_BOOK, CAREFUL_SPEED / 2)


def _shed(arms: Arms, place: Workplace) -> None:
    """Open the hand, and draw the thumb back and down until the book's edge slides off it."""
    arms.move({"right": replace(arms.pose("right", "thumb"), posture="open")})
    thumb = arms.pose("right", "thumb")
    down = place.centre[2] + 0.8 * place.touch_height - thumb.position[2]
    out = thumb.shifted(down * UP - (THUMB_DEPTH + BACK_OFF) * LEFT)
    rotation = facing(HEADING["right"], SHED_PITCH)
    arms.move({"right": replace(out, rotation=rotation)}, 1.5 * CAREFUL_SPEED)
