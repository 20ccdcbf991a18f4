"""What a physics engine must offer to stand in for the rig."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.robot.description import Description

DepthImage = NDArray[np.float32]


@dataclass(frozen=True)
class ObjectState:
    """The truth about the object: its origin, its quaternion (w first) and its joint positions."""

    position: Array
    orientation: Array
    joints: Array

    @classmethod
    def unpack(cls, row: Array) -> "ObjectState | None":
        """From the three in one row, which is empty without an object."""
        return cls(row[:3], row[3:7], row[7:]) if len(row) else None


class Physics(Protocol):
    """A rig under joint impedance with gravity compensation, and at most one loose object."""

    def step(self, setpoints: Array, velocities: Array) -> tuple[Array, Array]:
        """Advance one control period. Returns exact joint positions and external wrenches."""

    def put(self, description: Description, position: Array, yaw: float) -> None:
        """Take the object away, if there is one, and lay this one down at rest."""

    def remove(self) -> None:
        """Take the object away."""

    def object_state(self) -> ObjectState | None:
        """Where the object is, or None without one."""

    def depth(self) -> DepthImage:
        """What the rig's camera sees now, in metres along its axis. No time passes.

        As REP 117 has it, -inf is too near to measure and +inf too far.
        """

    def close(self) -> None:
        """Free what the engine holds."""
