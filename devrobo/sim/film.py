"""A record of how the simulated scene moved, from which pictures are drawn."""

from dataclasses import dataclass

from devrobo.arrays import Array

FRAME_SECONDS = 0.1


@dataclass(frozen=True)
class Film:
    """The scene since the last placement, a frame every `FRAME_SECONDS` of robot time.

    Attributes:
        specimen: The xacro arguments of the object.
        frames: A row holds the rig's joints, in its order, and then the object's position,
            quaternion (w first) and joints.
    """

    specimen: dict[str, float]
    frames: Array
