"""The three pokes. What they do to the object is seen afterwards."""

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.sight import SeenObject
from devrobo.scenarios.tower.hand import (
    ARM,
    SPEED,
    TOUCH_FORCE,
    TOUCH_SPEED,
    across,
    at_height,
    come_over,
    downward,
    leave,
    tip_radius,
)
from devrobo.stacking.settings import Felt

POKE_HEIGHT = 0.025
RUN_UP, FOLLOW_THROUGH = 0.015, 0.015
POKE_SPEED = 0.2
LOWEST = 0.01
NEIGHBOURS = 0.1  # No loose object is higher.
DEPTH_UNIT = 0.2


def poke_front(arms: Arms, target: SeenObject) -> None:
    """Flick it along its length."""
    _flick(arms, target, downward(target.yaw), target.size[0])


def poke_side(arms: Arms, target: SeenObject) -> None:
    """Flick it across its width."""
    _flick(arms, target, across(target), target.size[1])


def poke_top(arms: Arms, target: SeenObject) -> Felt:
    """Come down on its middle with the thumb alone, and feel how deep that goes."""
    height = target.size[2]
    probe = Target(target.position, across(target), "thumb", "wide")
    come_over(arms, probe, NEIGHBOURS)
    arms.move({ARM: at_height(probe, height + LOWEST + tip_radius(arms))}, SPEED)
    arms.touch({ARM: at_height(probe, LOWEST + tip_radius(arms))}, TOUCH_FORCE, TOUCH_SPEED)
    stopped = arms.pose(ARM, "thumb").position[2] - tip_radius(arms)
    leave(arms, NEIGHBOURS)
    return {"depth": (1 - stopped / height, DEPTH_UNIT)}


def _flick(arms: Arms, target: SeenObject, rotation: Array, extent: float) -> None:
    forward = -rotation[:, 0]  # The thumb leads.
    touching = at_height(Target(target.position, rotation, "thumb", "pinch"), POKE_HEIGHT)
    touching = touching.shifted(-(extent / 2 + tip_radius(arms)) * forward)
    start = touching.shifted(-RUN_UP * forward)
    come_over(arms, start, NEIGHBOURS)
    arms.move({ARM: start}, SPEED)
    arms.move({ARM: touching.shifted(FOLLOW_THROUGH * forward)}, POKE_SPEED)
    arms.move({ARM: touching}, SPEED)
    leave(arms, NEIGHBOURS)
