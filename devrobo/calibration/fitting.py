"""What every fit must show before it is believed."""

from collections.abc import Sequence
from math import degrees, radians

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode

# How far each base, each hand and the camera may be from where the rig file has them.
SHIFT_TOLERANCE = 0.03
TURN_TOLERANCE = radians(3)
TOLERANCE = f"{1000 * SHIFT_TOLERANCE:g} mm and {degrees(TURN_TOLERANCE):g}°"

LEVER = 0.5  # Fits hold an angle as the arc at this radius, so that all unknowns are lengths.
LEAST_NOISE = 0.0005  # A few measurements may agree better than this by luck.
MOST_UNCERTAINTY = 0.004


def refusal(cause: str, remedy: str) -> DevroboError:
    """The error for a measurement that cannot be trusted."""
    return DevroboError(ErrorCode.FAILED, f"The calibration was refused: {cause}. {remedy}")


def rms(residuals: Array) -> float:
    """The root mean square."""
    return float(np.sqrt(np.square(residuals).mean()))


def require_determined(jacobian: Array, noise: float, names: Sequence[str], remedy: str) -> None:
    """Refuse a fit that leaves an unknown, a column of its Jacobian, too uncertain."""
    information = jacobian.T @ jacobian / max(noise, LEAST_NOISE) ** 2
    deviations = np.sqrt(np.linalg.inv(information + np.eye(len(names))).diagonal())
    if deviations.max() > MOST_UNCERTAINTY:
        raise refusal(f"what was measured does not determine {names[deviations.argmax()]}", remedy)
