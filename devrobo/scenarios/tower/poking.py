"""The three pokes. What they do to the object is seen afterwards."""

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.sight import SeenObject
from devrobo.scenarios.tower.hand import ARM, Hand, at_height
from devrobo.stacking.settings import Felt

POKE_HEIGHT = 0.025
RUN_UP, FOLLOW_THROUGH = 0.015, 0.015
POKE_SPEED = 0.2
LOWEST = 0.01
NEIGHBOURS = 0.1  # No loose object is higher.
DEPTH_UNIT = 0.2


def poke_front(arms: Arms, target: SeenObject, arm: str = ARM) -> None:
    """Flick it along its length."""
    hand = Hand(arms, arm)
    _flick(hand, target, hand.downward(target.yaw), target.size[0])


def poke_side(arms: Arms, target: SeenObject, arm: str = ARM) -> None:
    """Flick it across its width."""
    hand = Hand(arms, arm)
    _flick(hand, target, hand.across(target), target.size[1])


def poke_top(arms: Arms, target: SeenObject, arm: str = ARM) -> Felt:
    """Come down on its middle with the thumb alone, and feel how deep that goes."""
    hand, height = Hand(arms, arm), target.size[2]
    probe = Target(target.position, hand.across(target), "thumb", "wide")
    hand.come_over(probe, NEIGHBOURS)
    hand.move(at_height(probe, height + LOWEST + hand.tip_radius))
    hand.touch(at_height(probe, LOWEST + hand.tip_radius))
    stopped = hand.thumb.position[2] - hand.tip_radius
    hand.leave(NEIGHBOURS)
    return {"depth": (1 - stopped / height, DEPTH_UNIT)}


def _flick(hand: Hand, target: SeenObject, rotation: Array, extent: float) -> None:
    forward = -rotation[:, 0]  # The thumb leads.
    touching = at_height(Target(target.position, rotation, "thumb", "pinch"), POKE_HEIGHT)
    touching = touching.shifted(-(extent / 2 + hand.tip_radius) * forward)
    start = touching.shifted(-RUN_UP * forward)
    hand.come_over(start, NEIGHBOURS)
    hand.move(start)
    hand.move(touching.shifted(FOLLOW_THROUGH * forward), POKE_SPEED)
    hand.move(touching)
    hand.leave(NEIGHBOURS)
