"""What the depth camera tells a behaviour."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.protocol import Reading


@dataclass(frozen=True)
class SeenObject:
    """An object on the table, by the smallest upright box around it, in the world frame.

    Attributes:
        name: Lasts from one look to the next.
        position: The box's centre.
        yaw: The direction of its length, from -π/2 to π/2.
        size: Its length, its width, which is no more than that, and its height.
        features: Of its shape, by name. Where `hidden` is above 0, something covers or borders
            it, and its box may be too short.
    """

    name: str
    position: Array
    yaw: float
    size: Array
    features: Mapping[str, float]


Look = Callable[[Reading], list[SeenObject]]
"""The objects in an image no older than a reading of the robot at rest."""


def choose(seen: list[SeenObject], name: str, near: ArrayLike | None) -> SeenObject:
    """The object of a name; without one, the nearest to a point; without that, the largest."""
    fitting = [each for each in seen if name in ("", each.name)]
    if not fitting:
        others = ", ".join(each.name for each in seen)
        raise DevroboError(
            ErrorCode.OBJECT_NOT_FOUND,
            f"The camera sees no object {name!r}. It sees: {others}."
            if others
            else "The camera sees nothing on the table. Lay the object in its view.",
        )
    if near is None:
        return max(fitting, key=lambda each: float(each.size.prod()))
    point = np.asarray(near)[:2]
    return min(fitting, key=lambda each: float(np.linalg.norm(each.position[:2] - point)))
