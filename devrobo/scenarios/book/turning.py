"""Turns the book on the table, a quarter at a time, between both hands."""

from math import copysign, pi

from devrobo.robot.arms import Arms
from devrobo.scenarios.book.finding import at_centre, close_in, find_book, swing
from devrobo.scenarios.book.hands import Workplace
from devrobo.scenarios.book.parking import park

TURN_FORCE = 16.0


def turn(arms: Arms, place: Workplace, quarters: int) -> None:
    """Turn the book anticlockwise, as seen from above. Negative quarters turn it clockwise."""
    book = find_book(arms, place)
    for quarter in range(abs(quarters)):
        if quarter:
            park(arms, place)
            book = close_in(arms, place, at_centre(place))
        swing(arms, place, book, copysign(pi / 2, quarters), TURN_FORCE)
