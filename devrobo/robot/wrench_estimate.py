"""A wrench that the driver estimates from joint torques, with no sensor at the wrist."""

from pydantic import NonNegativeFloat

from devrobo.config import Section


class WrenchEstimate(Section):
    """The driver's settings: its inverse Jacobian is damped, and a dead band is subtracted."""

    damping: NonNegativeFloat
    force_dead_band: NonNegativeFloat
    torque_dead_band: NonNegativeFloat
