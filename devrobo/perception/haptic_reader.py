"""Reads the state from one of the robot's own traces."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from devrobo.errors import BadInputError
from devrobo.perception.haptic_likeness import NEARLY_AS_NEAR, RADII, Likeness, Profile
from devrobo.robot.trace import Trace

if TYPE_CHECKING:
    from devrobo.perception.haptic_classifier import HapticClassifier


class HapticReader:
    """Rules out the states that feel plainly unlike a trace. The classifier judges among the rest.

    Args:
        samples: One sensing action's traces in each state, at least one.
    """

    def __init__(self, samples: Mapping[str, Sequence[Trace]]) -> None:
        self._states = list(samples)
        self._traces = [trace for traces in samples.values() for trace in traces]
        self._codes = np.repeat(range(len(samples)), [len(traces) for traces in samples.values()])
        self._likeness = likeness = Likeness([Profile.of(trace) for trace in self._traces])
        groups = [likeness.points[self._codes == code] for code in range(len(samples))]
        self._centres = np.array([group.mean(axis=0) for group in groups])
        radii = np.sqrt([group.var(axis=0).sum() for group in groups])
        self._reaches = np.maximum(RADII * radii, list(map(likeness.tolerance, self._centres)))

    def __call__(self, trace: Trace) -> dict[str, float] | None:
        """The probability of each state, or None for a trace unlike any."""
        point = self._likeness.point(Profile.of(trace))
        if len(point) != self._centres.shape[1]:
            raise BadInputError(
                f"The trace has {trace.wrenches.shape[1]} channel(s), and the samples have "
                f"{self._traces[0].wrenches.shape[1]}."
            )
        distances = np.linalg.norm(self._centres - point, axis=1)
        if not (within := distances <= self._reaches).any():
            return None
        weights = (within | (distances <= NEARLY_AS_NEAR * distances[within].min())).astype(float)
        if weights.sum() > 1:
            weights *= self._classifier.predict_proba([trace])[0] + np.finfo(float).tiny
        return dict(zip(self._states, (weights / weights.sum()).tolist(), strict=True))

    @cached_property
    def _classifier(self) -> "HapticClassifier":
        # It takes a second to import, and states that feel plainly different never need it.
        from devrobo.perception.haptic_classifier import HapticClassifier

        return HapticClassifier().fit(self._traces, self._codes)
