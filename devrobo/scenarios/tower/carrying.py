"""Grasping, releasing and stacking."""

from dataclasses import dataclass

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.rotations import from_rpy
from devrobo.robot.sight import SeenObject
from devrobo.scenarios.tower.hand import (
    ARM,
    CLEARANCE,
    JAMMED_FORCE,
    SPEED,
    TOUCH_FORCE,
    TOUCH_SPEED,
    UP,
    across,
    at_height,
    centred,
    come_over,
    is_gripping,
    leave,
    shape_hand,
)
from devrobo.scenarios.tower.poking import NEIGHBOURS
from devrobo.stacking.settings import Felt

LOWEST_GRIP = 0.011
UNDER_MIDDLE = (
    0.021  # The jaw across from the thumb is shorter, and must pass a ball's equator too.
)
DESCENT_SPEED = 0.1
HOVER = 0.012
TIP_ROOM = 0.007  # The tips stay this far above a pile, so that they miss a cup's rim.
LIFT = 0.02


@dataclass(frozen=True)
class Grip:
    """The closed hand as it would be if the object stood at the world's origin."""

    at_origin: Target

    def at(self, foot: Array) -> Target:
        """The hand when the point under the object's centre is here."""
        return self.at_origin.shifted(foot)


def grasp(arms: Arms, target: SeenObject) -> Felt:
    """Pinch it, lift it a little, and set it down."""
    held = False
    if grip := _pick(arms, target, NEIGHBOURS):
        arms.move({ARM: grip.at(_foot(target) + LIFT * UP)}, SPEED)
        held = is_gripping(arms)
        _set_down(arms, grip, _foot(target))
    _let_go(arms, NEIGHBOURS)
    return {"held": (float(held), 0.25)}


def release(arms: Arms, target: SeenObject) -> None:
    """Pinch it, lift it a little, and let it drop."""
    if grip := _pick(arms, target, NEIGHBOURS):
        arms.move({ARM: grip.at(_foot(target) + LIFT * UP)}, SPEED)
    _let_go(arms, NEIGHBOURS)


def stack(arms: Arms, top: SeenObject, pile: SeenObject, highest: float) -> bool:
    """Carry an object over a pile's middle, lower it until it meets that, and let go."""
    if grip := _pick(arms, top, highest):
        summit, clear = _foot(pile) + pile.size[2] * UP, (highest + CLEARANCE / 2) * UP
        for foot in (_foot(top) + clear, _foot(pile) + clear):
            lifted = grip.at(foot)
            arms.move({ARM: at_height(lifted, lifted.position[2])}, SPEED)
        _set_down(arms, grip, summit)
        highest = max(highest, summit[2] + top.size[2])
    _let_go(arms, highest)
    return grip is not None


def _foot(target: SeenObject) -> Array:
    return np.asarray(target.position * [1, 1, 0])


def _pick(arms: Arms, target: SeenObject, highest: float) -> Grip | None:
    """Come down astride an object and close on it. None if the hand is stopped, or stays empty."""
    rotation, height = across(target), max(LOWEST_GRIP, target.size[2] / 2 - UNDER_MIDDLE)
    astride = centred(arms, _foot(target) + height * UP, rotation, "wide")
    come_over(arms, astride, highest)
    arms.move({ARM: at_height(astride, target.size[2] + HOVER)}, SPEED)
    if arms.touch({ARM: astride}, JAMMED_FORCE, DESCENT_SPEED):
        return None
    shape_hand(arms, "pinch")
    if not is_gripping(arms):
        return None
    arms.carry(ARM, target.position, target.size, from_rpy([0, 0, target.yaw]))
    return Grip(centred(arms, height * UP, rotation, "pinch"))


def _set_down(arms: Arms, grip: Grip, foot: Array) -> None:
    """Lower the object to a point, and past it into whatever is hollow."""
    arms.move({ARM: grip.at(foot + HOVER * UP)}, SPEED / 2)
    lowest = at_height(grip.at(foot), foot[2] + TIP_ROOM)
    arms.touch({ARM: lowest}, TOUCH_FORCE, TOUCH_SPEED)


def _let_go(arms: Arms, highest: float) -> None:
    arms.let_go(ARM)
    shape_hand(arms, "wide")
    leave(arms, highest)
