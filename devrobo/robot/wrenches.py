"""What a wrist's reading holds beside the contact: the tool's weight, and an estimate's errors."""

from collections.abc import Callable
from xml.etree import ElementTree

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
    """In order, what turns the drivers' wrenches into those of contact."""
    return [*(each.correct for each in _estimators(rig)), *_tool_load(rig, -1)]


def distortions(rig: Rig) -> list[Conversion]:
    """In order, what turns the wrenches of contact into those that the drivers report."""
    return [*_tool_load(rig, 1), *(each.distort for each in _estimators(rig))]


class _Estimator:
    """One arm's wrench estimate, forwards or backwards: it keeps one gain, so use it one way."""

    def __init__(self, rig: Rig, name: str, settings: WrenchEstimate) -> None:
        arm, self._kinematics = rig.arms[name], Kinematics(rig)
        self._name, self._row, self._hand = name, list(rig.arms).index(name), arm.hand.frame
        self._settings, self._span = settings, rig.span(arm)
        mount = f"joint[@name='{arm.joints[0]}']/parent"
        [base] = ElementTree.fromstring(rig.model.urdf).findall(mount)
        self._to_base = self._kinematics.frame(rig.home, base.attrib["link"])[1].T
        self._posture, self._gain = np.full(len(arm.joints), np.inf), np.eye(6)

    def distort(self, positions: Array, wrenches: Array) -> Array:
        wrenches = wrenches.copy()
        shrunk = self._gain_at(positions, self._settings.gain).dot(wrenches[self._row])
        if self._settings.hides(shrunk):
            wrenches[self._row] = 0
        else:
            wrenches[self._row] = self._along_base(positions, shrunk, self._settings.deaden)
        return wrenches

    def correct(self, positions: Array, wrenches: Array) -> Array:
        if not np.count_nonzero(wrenches[self._row]):
            return wrenches
        wrenches = wrenches.copy()
        shrunk = self._along_base(positions, wrenches[self._row], self._settings.revive)
        wrenches[self._row] = self._gain_at(positions, self._settings.inverse_gain).dot(shrunk)
        return wrenches

    def _gain_at(self, positions: Array, gain: Callable[[Array], Array]) -> Array:
        moved = positions[self._span] - self._posture
        if moved.dot(moved) > SAME_POSTURE**2:
            self._posture = positions[self._span].copy()
            self._gain = gain(self._kinematics.jacobian(positions, self._name))
        return self._gain

    def _along_base(
        self, positions: Array, wrench: Array, change: Callable[[Array], Array]
    ) -> Array:
        axes = self._to_base.dot(self._kinematics.frame(positions, self._hand)[1])
        return np.asarray(change(wrench.reshape(2, 3).dot(axes.T)).dot(axes)).ravel()


def _estimators(rig: Rig) -> list[_Estimator]:
    return [
        _Estimator(rig, name, arm.wrench_estimate)
        for name, arm in rig.arms.items()
        if arm.wrench_estimate
    ]


def _tool_load(rig: Rig, sign: int) -> list[Conversion]:
    loads = {name: arm.load for name, arm in rig.calibration.arms.items() if arm.load}
    if not loads:
        return []
    kinematics, axes = Kinematics(rig), np.eye(3)
    # Times the upward direction in a hand's frame, each of these gives its load's wrench.
    weights = [
        (
            list(rig.arms).index(name),
            rig.arm(name).hand.frame,
            -sign * GRAVITY * np.vstack([load.mass * axes, np.cross(load.moment, axes).T]),
        )
        for name, load in loads.items()
    ]

    def convert(positions: Array, wrenches: Array) -> Array:
        wrenches = wrenches.copy()
        for row, frame, weight in weights:
            wrenches[row] += weight.dot(kinematics.frame(positions, frame)[1][2])
        return wrenches

    return [convert]
