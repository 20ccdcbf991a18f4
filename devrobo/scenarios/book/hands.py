"""The workplace, how the hands face it, and how they leave it."""

from math import cos, radians, sin

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from devrobo.arrays import Array
from devrobo.config import Section
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target

UP = np.array([0.0, 0.0, 1.0])
LEFT = np.array([0.0, 1.0, 0.0])
AHEAD = np.array([1.0, 0.0, 0.0])

HEADING = {"right": radians(90), "left": radians(-90)}
UPRIGHT = radians(90)

BACK_OFF = 0.015


class Workplace(Section):
    """Where each behaviour brings the book to work on it.

    Attributes:
        centre: On the table top. Without a camera, the book must be laid there.
        largest_book: Its length and its width.
        touch_height: Where the fingertips meet its edges.
        clear_height: Where they pass over it.
        step_aside: How far the hands move for a second look. With 0 there is none.
        within: Nothing further from the centre is taken for the book.
    """

    centre: tuple[float, float, float]
    largest_book: tuple[PositiveFloat, PositiveFloat]
    touch_height: PositiveFloat
    clear_height: PositiveFloat
    step_aside: NonNegativeFloat = 0.15
    within: PositiveFloat = 1.0


def facing(heading: float, pitch: float = UPRIGHT) -> Array:
    """A hand that points `pitch` below a heading, with its fingers ahead of its thumb."""
    level = np.array([cos(heading), sin(heading), 0])
    along, across = cos(pitch) * level - sin(pitch) * UP, sin(pitch) * level + cos(pitch) * UP
    return np.column_stack([across, np.cross(along, across), along])


def is_tilted(arms: Arms) -> bool:
    """Whether the right hand is as the grasp turns it, with its thumb able to reach under."""
    return bool(arms.pose("right").rotation[2, 2] > -sin(radians(45)))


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
