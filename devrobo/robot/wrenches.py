"""What a wrist's reading holds beside the contact: the tool's weight."""

from collections.abc import Callable

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig

GRAVITY = 9.81

Conversion = Callable[[Array, Array], Array]
"""From joint positions and a wrench for each arm, to other wrenches."""


def corrections(rig: Rig) -> list[Conversion]:
    """In order, what turns the drivers' wrenches into those of contact."""
    return _tool_load(rig, -1)


def distortions(rig: Rig) -> list[Conversion]:
    """In order, what turns the wrenches of contact into those that the drivers report."""
    return _tool_load(rig, 1)


def _tool_load(rig: Rig, sign: int) -> list[Conversion]:
    loads = {name: arm.load for name, arm in rig.calibration.arms.items() if arm.load}
    if not loads:
        return []
    kinematics = Kinematics(rig)

    def convert(positions: Array, wrenches: Array) -> Array:
        wrenches = wrenches.copy()
        for name, load in loads.items():
            _, axes = kinematics.frame(positions, rig.arm(name).hand.frame)
            pull = -sign * GRAVITY * axes[2]
            weight = np.concatenate([load.mass * pull, np.cross(load.moment, pull)])
            wrenches[list(rig.arms).index(name)] += weight
        return wrenches

    return [convert]
