"""Replays a taught motion, moved to where its object lies now."""

from dataclasses import dataclass
from math import pi

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Motion
from devrobo.robot.rotations import from_rpy
from devrobo.robot.sight import SeenObject, choose
from devrobo.robot.trace import Trace
from devrobo.robot.trajectory import time_knots
from devrobo.skills.teaching.motion import Anchor, Following, Stretch, TaughtMotion

ELONGATED = 1.2  # Less than this, and the camera cannot tell which way an object points.
SIZE_TOLERANCE = 0.4
GRIP_SHARE = 0.02  # Of a finger joint's range, by which it stalls on what it grips.
GRIP_REACH = 0.05


@dataclass(frozen=True)
class _Shift:
    """A turn about the vertical through the taught object, and then a move."""

    pivot: Array
    turn: Array
    move: Array


def replay(arms: Arms, motion: TaughtMotion, follow: Following) -> Trace:
    """Go to its start through free space and follow it. Returns what was felt from there on."""
    seen = _find(arms, motion.anchor) if motion.anchor and follow != "nothing" else None
    shift = _shift(motion.anchor, seen, follow) if motion.anchor and seen else None
    every = np.vstack([stretch.positions for stretch in motion.stretches])
    used = [
        name
        for name, arm in arms.rig.arms.items()
        if np.ptp(every[:, arms.rig.span(arm)], axis=0).any()
    ]
    # All of it is planned first, so that a motion that is out of reach never begins.
    try:
        motions = [_plan(arms, stretch, used, shift) for stretch in motion.stretches]
    except DevroboError as error:
        hint = "The motion follows its object there, unless `follow` says otherwise."
        raise DevroboError(error.code, f"{error} {hint}") from None
    arms.move_joints(motions[0].path[0])
    with arms.recording() as trace:
        for each in motions:
            arms.run(each)
            if seen:
                _note_grips(arms, seen)
    return trace()


def _find(arms: Arms, anchor: Anchor) -> SeenObject:
    if arms.wanted_object:
        return arms.find()
    seen = arms.look()
    alike = [e for e in seen if (abs(np.log(e.size / anchor.size)) < SIZE_TOLERANCE).all()]
    if seen and not alike:
        size = " × ".join(f"{1000 * side:.0f}" for side in anchor.size)
        message = f"The camera sees nothing of {size} mm, like the object that this was taught on."
        raise DevroboError(ErrorCode.OBJECT_NOT_FOUND, message)
    return choose(alike, "", anchor.position)


def _shift(anchor: Anchor, seen: SeenObject, follow: Following) -> _Shift:
    points = follow == "pose" and anchor.size[0] > ELONGATED * anchor.size[1]
    angle = (seen.yaw - anchor.yaw + pi / 2) % pi - pi / 2 if points else 0.0
    pivot = np.array(anchor.position)
    return _Shift(pivot, from_rpy([0, 0, angle]), (seen.position - pivot) * [1, 1, 0])


def _plan(arms: Arms, stretch: Stretch, used: list[str], shift: _Shift | None) -> Motion:
    rig, kinematics = arms.rig, arms.kinematics
    path, forces = np.array(stretch.positions), np.array(stretch.forces)
    offsets = np.zeros_like(path)
    for row, (name, arm) in enumerate(rig.arms.items()):
        tip, span = arm.hand.first_tip, rig.span(arm)
        for knot in range(len(path) if name in used else 0):
            force = forces[knot, row]
            if shift:
                position, rotation = kinematics.pose(path[knot], name, tip)
                position = shift.pivot + shift.turn @ (position - shift.pivot) + shift.move
                path[knot] = kinematics.solve(
                    path[knot], name, tip, position, shift.turn @ rotation
                )
                force = shift.turn @ force
            if force.any():
                offsets[knot, span] = kinematics.deflection(path[knot], name, tip, force)[span]
    share = arms.guard.speed_share
    setpoints = (path + offsets).clip(rig.lower, rig.upper)
    times = np.array(stretch.times) / share
    return Motion(time_knots(rig.joints, times, setpoints, rig.top_speeds * share), path)


def _note_grips(arms: Arms, seen: SeenObject) -> None:
    """A hand that has stalled beside the object holds it, so motions are checked with it."""
    rig, guard = arms.rig, arms.guard
    stalled = abs(guard.setpoints - guard.reading.positions) > GRIP_SHARE * (rig.upper - rig.lower)
    for name, arm in rig.arms.items():
        gap = np.linalg.norm(arms.pose(name, arm.hand.first_tip).position - seen.position)
        if not stalled[rig.span(arm.hand)].any():
            arms.let_go(name)
        elif name not in guard.clearance.held and gap < np.linalg.norm(seen.size) / 2 + GRIP_REACH:
            arms.carry(name, seen.position, seen.size, from_rpy([0, 0, seen.yaw]))
