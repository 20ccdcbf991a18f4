"""Grasping, releasing and stacking."""

from dataclasses import dataclass

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.sight import SeenObject
from devrobo.scenarios.tower.hand import ARM, CLEARANCE, SPEED, UP, Hand, at_height
from devrobo.scenarios.tower.poking import NEIGHBOURS
from devrobo.stacking.settings import Felt

LOWEST_GRIP = 0.011
UNDER_MIDDLE = 0.021  # The jaw across from the thumb is shorter, and must pass a ball's equator.
CARRYING_SPEED = 0.3
DESCENT_SPEED, JAMMED_FORCE = 0.1, 12.0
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


def grasp(arms: Arms, target: SeenObject, arm: str = ARM) -> Felt:
    """Pinch it, lift it a little, and set it down."""
    hand, held = Hand(arms, arm), False
    if grip := _pick(hand, target, NEIGHBOURS):
        hand.move(grip.at(_foot(target) + LIFT * UP))
        held = hand.is_gripping
        _set_down(hand, grip, _foot(target))
    hand.let_go(NEIGHBOURS)
    return {"held": (float(held), 0.25)}


def release(arms: Arms, target: SeenObject, arm: str = ARM) -> None:
    """Pinch it, lift it a little, and let it drop."""
    hand = Hand(arms, arm)
    if grip := _pick(hand, target, NEIGHBOURS):
        hand.move(grip.at(_foot(target) + LIFT * UP))
    hand.let_go(NEIGHBOURS)


def stack(arms: Arms, top: SeenObject, pile: SeenObject, highest: float, arm: str = ARM) -> bool:
    """Carry an object over a pile's middle, lower it until it meets that, and let go."""
    hand = Hand(arms, arm)
    if grip := _pick(hand, top, highest):
        summit, clear = _foot(pile) + pile.size[2] * UP, (highest + CLEARANCE / 2) * UP
        for foot in (_foot(top) + clear, _foot(pile) + clear):
            lifted = grip.at(foot)
            hand.move(at_height(lifted, lifted.position[2]), CARRYING_SPEED)
        _set_down(hand, grip, summit)
        highest = max(highest, summit[2] + top.size[2])
    hand.let_go(highest)
    return grip is not None


def _foot(target: SeenObject) -> Array:
    return np.asarray(target.position * [1, 1, 0])


def _pick(hand: Hand, target: SeenObject, highest: float) -> Grip | None:
    """Come down astride an object and close on it. None if the hand is stopped, or stays empty."""
    rotation, height = hand.across(target), max(LOWEST_GRIP, target.size[2] / 2 - UNDER_MIDDLE)
    astride = hand.centred(_foot(target) + height * UP, rotation, "wide")
    hand.come_over(astride, highest)
    hand.move(at_height(astride, target.size[2] + HOVER))
    if hand.touch(astride, JAMMED_FORCE, DESCENT_SPEED) or not hand.close_on(target):
        return None
    return Grip(hand.centred(height * UP, rotation, "pinch"))


def _set_down(hand: Hand, grip: Grip, foot: Array) -> None:
    """Lower the object to a point, and past it into whatever is hollow."""
    hand.move(grip.at(foot + HOVER * UP), SPEED / 2)
    hand.touch(at_height(grip.at(foot), foot[2] + TIP_ROOM))
