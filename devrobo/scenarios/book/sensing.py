"""The three sensing actions. Each returns the trace of its telling part."""

from dataclasses import replace

from pydantic import PositiveFloat

from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.trace import Trace
from devrobo.scenarios.book.finding import Squeeze, find_book
from devrobo.scenarios.book.hands import AHEAD, BACK_OFF, HEADING, LEFT, UP, Workplace

HOLD_DOWN_FORCE = 20.0
HOLD_DOWN_INSET = 0.05
SLIDE_REACH = 0.058  # Takes a fingertip past each end of the book's shorter edge.
SLIDE_SPEED = 0.09
DOWN_SPEED = 0.05
POKE_FORCE = 8.0
PRESS_FORCE = 18.0


def slide(arms: Arms, place: Workplace, force: PositiveFloat) -> Trace:
    """Hold the book down, and stroke its right edge both ways from the middle."""
    edge = _hold_down(arms, place, find_book(arms, place)).pressing(force * LEFT)
    arms.move({"right": edge})
    with arms.recording() as trace:
        for offset in (SLIDE_REACH, -SLIDE_REACH):
            arms.move({"right": edge.shifted(offset * AHEAD)}, SLIDE_SPEED)
    return trace()


def poke(arms: Arms, place: Workplace) -> Trace:
    """Tap the top of the book."""
    book = find_book(arms, place)
    over = _reach_over(arms, place, book)
    with arms.recording() as trace:
        arms.touch({"left": _down_to(over, book)}, POKE_FORCE, DOWN_SPEED)
        arms.wait(0.3)
    return trace()


def press(arms: Arms, place: Workplace) -> Trace:
    """Squeeze the book between both hands, and ease off."""
    book = find_book(arms, place)
    with arms.recording() as trace:
        for force in (PRESS_FORCE, PRESS_FORCE / 6):
            arms.move({arm: book.target(arm, force) for arm in HEADING})
    return trace()


def _reach_over(arms: Arms, place: Workplace, book: Squeeze) -> Target:
    """Bring the left hand from the book's edge to above it, near enough that the thumb misses."""
    away = book.left.shifted(BACK_OFF * LEFT)
    raised = replace(away, posture="pin").shifted((place.clear_height - place.touch_height) * UP)
    over = raised.shifted(-(BACK_OFF + HOLD_DOWN_INSET) * LEFT)
    arms.move({"right": book.right, "left": away})
    arms.move({"left": [raised, over]})
    return over


def _down_to(over: Target, book: Squeeze) -> Target:
    return over.shifted((book.left.position - over.position) * UP)


def _hold_down(arms: Arms, place: Workplace, book: Squeeze) -> Target:
    """Pin the book with the left hand. Returns where the right one touches it."""
    over = _reach_over(arms, place, book)
    arms.touch({"left": _down_to(over, book)}, HOLD_DOWN_FORCE / 2, DOWN_SPEED)
    on_top = replace(over, position=arms.pose("left").position)
    arms.move({"left": on_top.pressing(-HOLD_DOWN_FORCE * UP)})
    return book.right
