"""A wrench that the driver estimates from joint torques, with no sensor at the wrist."""

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from devrobo.arrays import Array
from devrobo.config import Section

# At a singularity the joints feel nothing in one direction, and no gain can bring that back.
MOST_AMPLIFICATION = 50


class WrenchEstimate(Section):
    """The driver's settings: its inverse Jacobian is damped, and a dead band is subtracted."""

    damping: PositiveFloat
    force_dead_band: NonNegativeFloat
    torque_dead_band: NonNegativeFloat

    @property
    def dead_band(self) -> Array:
        """For each axis of a wrench."""
        return np.repeat([self.force_dead_band, self.torque_dead_band], 3)

    def gain(self, jacobian: Array) -> Array:
        """Times the true wrench, it gives the estimate before the dead band."""
        return _scaling(jacobian, 0, self.damping**2)

    def inverse_gain(self, jacobian: Array) -> Array:
        """Undoes `gain`, as far as the arm's posture allows."""
        return _scaling(jacobian, self.damping**2, self.damping**2 / MOST_AMPLIFICATION)


def _scaling(jacobian: Array, above: float, below: float) -> Array:
    """Scales the direction of each singular value s by (s² + above) / (s² + below)."""
    square, identity = jacobian @ jacobian.T, np.eye(len(jacobian))
    return np.asarray(np.linalg.solve(square + below * identity, square + above * identity))
