"""What the robot felt during a motion."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from devrobo.arrays import Array

WRENCH_CHANNELS = ("fx", "fy", "fz", "tx", "ty", "tz")

Felt = tuple[float, Array, Array]
"""A robot time, and the tared wrenches and the joint positions then."""


def wrench_columns(arms: Iterable[str]) -> list[str]:
    """The names of the columns of a trace's wrenches."""
    return [f"{arm}_{channel}" for arm in arms for channel in WRENCH_CHANNELS]


@dataclass(frozen=True)
class Trace:
    """A row for each time.

    Attributes:
        wrenches: Tared, in the hands' frames: six columns for each arm.
        positions: A column for each of the rig's joints, where they were kept.
    """

    times: Array
    wrenches: Array
    positions: Array | None = None

    @classmethod
    def of(cls, felt: Sequence[Felt]) -> "Trace":
        """Gather readings."""
        if not felt:
            return cls(np.empty(0), np.empty((0, 0)))
        times, wrenches, positions = map(np.array, zip(*felt, strict=True))
        return cls(times, wrenches.reshape(len(times), -1), positions)
