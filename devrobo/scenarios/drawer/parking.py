"""Brings the arms home from wherever a behaviour ended or was stopped."""

from devrobo.robot.arms import Arms
from devrobo.scenarios.drawer.carrying import NARROWEST_BLOCK, holds_block, put_back, release
from devrobo.scenarios.drawer.hand import ARM, Workplace, gap

NEARLY = 0.02
PINCHING_GAP = 0.055  # Any wider, and the fingers are off the block.


def park(arms: Arms, place: Workplace) -> None:
    """Get clear, and go home."""
    get_clear(arms, place)
    arms.go_home()


def get_clear(arms: Arms, place: Workplace) -> None:
    """Return a held block to the shelf, and rise straight up. Nothing overhangs the hand."""
    if holds_block(arms):
        put_back(arms, place)
    arms.let_go(ARM)
    if _is_low(arms, place) and NARROWEST_BLOCK < gap(arms) < PINCHING_GAP:
        release(arms, place)  # A loose grip might drag the block up and drop it.
    else:
        rise(arms, place)


def rise(arms: Arms, place: Workplace) -> None:
    """Take a hand that is low straight up to the clear height."""
    if _is_low(arms, place):
        arms.move({ARM: place.above(arms.pose(ARM, "thumb"))})


def _is_low(arms: Arms, place: Workplace) -> bool:
    thumb = arms.pose(ARM, "thumb")
    return bool(place.above(thumb).position[2] > thumb.position[2] + NEARLY)
