"""From a person's unsteady demonstration to a motion that the robot can follow."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import binary_closing, gaussian_filter1d, maximum_filter1d

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import from_rpy
from devrobo.robot.sight import SeenObject
from devrobo.robot.trace import Trace
from devrobo.skills.teaching.motion import LONGEST_SECONDS, Anchor, Stretch, TaughtMotion

STEP = 0.01
KNOT_STEPS = 5
BLUR_STEPS = 10  # A tenth of a second: under a tremor's period, and over a gesture's.
LONGEST_PAUSE_KNOTS = 10
RESTING_SHARE = 0.01  # Of a joint's top speed.
LEAST_TRAVEL = 0.005  # Of a joint's range.
SPEED_MARGIN = 0.8
TOP_ACCELERATION = 4.0  # In top speeds a second.
LEAST_FORCE = 3.0  # Less is the drag of guiding, and no contact.
ANCHOR_REACH = 0.04  # From a tip, which lies between its fingers, to the object's box.


def smooth(rig: Rig, shown: Trace, seen: list[SeenObject]) -> TaughtMotion:
    """Blur tremor away, shorten pauses, and slow down wherever the joints could not keep up."""
    assert shown.positions is not None
    if not 0 < (seconds := float(np.ptp(shown.times))) <= LONGEST_SECONDS + 1:
        raise BadInputError(f"A motion may last up to {LONGEST_SECONDS} s, not {seconds:.0f} s.")
    times = np.arange(shown.times[0], shown.times[-1], STEP)
    positions, wrenches = (
        np.column_stack([np.interp(times, shown.times, column) for column in table.T])
        for table in (shown.positions, shown.wrenches)
    )
    ranges = np.minimum(rig.upper - rig.lower, 2 * np.pi)
    for joint in np.flatnonzero(np.ptp(positions, axis=0) < LEAST_TRAVEL * ranges):
        positions[:, joint] = np.median(positions[:, joint])  # An encoder's noise is no motion.
    if not np.ptp(positions, axis=0).any():
        raise BadInputError("Nothing moved, so nothing was taught. Guide an arm or a hand.")

    kinematics = Kinematics(rig)
    stretches = [
        _stretch(rig, kinematics, positions[first : last + 1], wrenches[first : last + 1])
        for first, last in pairwise(_cuts(rig, positions))
    ]
    anchor = _anchor(rig, kinematics, positions[::KNOT_STEPS], seen)
    return TaughtMotion(joints=rig.joints, arms=list(rig.arms), anchor=anchor, stretches=stretches)


def _cuts(rig: Rig, positions: Array) -> list[int]:
    """Where the hands start or stop moving. A gripper takes goals, and cannot follow a path."""
    hands = ~rig.is_arm_joint
    speeds = abs(np.diff(positions[:, hands], axis=0)) / STEP / rig.top_speeds[hands]
    gap = 3 * BLUR_STEPS
    moving = np.pad(speeds.max(axis=1) > 5 * RESTING_SHARE, gap)
    moving = binary_closing(moving, np.ones(gap))[gap:-gap]
    return sorted({0, *(np.flatnonzero(np.diff(moving)) + 1).tolist(), len(positions) - 1})


def _stretch(rig: Rig, kinematics: Kinematics, positions: Array, wrenches: Array) -> Stretch:
    def blurred(table: Array) -> Array:
        padded = np.pad(table, [(4 * BLUR_STEPS, 4 * BLUR_STEPS + KNOT_STEPS), (0, 0)], "edge")
        return np.asarray(gaussian_filter1d(padded, BLUR_STEPS, axis=0, mode="nearest"))[
            ::KNOT_STEPS
        ]

    knots, step = blurred(positions).clip(rig.lower, rig.upper), STEP * KNOT_STEPS
    forces = _exerted(rig, kinematics, knots, blurred(wrenches))
    speeds = np.diff(knots, axis=0, prepend=knots[:1]) / step / rig.top_speeds
    pressing = abs(np.diff(forces, axis=0, prepend=forces[:1])).max(axis=(1, 2)) > LEAST_FORCE / 3
    busy = (abs(speeds).max(axis=1) > RESTING_SHARE) | pressing
    kept = maximum_filter1d(busy, LONGEST_PAUSE_KNOTS + 1)
    kept[[0, -1]] = True
    knots, forces = knots[kept], forces[kept]

    speeds = np.diff(knots, axis=0) / step / rig.top_speeds
    surges = abs(np.diff(speeds, axis=0, prepend=0)).max(axis=1) / step / TOP_ACCELERATION
    slowing = np.max([abs(speeds).max(axis=1) / SPEED_MARGIN, surges**0.5], axis=0).clip(min=1)
    slowing = gaussian_filter1d(maximum_filter1d(slowing, 9), 2, truncate=2)
    return Stretch(
        times=np.cumsum([0, *(step * slowing)]).round(4).tolist(),
        positions=knots.round(6).tolist(),
        forces=forces.round(2).tolist(),
    )


def _exerted(rig: Rig, kinematics: Kinematics, knots: Array, wrenches: Array) -> Array:
    """The force of each hand on the world, up to half of what the rig allows."""
    frames = [arm.hand.frame for arm in rig.arms.values()]
    axes = np.array([[kinematics.frame(knot, frame)[1] for frame in frames] for knot in knots])
    forces = -np.einsum("kaij,kaj->kai", axes, wrenches.reshape(len(knots), -1, 6)[:, :, :3])
    size = np.linalg.norm(forces, axis=2, keepdims=True).clip(min=1e-9)
    fading_in = (2 * (size - LEAST_FORCE / 2)).clip(0, size)
    return np.asarray(forces / size * fading_in.clip(max=rig.limits.force / 2))


def _anchor(
    rig: Rig, kinematics: Kinematics, knots: Array, seen: list[SeenObject]
) -> Anchor | None:
    """The object that a moving hand came to first."""
    moving = {
        name: arm for name, arm in rig.arms.items() if np.ptp(knots[:, rig.span(arm)], axis=0).any()
    }
    if not (moving and seen):
        return None
    tips = np.array(
        [
            [
                kinematics.pose(knot, name, tip)[0]
                for name, arm in moving.items()
                for tip in arm.hand.tips
            ]
            for knot in knots
        ]
    )
    outside = [abs((tips - e.position) @ from_rpy([0, 0, e.yaw])) - e.size / 2 for e in seen]
    gaps = np.linalg.norm(np.clip(outside, 0, None), axis=3).min(axis=2)
    if gaps.min() > ANCHOR_REACH:
        return None
    moment = (gaps.min(axis=0) <= ANCHOR_REACH).argmax()
    first = seen[gaps[:, moment].argmin()]
    return Anchor(position=tuple(first.position), yaw=first.yaw, size=tuple(first.size))
