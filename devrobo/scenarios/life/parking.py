"""Brings the arms home from any of the three kinds of work, by that work's own way."""

from math import cos, radians

from devrobo.robot.arms import Arms
from devrobo.scenarios.book import parking as book
from devrobo.scenarios.book.grasping import pinches_book
from devrobo.scenarios.drawer.hand import ARM
from devrobo.scenarios.drawer.parking import rise
from devrobo.scenarios.life.stowing import bring_back
from devrobo.scenarios.life.table import Table
from devrobo.scenarios.tower import hand as toys

POINTING_DOWN = cos(radians(10))


def park(arms: Arms, table: Table) -> None:
    """A book that is still pinched goes back to its place. One that is let go stays."""
    if arms.pose("left").position[1] > table.toys_beyond:
        toys.park(arms, "left")
    elif pinches_book(arms) and (table.is_at_cabinet(arms) or _is_aloft(arms, table)):
        bring_back(arms, table)
        book.park(arms, table.book)
    elif not table.is_at_cabinet(arms):
        book.park(arms, table.book)
    else:
        if -arms.pose(ARM).rotation[2, 2] > POINTING_DOWN:
            rise(arms, table.cabinet)  # Backing away would drag the handle.
        else:
            book.leave_book(arms, table.tray)
        arms.go_home()


def _is_aloft(arms: Arms, table: Table) -> bool:
    """Lower down, at the book's own place, the jaws may merely be on their way open."""
    return bool(arms.pose(ARM, "thumb").position[2] > table.via[2] - table.book.clear_height)
