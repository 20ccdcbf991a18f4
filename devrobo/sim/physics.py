"""What a physics engine must offer to stand in for the rig."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.sim.items import Item, ObjectState

DepthImage = NDArray[np.float32]


class Reach(Protocol):
    """What a person at the table can do."""

    def put(self, items: Mapping[str, Item]) -> None:
        """Take every object away, and lay these down at rest."""

    def push(self, link: str, force: Array) -> None:
        """Hold a world-frame force on the origin of a robot's link, until it is given another."""


class Physics(Reach, Protocol):
    """A rig under joint impedance with gravity compensation, and the objects around it."""

    def step(self, setpoints: Array, velocities: Array) -> tuple[Array, Array]:
        """Advance one control period. Returns exact joint positions and external wrenches."""

    def object_states(self) -> dict[str, ObjectState]:
        """Where each object is, in the order in which they were given."""

    def depth(self) -> DepthImage:
        """What the rig's camera sees now, in metres along its axis. No time passes.

        As REP 117 has it, -inf is too near to measure and +inf too far.
        """

    def close(self) -> None:
        """Free what the engine holds."""
