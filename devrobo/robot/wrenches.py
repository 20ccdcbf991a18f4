"""What a wrist's reading holds beside the contact: the tool's weight, and an estimate's errors."""

from collections.abc import Callable

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.robot.wrench_estimate import WrenchEstimate

GRAVITY = 9.81
SAME_POSTURE = 0.02  # Radians within which an estimate's gain is not worked out anew.

Conversion = Callable[[Array, Array], Array]
"""From joint positions and a wrench for each arm, to other wrenches."""


def corrections(rig: Rig) -> list[Conversion]:
    """In order, what turns the drivers' wrenches into those of contact.

    What a dead band has hidden stays hidden: an axis that reads zero is taken at its word.
    """
    if not any(arm.wrench_estimate for arm in rig.arms.values()):
        return _tool_load(rig, -1)
    band, amplify = _dead_bands(rig), _Gains(rig, WrenchEstimate.inverse_gain)

    def restore(positions: Array, wrenches: Array) -> Array:
        if not np.count_nonzero(wrenches):
            return wrenches
        return amplify(positions, wrenches + band * np.sign(wrenches))

    return [restore, *_tool_load(rig, -1)]


def distortions(rig: Rig) -> list[Conversion]:
    """In order, what turns the wrenches of contact into those that the drivers report."""
    if not any(arm.wrench_estimate for arm in rig.arms.values()):
        return _tool_load(rig, 1)
    band = _dead_bands(rig)

    def deaden(_: Array, wrenches: Array) -> Array:
        return np.asarray(wrenches - np.minimum(np.maximum(wrenches, -band), band))

    return [*_tool_load(rig, 1), _Gains(rig, WrenchEstimate.gain), deaden]


def _dead_bands(rig: Rig) -> Array:
    estimates = [arm.wrench_estimate for arm in rig.arms.values()]
    return np.array([each.dead_band if each else np.zeros(6) for each in estimates])


class _Gains:
    """Multiplies each estimated wrench by a matrix that depends on its arm's posture."""

    def __init__(self, rig: Rig, gain: Callable[[WrenchEstimate, Array], Array]) -> None:
        self._rig, self._gain, self._kinematics = rig, gain, Kinematics(rig)
        self._matrix = np.eye(6 * len(rig.arms))
        self._posture = np.full(len(rig.joints), np.inf)

    def __call__(self, positions: Array, wrenches: Array) -> Array:
        moved = positions - self._posture
        if moved.dot(moved) > SAME_POSTURE**2:
            self._posture = positions.copy()
            for row, (name, arm) in enumerate(self._rig.arms.items()):
                if arm.wrench_estimate:
                    axes = slice(6 * row, 6 * row + 6)
                    jacobian = self._kinematics.jacobian(positions, name)
                    self._matrix[axes, axes] = self._gain(arm.wrench_estimate, jacobian)
        return np.asarray(self._matrix.dot(wrenches.ravel())).reshape(-1, 6)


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
