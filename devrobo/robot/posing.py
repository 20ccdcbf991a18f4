"""Poses a MuJoCo model of the rig, with no physics to move the joints that mimic others."""

from collections.abc import Callable, Sequence

import mujoco
import numpy as np

from devrobo.arrays import Array


def poser(data: mujoco.MjData, joints: Sequence[str]) -> Callable[[Array], None]:
    """A function that sets these joints and their mimics, and updates where everything is."""
    model, qpos = data.model, data.qpos
    columns = np.array([model.joint(joint).qposadr[0] for joint in joints])
    mimics = [
        (*model.jnt_qposadr[[model.eq_obj1id[row], model.eq_obj2id[row]]].tolist(), *law[:2])
        for row, law in enumerate(model.eq_data.tolist())
    ]

    def pose(positions: Array) -> None:
        qpos[columns] = positions
        for follower, leader, offset, factor in mimics:
            qpos[follower] = offset + factor * qpos.item(leader)
        mujoco.mj_kinematics(model, data)

    return pose
