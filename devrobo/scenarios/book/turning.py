"""Turns the book on the table, a quarter at a time, between both hands."""

from math import copysign, pi

import numpy as np

from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.scenarios.book.hands import HEADING, Workplace, facing, find_book
from devrobo.scenarios.book.parking import park

TURN_FORCE = 16.0
TURN_SPEED = 0.16
ARC_POINTS = 8


def turn(arms: Arms, place: Workplace, quarters: int) -> None:
    """Turn the book anticlockwise, as seen from above. Negative quarters turn it clockwise."""
    for quarter in range(abs(quarters)):
        if quarter:
            park(arms, place)
        _turn_by(arms, place, copysign(pi / 2, quarters))


def _turn_by(arms: Arms, place: Workplace, angle: float) -> None:
    book = find_book(arms, place)
    centre = np.array([*place.centre[:2], book.middle[2]])

    def on_arc(arm: str, share: float) -> Target:
        rotation = facing(HEADING[arm] + share * angle)
        inward = rotation[:, 0]
        # The turn ends on the workplace's centre, so that a chain of them does not wander.
        middle = book.middle + share * (centre - book.middle)
        return Target(middle - book.span / 2 * inward, rotation, force=TURN_FORCE * inward)

    shares = np.linspace(0, 1, ARC_POINTS + 1)[1:]
    arms.move({arm: [on_arc(arm, share) for share in shares] for arm in HEADING}, TURN_SPEED)
