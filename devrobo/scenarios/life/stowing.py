"""Lays the book in the drawer, and tells whether it is there."""

from dataclasses import replace

import numpy as np

from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.scenarios.book.grasping import (
    THICKEST_BOOK,
    THINNEST_BOOK,
    TILT,
    Trial,
    carry_book,
    grasp,
    holds_book,
    pinches_book,
)
from devrobo.scenarios.book.hands import HEADING, UP, Workplace, facing
from devrobo.scenarios.book.parking import land, leave_book
from devrobo.scenarios.drawer.hand import ARM
from devrobo.scenarios.drawer.sensing import depth_of_filling
from devrobo.scenarios.life.table import Table

CARRY_SPEED = 0.3
BEHIND_MIDDLE = 0.018  # Where the grasp has the thumb, from the middle of the book's place.
LANDING = 0.025, 0.048  # Of the thumb, over the floor. A handle stops it higher, the table lower.
NEARLY = 0.02


def stow(arms: Arms, table: Table, trial: Trial, scoop_angle: float) -> None:
    """Grasp the book, and lower it where the open drawer would be. If none is, take it back."""
    grasp(arms, table.book, trial, scoop_angle)
    if not holds_book(arms):
        return
    arms.move(
        {ARM: [_passing(table), _over(table, table.tray, table.cabinet.heading)]}, CARRY_SPEED
    )
    land(arms, table.tray)
    if LANDING[0] < arms.pose(ARM, "thumb").position[2] - table.tray.centre[2] < LANDING[1]:
        leave_book(arms, table.tray)
    else:
        bring_back(arms, table)


def is_stowed(arms: Arms, table: Table) -> bool:
    """Whether the hand is at the drawer, empty, and a poke there ends on a book's thickness."""
    if pinches_book(arms) or not table.is_at_cabinet(arms):
        return False
    depth = depth_of_filling(arms, table.cabinet)
    return depth is not None and THINNEST_BOOK < depth < THICKEST_BOOK


def bring_back(arms: Arms, table: Table) -> None:
    """Carry the pinched book to above its own place, unless it is there."""
    thumb = replace(arms.pose(ARM, "thumb"), posture="pinch")
    over = _over(table, table.book, HEADING[ARM])
    if np.linalg.norm((thumb.position - over.position)[:2]) > NEARLY:
        route = [_passing(table), over] if table.is_at_cabinet(arms) else [over]
        arms.take_over()  # After a touch, the next motion would first ease the grip.
        carry_book(arms, table.book)
        arms.move({ARM: thumb.shifted((table.via[2] - thumb.position[2]) * UP)}, CARRY_SPEED / 2)
        arms.move({ARM: route}, CARRY_SPEED)


def _passing(table: Table) -> Target:
    rotation = facing((HEADING[ARM] + table.cabinet.heading) / 2, TILT)
    return Target(np.array(table.via), rotation, "thumb", "pinch")


def _over(table: Table, place: Workplace, heading: float) -> Target:
    """The hand with the book above a place, as high as it is carried."""
    ahead = facing(heading)[:, 0]
    position = np.array([*place.centre[:2], table.via[2]]) - BEHIND_MIDDLE * ahead
    return Target(position, facing(heading, TILT), "thumb", "pinch")
