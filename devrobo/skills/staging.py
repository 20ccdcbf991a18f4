"""The part of a scenario that the simulated partner and the referee read. The robot never does."""

from pydantic import Field, NonNegativeFloat, PositiveFloat

from devrobo.config import DescriptionFile, Name, Section


class Preparation(Section):
    """How the simulated partner lays the object down to prepare a state."""

    yaw: float


class LooseObject(Section):
    """The object as the simulated partner makes and places it. The robot never reads this.

    Attributes:
        vary: The range of each xacro argument of the description.
        clear_radius: The partner waits while a fingertip is this near and below `clear_height`.
    """

    description: DescriptionFile
    position: tuple[float, float, float]
    position_scatter: NonNegativeFloat = 0
    yaw_scatter: NonNegativeFloat = 0
    clear_radius: PositiveFloat
    clear_height: PositiveFloat
    vary: dict[str, tuple[float, float]] = Field(default_factory=dict)


class Ruling(Section):
    """Success as the referee sees it: the object's origin this high, and no joint further open."""

    min_height: float
    max_joint: NonNegativeFloat


class Staging(Section):
    """The perceptual states, and the objects that the partner lays down to prepare them."""

    states: dict[Name, Preparation] = Field(min_length=2)
    object: LooseObject
