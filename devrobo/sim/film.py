"""A record of how the simulated scene moved, from which pictures are drawn."""

from dataclasses import dataclass

from devrobo.arrays import Array
from devrobo.skills.props import Specimen

FRAME_SECONDS = 0.1


@dataclass(frozen=True)
class Film:
    """The scene since the last placement, a frame every `FRAME_SECONDS` of robot time.

    Attributes:
        specimens: What was drawn for each object that is present.
        frames: A row holds the rig's joints, in its order, and then each object's position,
            quaternion (w first) and joints.
    """

    specimens: dict[str, Specimen]
    frames: Array
