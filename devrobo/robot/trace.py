"""What the wrists felt during a motion."""

from dataclasses import dataclass

from devrobo.arrays import Array

WRENCH_CHANNELS = ("fx", "fy", "fz", "tx", "ty", "tz")


@dataclass(frozen=True)
class Trace:
    """Tared wrenches in the hands' frames: a row for each time, six columns for each arm."""

    times: Array
    wrenches: Array
