"""How the one hand, a parallel gripper, comes to an object, holds it and leaves."""

from math import pi

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.rotations import from_rpy
from devrobo.robot.sight import SeenObject

ARM = "right"
UP = np.array([0.0, 0.0, 1.0])
CLEARANCE = 0.025
CEILING = 0.385  # As high as the thumb reaches over the whole workplace.
SPEED = 0.45
TOUCH_SPEED, TOUCH_FORCE = 0.04, 3.0
JAMMED_FORCE = 12.0
LEAST_SQUEEZE = 0.004
NEAR_HOME = 0.03


def downward(heading: float) -> Array:
    """A hand that points down, its fingers at this heading from its thumb or the opposite one."""
    return from_rpy([pi, 0, heading % pi])


def across(target: SeenObject) -> Array:
    """A hand whose jaws close on an object's width."""
    return downward(pi / 2 + (0 if is_round(target) else target.yaw))


def is_round(target: SeenObject) -> bool:
    """Whether its outline is."""
    return target.features["round"] > 0.5


def tip_radius(arms: Arms) -> float:
    """Of the hand's fingertips."""
    return arms.rig.arm(ARM).hand.tip_radius


def at_height(target: Target, height: float) -> Target:
    """The same, straight above or below."""
    return target.shifted((min(height, CEILING) - target.position[2]) * UP)


def thumb_offset(arms: Arms, joints: Array) -> float:
    """How far the thumb lies from the hand's axis at these joint positions: a negative number."""
    origin, axes = arms.kinematics.frame(joints, arms.rig.arm(ARM).hand.frame)
    return float((arms.kinematics.pose(joints, ARM, "thumb")[0] - origin) @ axes[:, 0])


def centred(arms: Arms, point: Array, rotation: Array, posture: str) -> Target:
    """The hand with its axis through a point, and its thumb's tip as high as that."""
    offset = thumb_offset(arms, _with_posture(arms, posture))
    return Target(point + offset * rotation[:, 0], rotation, "thumb", posture)


def shape_hand(arms: Arms, posture: str) -> None:
    """Open or close the jaws, and keep the arm still."""
    arms.move_joints(_with_posture(arms, posture))


def is_gripping(arms: Arms) -> bool:
    """Whether something keeps the jaws from closing as far as they are told."""
    told, measured = arms.guard.setpoints, arms.guard.reading.positions
    return thumb_offset(arms, told) - thumb_offset(arms, measured) > LEAST_SQUEEZE


def come_over(arms: Arms, target: Target, highest: float) -> None:
    """From home to above a target, over things this high."""
    clear, thumb = highest + CLEARANCE, arms.pose(ARM, "thumb")
    if thumb.position[2] < clear:
        arms.move({ARM: at_height(thumb, clear)}, SPEED)
    arms.move({ARM: at_height(target, clear)}, SPEED)


def leave(arms: Arms, highest: float) -> None:
    """Rise over things this high, and come down only where that is safe: at home."""
    thumb, home = arms.pose(ARM, "thumb"), _home(arms)
    clear = max(highest + CLEARANCE, thumb.position[2])
    arms.move({ARM: at_height(thumb, clear)}, SPEED)
    if clear > home.position[2]:
        arms.move({ARM: at_height(home, clear)}, SPEED)
    arms.go_home()


def park(arms: Arms) -> None:
    """Set down what is held, on whatever is under it, and go home over any tower."""
    thumb = arms.pose(ARM, "thumb")
    if np.linalg.norm((thumb.position - _home(arms).position)[:2]) > NEAR_HOME:
        if is_gripping(arms):
            lowest = Target(
                *arms.kinematics.pose(arms.guard.setpoints, ARM, "thumb"), "thumb", "pinch"
            )
            arms.touch({ARM: at_height(lowest, 2 * tip_radius(arms))}, TOUCH_FORCE, TOUCH_SPEED)
        arms.let_go(ARM)
        shape_hand(arms, "wide")
        leave(arms, CEILING)
    arms.let_go(ARM)
    arms.go_home()


def _home(arms: Arms) -> Target:
    return Target(*arms.kinematics.pose(arms.rig.home, ARM, "thumb"), tip="thumb")


def _with_posture(arms: Arms, posture: str) -> Array:
    hand, joints = arms.rig.arm(ARM).hand, arms.guard.setpoints.copy()
    joints[arms.rig.span(hand)] = hand.posture(posture)
    return joints
