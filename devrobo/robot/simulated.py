"""The parts of a rig file that only the simulators read."""

from pydantic import NonNegativeFloat

from devrobo.config import Section
from devrobo.robot.calibration import Calibration


class Noise(Section):
    """Standard deviations of simulated sensor errors. Drift is per root second.

    Attributes:
        depth: At a depth of one metre.
        depth_holes: The share of pixels that measure nothing.
    """

    position: NonNegativeFloat = 0
    force: NonNegativeFloat = 0
    torque: NonNegativeFloat = 0
    force_bias: NonNegativeFloat = 0
    torque_bias: NonNegativeFloat = 0
    force_drift: NonNegativeFloat = 0
    torque_drift: NonNegativeFloat = 0
    depth: NonNegativeFloat = 0
    depth_holes: NonNegativeFloat = 0


class Simulated(Section):
    """How the simulated cell behaves.

    Attributes:
        actions: Whether its controllers offer their actions, as well as their topics.
        sleep: Whether MuJoCo skips objects at rest until something touches them.
        truth: How the cell really stands, if not as the rig's `calibration` says.
    """

    actions: bool = False
    sleep: bool = False
    truth: Calibration | None = None
