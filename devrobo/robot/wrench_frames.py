"""Brings a wrench from the frame of a wrist's sensor into that of its hand."""

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig


def to_hand_frame(rig: Rig, arm: str, frame: str) -> Array:
    """The matrix that does so, given a link that is fixed to the hand.

    Any other is refused: in the base's axes, say, the point that torques are about is unknown.
    """
    hand = rig.arm(arm).hand.frame
    if frame not in (links := rig.model.fixed_to(hand)):
        raise DevroboError(
            ErrorCode.SENSOR_FAULT,
            f"The {arm} wrench comes in the frame {frame!r}, which is no link fixed to its hand. "
            f"Set its broadcaster's frame_id to the one that it measures in: {', '.join(links)}.",
        )
    kinematics = Kinematics(rig)
    (origin, axes), (centre, turned) = (kinematics.frame(rig.home, name) for name in (hand, frame))
    rotation, lever = axes.T @ turned, (centre - origin) @ axes
    moment = np.cross(lever, rotation, axis=0)
    return np.block([[rotation, np.zeros((3, 3))], [moment, rotation]])
