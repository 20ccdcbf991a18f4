"""Picks the block up, and sets it down."""

from dataclasses import replace
from math import pi

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.rotations import from_rpy
from devrobo.robot.sight import SeenObject
from devrobo.scenarios.drawer.hand import (
    ARM,
    DOWN_SPEED,
    UP,
    Workplace,
    downward,
    gap,
    tip_radius,
)

SHELF_RADIUS = 0.08
GRIP_HEIGHT = 0.018  # Of the thumb's tip, above the block's underside.
THUMB_ROOM = 0.008
NARROWEST_BLOCK = 0.033
LEAST_SQUEEZE = 0.005
LANDING_FORCE = 4.0
JAMMED_FORCE = 10.0
GRIP_SPEED = 0.15


def waiting_block(arms: Arms, place: Workplace) -> SeenObject | None:
    """What the camera sees at the shelf, if anything. The arms must be home."""
    near = (s for s in arms.look() if np.linalg.norm((s.position - place.shelf)[:2]) < SHELF_RADIUS)
    return next(near, None)


def lift_block(arms: Arms, place: Workplace) -> None:
    """Lift the block, if it is waiting, and put it down again."""
    if (block := waiting_block(arms, place)) and pick_up(arms, place, block):
        put_back(arms, place)


def pick_up(arms: Arms, place: Workplace, block: SeenObject) -> bool:
    """Pinch a block across its width, and raise it to the clear height. False if that fails."""
    rotation = downward(block.yaw % pi - pi / 2)
    foot = block.position - block.size[2] / 2 * UP
    closed = _gripping(arms, foot, rotation)
    aside = block.size[1] / 2 + THUMB_ROOM + tip_radius(arms)
    beside = Target(foot + GRIP_HEIGHT * UP - aside * rotation[:, 0], rotation, "thumb", "open")
    arms.move({ARM: place.above(beside)})
    if arms.touch({ARM: beside}, JAMMED_FORCE, 1.5 * DOWN_SPEED):
        return False
    arms.move({ARM: closed}, GRIP_SPEED)
    if not holds_block(arms):
        return False
    arms.carry(ARM, block.position, block.size, from_rpy([0, 0, block.yaw]))
    arms.move({ARM: place.above(closed)})
    return True


def holds_block(arms: Arms) -> bool:
    """Whether something as wide as a block keeps the hand from closing as far as it is told."""
    return gap(arms) > max(NARROWEST_BLOCK, gap(arms, arms.guard.setpoints) + LEAST_SQUEEZE)


def lower(arms: Arms, place: Workplace, spot: Array, rotation: Array) -> float:
    """Carry the block over a spot on the table, and down onto whatever is there: to this height."""
    landed = _gripping(arms, spot, rotation)
    arms.move({ARM: place.above(landed)})
    arms.touch({ARM: landed.shifted(-GRIP_HEIGHT / 3 * UP)}, LANDING_FORCE, DOWN_SPEED)
    arms.take_over()  # After a touch, the next motion would first ease the grip.
    return float(arms.pose(ARM, "thumb").position[2] - landed.position[2])


def put_back(arms: Arms, place: Workplace) -> None:
    """Return the block that the hand holds to the shelf."""
    thumb = arms.pose(ARM, "thumb")
    arms.move({ARM: place.above(replace(thumb, posture="pinch"))})
    lower(arms, place, np.array(place.shelf), place.sideways)
    release(arms, place)


def release(arms: Arms, place: Workplace) -> None:
    """Open the hand, and raise it clear."""
    thumb = arms.pose(ARM, "thumb")
    aside = replace(thumb, posture="open").shifted(-THUMB_ROOM * thumb.rotation[:, 0])
    arms.let_go(ARM)
    arms.move({ARM: aside}, GRIP_SPEED)
    arms.move({ARM: place.above(aside)})


def _gripping(arms: Arms, foot: Array, rotation: Array) -> Target:
    """The closed hand, evenly about a block that stands on this point."""
    hand, joints = arms.rig.arm(ARM).hand, arms.rig.home.copy()
    joints[arms.rig.span(hand)] = hand.posture("pinch")
    aside = gap(arms, joints) / 2 + hand.tip_radius
    return Target(foot + GRIP_HEIGHT * UP - aside * rotation[:, 0], rotation, "thumb", "pinch")
