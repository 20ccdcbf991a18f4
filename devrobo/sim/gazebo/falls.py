"""Notices objects in free fall, for which Gazebo takes finer steps.

DART finds a contact only after a step has made it, and undoes the overlap at 1 mm a second. At the
usual step, what drops 6 cm would go through a cup's floor and stay there.
"""

FINER = 10
LEAST_SPEED = 0.15
LEAST_ACCELERATION = 4.0  # More than a hand's, and less than gravity's.
LOWEST = -0.05  # What has left the table may land as it likes.


class Falls:
    """Follows the objects' heights, once a control period."""

    def __init__(self, period: float) -> None:
        self._period = period
        self._history: list[list[float]] = []

    def forget(self) -> None:
        """There are other objects now."""
        self._history = []

    def any_among(self, heights: list[float]) -> bool:
        """Whether an object falls, given the height of each."""
        self._history = [*self._history[-2:], heights]
        return len(self._history) == 3 and any(map(self._falls, *self._history))

    def _falls(self, first: float, second: float, now: float) -> bool:
        before, speed = (first - second) / self._period, (second - now) / self._period
        gaining = speed - before > LEAST_ACCELERATION * self._period
        return gaining and speed > LEAST_SPEED and now > LOWEST
