"""What a calibration moved and what it left unexplained, in millimetres and degrees."""

from math import degrees

import numpy as np

from devrobo.robot.calibration import Calibration, Offset
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import from_rpy, rotation_vector

Figures = dict[str, dict[str, float]]
"""By the name of a part or a fit, and then by unit."""

RESIDUAL_UNITS = {"force": ("N", 1), "torque": ("Nm", 1), "strays": ("touches", 1)}


def movements(rig: Rig, found: Calibration) -> Figures:
    """How far each part lies from where the rig had it, and the change in each load's mass."""
    moved: Figures = {}
    for name in rig.arms:
        old, new = rig.calibration.arm(name), found.arm(name)
        shift = np.linalg.norm(np.subtract(new.fingertips, old.fingertips))
        before, after = (arm.load.mass if arm.load else 0 for arm in (old, new))
        moved[f"{name}.base"] = _between(old.base, new.base)
        moved[f"{name}.fingertips"] = {"mm": 1000 * float(shift)}
        moved[f"{name}.load"] = {"kg": after - before}
    if rig.camera:
        moved["camera"] = _between(rig.calibration.camera, found.camera)
    return moved


def residuals(found: Calibration) -> Figures:
    """The calibration's own, with units."""
    figures: Figures = {}
    for name, value in found.residuals.items():
        unit, factor = RESIDUAL_UNITS.get(name.rpartition(".")[2], ("mm", 1000))
        figures[name] = {unit: factor * value}
    return figures


def table(title: str, figures: Figures) -> str:
    """A line for each name."""
    width, lines = max(map(len, figures)), [title]
    for name, values in figures.items():
        cells = (f"{value:8.{2 * (unit != 'touches')}f} {unit}" for unit, value in values.items())
        lines.append(f"  {name:{width}}{''.join(cells)}")
    return "\n".join(lines)


def _between(old: Offset, new: Offset) -> dict[str, float]:
    turn = rotation_vector(from_rpy(old.rpy).T @ from_rpy(new.rpy))
    shift = np.linalg.norm(np.subtract(new.xyz, old.xyz))
    return {"mm": 1000 * float(shift), "degrees": degrees(np.linalg.norm(turn))}
