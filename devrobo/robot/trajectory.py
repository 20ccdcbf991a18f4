"""Joint trajectories: how they are sampled, and how a path becomes one."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, pi

import numpy as np

from devrobo.arrays import Array

POINT_SPACING = 0.08
RAMP_SECONDS = 0.25


@dataclass(frozen=True)
class Trajectory:
    """Timed joint positions, as in `trajectory_msgs/JointTrajectory`.

    Attributes:
        times: Seconds from the start, strictly increasing.
        positions: One row for each time, one column for each joint.
        velocities: Like `positions`. With them the curve is cubic, without them straight.
    """

    joints: Sequence[str]
    times: Array
    positions: Array
    velocities: Array | None = None

    @property
    def duration(self) -> float:
        """The time of the last point."""
        return float(self.times[-1])

    def select(self, joints: Sequence[str]) -> "Trajectory":
        """The same motion for some of the joints, in their order."""
        columns = [self.joints.index(joint) for joint in joints]
        positions = self.positions.take(columns, axis=1)
        if (positions == positions[0]).all():  # Most joints rest, and one point says so as well.
            return Trajectory(joints, self.times[:1], positions[:1])
        velocities = None if self.velocities is None else self.velocities.take(columns, axis=1)
        return Trajectory(joints, self.times, positions, velocities)

    def sample(self, times: Array) -> tuple[Array, Array]:
        """Positions and velocities at these times. The ends are held."""
        if len(self.times) == 1:
            held = np.repeat(self.positions, len(times), axis=0)
            return held, np.zeros_like(held)
        segment = np.searchsorted(self.times[1:-1], times, side="right")
        length = (self.times[1:] - self.times[:-1])[segment, None]
        share = ((times - self.times[segment])[:, None] / length).clip(0, 1)
        start = self.positions[segment]
        slope = (self.positions[segment + 1] - start) / length
        first = last = slope
        if self.velocities is not None:
            first, last = self.velocities[segment], self.velocities[segment + 1]
        square, cube = 3 * slope - 2 * first - last, first + last - 2 * slope
        positions = start + length * share * (first + share * (square + share * cube))
        velocities = first + share * (2 * square + 3 * share * cube)
        return positions, velocities * (times <= self.times[-1])[:, None]

    def sample_every(self, period: float) -> tuple[Array, Array]:
        """Positions and velocities at each multiple of a period, through the end."""
        return self.sample(period * np.arange(int(self.duration / period) + 2, dtype=float))


def hold(joints: Sequence[str], positions: Array, seconds: float) -> Trajectory:
    """Come to rest at these positions. One point, because an empty trajectory stops nothing."""
    return Trajectory(joints, np.array([seconds]), positions[None].copy())


def time_path(joints: Sequence[str], knots: Array, seconds: float, top_speeds: Array) -> Trajectory:
    """Pass through evenly spaced knots at a steady pace, from rest to rest.

    Args:
        seconds: The time at the steady pace; the ramps add to it, and so do the speed limits.
        top_speeds: What no joint may exceed.
    """
    spacing = 1 / (len(knots) - 1)
    path = Trajectory(joints, np.linspace(0, 1, len(knots)), knots, _slopes(knots, spacing))
    _, slopes = path.sample(np.linspace(0, 1, 4 * len(knots)))
    # The margin covers the cubics that the controller fits between the points.
    steady = max(seconds, 1.1 * float((np.abs(slopes) / top_speeds).max()), RAMP_SECONDS)
    duration = steady + RAMP_SECONDS
    times = np.linspace(0, duration, ceil(duration / POINT_SPACING) + 1)
    gone, rising = _ramp(times)
    spared, falling = _ramp(times - steady)
    positions, slopes = path.sample(((gone - spared) / steady).clip(0, 1))
    velocities = slopes * ((rising - falling) / steady)[:, None]
    velocities[-1] = 0  # Controllers refuse even a rounding error here.
    return Trajectory(joints, times, positions, velocities)


def time_knots(joints: Sequence[str], times: Array, knots: Array, top_speeds: Array) -> Trajectory:
    """Pass through knots at their times, from rest to rest; or later, if the speeds demand it."""
    velocities = _slopes(knots, np.diff(times)[:, None])
    velocities[[0, -1]] = 0
    between = np.interp(np.arange(0, len(times) - 1, 0.125), np.arange(len(times)), times)
    _, speeds = Trajectory(joints, times, knots, velocities).sample(between)
    slowing = max(1.0, 1.02 * float((np.abs(speeds) / top_speeds).max()))
    return Trajectory(joints, times * slowing, knots, velocities / slowing)


def _slopes(knots: Array, spacing: float | Array) -> Array:
    """Slopes at the knots that keep each cubic between its two ends, and so within limits."""
    chords = np.diff(knots, axis=0) / spacing
    before, after = chords[:-1], chords[1:]
    agree = before * after > 0
    inner = np.divide(2 * before * after, before + after, out=np.zeros_like(after), where=agree)
    return np.vstack([chords[:1], inner, chords[-1:]])


def _ramp(times: Array) -> tuple[Array, Array]:
    """Distance and speed while easing from rest to a speed of one."""
    phase = pi * (times / RAMP_SECONDS).clip(0, 1)
    distance = RAMP_SECONDS * (phase - np.sin(phase)) / (2 * pi)
    return distance + (times - RAMP_SECONDS).clip(min=0), (1 - np.cos(phase)) / 2
