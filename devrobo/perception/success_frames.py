"""Turns runs into frames at an even rate, in which no frame depends on what came after it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.robot.trace import Trace

FRAME_SECONDS = 0.1
FEWEST_FRAMES, MOST_FRAMES = 50, 200  # Of a usual run, if it has that many readings.
OVERRUN = 1.5  # Times the longest successful run.
MOST_UNEVEN = 4  # How many times longer or shorter than the usual one a successful run may be.
LEAST_JOINT_SCALE = 0.05
LARGEST_READING = 1e15
ROUNDING = 1e-3


@dataclass(frozen=True)
class Framing:
    """How one model sees runs. A frame is the mean of the readings since the frame before.

    Its channels are the wrenches, and with joints their positions and their overall speed.

    Attributes:
        step: Seconds between frames.
        longest: Seconds after which a run is overdue.
        wrenches: How many columns of those a run has, and `joints` of those.
    """

    step: float
    longest: float
    wrenches: int
    joints: int

    @classmethod
    def of(cls, traces: Sequence[Trace]) -> "Framing":
        """To suit these runs. Joints are used only if all of them have joints."""
        for number, trace in enumerate(traces, 1):
            if len(trace.times) < 3 or not np.median(np.diff(trace.times)) > 0:
                raise BadInputError(f"Run {number} needs at least 3 readings, at rising times.")
        seconds = np.array([trace.times[-1] - trace.times[0] for trace in traces])
        usual = float(np.median(seconds))
        for number, length in enumerate(seconds, 1):
            if not 1 / MOST_UNEVEN <= length / usual <= MOST_UNEVEN:
                raise BadInputError(
                    f"Run {number} takes {length:.3g} s, and most take about {usual:.3g} s. "
                    "Give whole runs of one behaviour."
                )
        period = max(float(np.median(np.diff(trace.times))) for trace in traces)
        step = max(period, min(FRAME_SECONDS, usual / FEWEST_FRAMES), usual / MOST_FRAMES)
        joints = min(0 if each.positions is None else each.positions.shape[-1] for each in traces)
        return cls(step, OVERRUN * float(seconds.max()), traces[0].wrenches.shape[-1], joints)

    def frames(self, trace: Trace) -> Array:
        """A row for each frame, up to the time at which the run is overdue."""
        readings, elapsed = self._readings(trace), trace.times - trace.times[0]
        count = int(min(elapsed[-1], self.longest) / self.step + ROUNDING) + 1
        ends = np.searchsorted(elapsed, (np.arange(count) + ROUNDING) * self.step)
        starts = np.minimum(np.append(0, ends[:-1]), ends - 1)  # A gap holds the last reading.
        sums = np.cumsum(np.vstack([np.zeros_like(readings[0]), readings]), axis=0)
        frames: Array = (sums[ends] - sums[starts]) / (ends - starts)[:, None]
        if not self.joints:
            return frames
        positions = frames[:, self.wrenches :]
        travel = np.linalg.norm(np.diff(positions, axis=0, prepend=positions[:1]), axis=1)
        return np.column_stack([frames, travel / self.step])

    def scales(self, frames: Array) -> Array:
        """How much each channel varies. The three axes of a force or a torque share one figure."""
        scales: Array = frames.std(axis=0)
        felt, moved = scales[: self.wrenches], scales[self.wrenches :]
        if self.wrenches % 3 == 0:
            felt[:] = np.sqrt(np.square(felt).reshape(-1, 3).mean(axis=1)).repeat(3)
        felt[felt == 0] = felt.max() or 1
        moved[:] = np.maximum(moved, LEAST_JOINT_SCALE)
        return scales

    def _readings(self, trace: Trace) -> Array:
        parts = {"wrench values": (trace.wrenches, self.wrenches)}
        if self.joints:
            positions = np.empty((0, 0)) if trace.positions is None else trace.positions
            parts["joint positions"] = positions, self.joints
        for name, (part, columns) in parts.items():
            if part.shape != (len(trace.times), columns):
                raise BadInputError(
                    f"The success model takes {columns} {name} at each time, and this run has "
                    f"{part.size / len(trace.times):g}. Fit a model on runs recorded alike."
                )
        readings = np.hstack([part for part, _ in parts.values()])
        if not (np.abs(readings) < LARGEST_READING).all():
            raise BadInputError("A run holds readings that are not finite. Check the sensors.")
        if not (np.isfinite(trace.times).all() and (np.diff(trace.times) >= 0).all()):
            raise BadInputError("A run's times must be finite, and must not go back.")
        return readings
