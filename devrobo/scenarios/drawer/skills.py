"""The placing skill's basic behaviour, and how each skill tells its own success."""

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.scenarios.drawer.carrying import lower, pick_up, put_back, release, waiting_block
from devrobo.scenarios.drawer.hand import Workplace
from devrobo.scenarios.drawer.parking import get_clear, park
from devrobo.scenarios.drawer.sensing import depth_of_filling
from devrobo.scenarios.drawer.sliding import is_pressed_home

FLOOR_DOUBT = 0.01
BLOCK_HEIGHTS = 0.03, 0.051  # Over the handle's top, and under the drawer's rim.


def place_block(arms: Arms, place: Workplace) -> None:
    """Set the block down where the open drawer would be, or take it back if none is there."""
    if (block := waiting_block(arms, place)) is None:
        depth = depth_of_filling(arms, place)
        if depth is not None and depth < FLOOR_DOUBT:
            raise DevroboError(
                ErrorCode.OBJECT_NOT_FOUND,
                f"The block is neither in the drawer nor at {list(place.shelf)}. Lay it there.",
            )
    elif pick_up(arms, place, block):
        if abs(lower(arms, place, place.drop, place.facing) - place.floor) < FLOOR_DOUBT:
            release(arms, place)
        else:
            put_back(arms, place)


def is_filled(arms: Arms, place: Workplace) -> bool:
    """Whether a poke into the open drawer ends on something as high as a block."""
    get_clear(arms, place)
    depth = depth_of_filling(arms, place)
    return depth is not None and BLOCK_HEIGHTS[0] < depth < BLOCK_HEIGHTS[1]


def is_filled_and_closed(arms: Arms, place: Workplace) -> bool:
    """Whether the hand has pushed the drawer home, and the block is gone from the table."""
    closed = is_pressed_home(arms, place)
    park(arms, place)
    return closed and waiting_block(arms, place) is None
