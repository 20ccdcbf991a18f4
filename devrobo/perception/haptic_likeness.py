"""How far apart two wrench traces are in newtons, beside how much there is to feel in them.

The classifier puts every feature on one scale, so the faintest cue counts as much as the plainest.
Faint cues are those that a new specimen, drift or a dead band takes away. Here they count little.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from devrobo.perception.haptic_traces import Floats, check_traces
from devrobo.robot.trace import Trace

CONTRAST = 0.5  # Traces feel alike if they differ by less than this share of their size.
RADII = 2.5  # A group that scatters widely reaches this many of its radii.
NEARLY_AS_NEAR = 1.5
WINDOWS = 12
LEVER = 0.2  # Metres. A torque counts as the force that would cause it from so far.
SMOOTHING = 0.06  # Seconds. A bias at the edge of a dead band flickers from sample to sample.
STEADY_WEIGHT = 0.4  # What lasts throughout a trace says more of the sensor than of the object.
DURATION_WEIGHT = 1.5  # A guarded move that lasts 40% longer has met something else.
FAINTEST = 0.2  # Newtons. Even a silent trace has this size.

_NEWTONS = np.repeat([1, 1 / LEVER], 3)


class Profile(NamedTuple):
    """A trace in brief.

    Attributes:
        curves: For each channel, its course about its mean and its roughness above the least, in
            each of the overlapping windows, and last that mean and that least roughness.
    """

    curves: Floats
    log_duration: float

    @classmethod
    def of(cls, trace: Trace) -> "Profile":
        """Raises `BadInputError` if the trace is empty or not finite."""
        [wrenches] = check_traces([trace])
        duration = max(float(np.ptp(trace.times)), np.finfo(float).eps)
        width = max(1, round(len(wrenches) * min(SMOOTHING / duration, 1 / WINDOWS)))
        spans = sliding_window_view(wrenches, width, axis=0)
        forces = spans.mean(axis=2) * np.resize(_NEWTONS, wrenches.shape[1])
        offsets = np.linspace(0, 1, len(forces)) - np.linspace(0, 1, WINDOWS)[:, None]
        windows = np.exp(-0.5 * (offsets * WINDOWS) ** 2)
        windows /= windows.sum(axis=1, keepdims=True)
        course = windows @ forces
        roughness = np.sqrt(np.maximum(windows @ forces**2 - course**2, 0))
        steady = np.array([course.mean(axis=0), roughness.min(axis=0)])
        changing = np.vstack([course - steady[0], roughness - steady[1]]) / np.sqrt(WINDOWS)
        return cls(np.vstack([changing, STEADY_WEIGHT * steady]).T, float(np.log(duration)))


class Likeness:
    """A space in which one sensing action's traces are points, and distances are newtons."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        curves = np.array([profile.curves for profile in profiles])
        self._changing = np.ones(curves.shape[1:])
        self._changing[:, -2:] = 0
        squares = (curves**2 * self._changing).sum(axis=(1, 2))
        self._usual_size = max(float(np.sqrt(squares.mean())), FAINTEST)
        self.points = np.array([self.point(profile) for profile in profiles])

    def point(self, profile: Profile) -> Floats:
        """Where a trace lies."""
        return np.append(profile.curves, DURATION_WEIGHT * self._usual_size * profile.log_duration)

    def tolerance(self, centre: Floats) -> float:
        """Within this distance of a group's centre, a trace feels like it."""
        size = float(np.sqrt(centre[:-1] ** 2 @ self._changing.ravel()))
        return CONTRAST * max(size, self._usual_size)
