"""How the hands come to the book, find it by touch, and leave it."""

from dataclasses import dataclass, replace
from math import cos, radians, sin

import numpy as np
from pydantic import PositiveFloat

from devrobo.arrays import Array
from devrobo.config import Section
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target

UP = np.array([0.0, 0.0, 1.0])
LEFT = np.array([0.0, 1.0, 0.0])
AHEAD = np.array([1.0, 0.0, 0.0])

INWARD = {"right": LEFT, "left": -LEFT}
HEADING = {"right": radians(90), "left": radians(-90)}
UPRIGHT = radians(90)

FIND_FORCE = 12.0  # Enough to slide the book to the middle and square it up.
NARROWEST = 0.08
BACK_OFF = 0.015


class Workplace(Section):
    """Roughly where books are put. A book's own pose and size are found by touch.

    Attributes:
        centre: On the table top.
        radius: How far from the centre the fingertips may come down without meeting a book.
        touch_height: Where they meet its edges.
        clear_height: Where they pass over it.
    """

    centre: tuple[float, float, float]
    radius: PositiveFloat
    touch_height: PositiveFloat
    clear_height: PositiveFloat


@dataclass(frozen=True)
class Squeeze:
    """The book between both hands: where each one's fingertips touch it."""

    right: Target
    left: Target

    @property
    def middle(self) -> Array:
        """Halfway between the hands."""
        return (self.right.position + self.left.position) / 2

    @property
    def span(self) -> float:
        """From the centres of one hand's fingertips to the other's."""
        return float(self.left.position[1] - self.right.position[1])


def facing(heading: float, pitch: float = UPRIGHT) -> Array:
    """A hand that points `pitch` below a heading, with its fingers ahead of its thumb."""
    level = np.array([cos(heading), sin(heading), 0])
    along, across = cos(pitch) * level - sin(pitch) * UP, sin(pitch) * level + cos(pitch) * UP
    return np.column_stack([across, np.cross(along, across), along])


def find_book(arms: Arms, place: Workplace) -> Squeeze:
    """Come down on both sides of the book, and close in until both hands feel it."""

    def beside(distance: float, height: float) -> dict[str, Target]:
        above = np.array(place.centre) + height * UP
        return {
            arm: Target(above - distance * inward, facing(HEADING[arm]), posture="push")
            for arm, inward in INWARD.items()
        }

    high, low = beside(place.radius, place.clear_height), beside(place.radius, place.touch_height)
    arms.move({arm: [high[arm], low[arm]] for arm in INWARD})
    if not arms.touch(beside(NARROWEST / 2, place.touch_height), FIND_FORCE):
        arms.move(low)
        raise DevroboError(
            ErrorCode.OBJECT_NOT_FOUND,
            f"The hands met nothing around {list(place.centre)}. Lay the book there.",
        )
    right, left = (
        replace(low[arm], position=np.where(LEFT, arms.pose(arm).position, low[arm].position))
        for arm in INWARD
    )
    return Squeeze(right, left)


def withdraw(arms: Arms, place: Workplace, arm: str, back_off: float = BACK_OFF) -> list[Target]:
    """A route that backs a hand away from the book, and then lifts it clear."""
    pose = arms.pose(arm)
    forward = (pose.rotation[:, 0] + pose.rotation[:, 2]) * [1, 1, 0]
    away = pose.shifted(-back_off * forward / np.linalg.norm(forward))
    return [away, away.shifted(max(0, below_clear(arms, place, arm)) * UP)]


def below_clear(arms: Arms, place: Workplace, arm: str) -> float:
    """How far a hand's lowest fingertip is below the height at which it clears a book."""
    lowest = min(arms.pose(arm, tip).position[2] for tip in arms.rig.arm(arm).hand.tips)
    return float(place.centre[2] + place.clear_height - lowest)
