"""A wrench that the driver estimates from joint torques, with no sensor at the wrist."""

from functools import cache
from math import hypot

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from devrobo.arrays import Array
from devrobo.config import Section

# At a singularity the joints feel nothing in one direction, and no gain can bring that back.
MOST_AMPLIFICATION = 50
# Joint states and wrenches arrive apart, so an axis that was zero may not be quite that when it is
# turned back. Under this share of the dead band, a reading gets only part of the band back.
DOUBTFUL_SHARE = 0.1


class WrenchEstimate(Section):
    """The driver's settings: its inverse Jacobian is damped, and a dead band is subtracted.

    As in lbr_fri_ros2_stack's `WrenchEstimator`, the dead band lies along the base's axes. `deaden`
    and `revive` take a row of force above a row of torque.
    """

    damping: PositiveFloat
    force_dead_band: NonNegativeFloat
    torque_dead_band: NonNegativeFloat

    def gain(self, jacobian: Array) -> Array:
        """Times the true wrench, it gives the estimate before the dead band."""
        return _scaling(jacobian, 0, self.damping**2)

    def inverse_gain(self, jacobian: Array) -> Array:
        """Undoes `gain`, as far as the arm's posture allows."""
        return _scaling(jacobian, self.damping**2, self.damping**2 / MOST_AMPLIFICATION)

    def hides(self, wrench: Array) -> bool:
        """Whether the dead band swallows all of a wrench, whichever way its axes lie."""
        fx, fy, fz, *torque = wrench.tolist()
        return hypot(fx, fy, fz) < self.force_dead_band and hypot(*torque) < self.torque_dead_band

    def deaden(self, rows: Array) -> Array:
        """Subtract the dead band."""
        return np.asarray(rows - self._within_band(rows))

    def revive(self, rows: Array) -> Array:
        """Give the dead band back. An axis that reads zero is taken at its word."""
        return np.asarray(rows + self._within_band(rows / DOUBTFUL_SHARE))

    def _within_band(self, rows: Array) -> Array:
        low, high = _band(self.force_dead_band, self.torque_dead_band)
        return np.asarray(np.minimum(np.maximum(rows, low), high))


@cache
def _band(force: float, torque: float) -> tuple[Array, Array]:
    """In the rows' own shape, since broadcasting costs more than the arithmetic."""
    high = np.repeat([[force], [torque]], 3, axis=1)
    return -high, high


def _scaling(jacobian: Array, above: float, below: float) -> Array:
    """Scales the direction of each singular value s by (s² + above) / (s² + below)."""
    square, identity = jacobian @ jacobian.T, np.eye(len(jacobian))
    return np.asarray(np.linalg.solve(square + below * identity, square + above * identity))
