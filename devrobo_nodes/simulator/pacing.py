"""When the simulator may take its next step."""

from math import inf

LEAD_PERIODS = 2
PATIENCE_SECONDS = 1.0


class Pacer:
    """During a motion, keeps simulated time within two periods of what the guards have seen.

    Otherwise time runs as on a real rig, so an executor that dies gets no help from here.

    Args:
        speed: The most simulated seconds a second during a motion; 0 for no limit.
    """

    def __init__(self, period: float, speed: float) -> None:
        self._period = period
        self._motion_gap = period / speed if speed else 0.0
        self._allowed: float | None = None
        self._last_step = self._last_heard = -inf

    @property
    def races(self) -> bool:
        """Whether robot time may now run faster than real time."""
        return self._allowed is not None and self._motion_gap < self._period

    def hear(self, moving: bool, seen: float, now: float) -> None:
        """Take in a heartbeat. `now` is steady time throughout."""
        allowed = seen + (LEAD_PERIODS - 0.5) * self._period if moving else None
        # An executor that has missed the last readings repeats itself until it gets another.
        if allowed != self._allowed:
            self._allowed, self._last_heard = allowed, now

    def next_step(self, robot_time: float) -> float:
        """The steady time at which to step, unless a heartbeat comes first."""
        if self._allowed is None:
            return self._last_step + self._period
        if robot_time < self._allowed:
            return self._last_step + self._motion_gap
        return max(self._last_heard, self._last_step) + PATIENCE_SECONDS

    def step(self, robot_time: float, now: float) -> None:
        """Note that a step is being taken."""
        due = self.next_step(robot_time)
        if self._allowed is not None and robot_time >= self._allowed:
            self._allowed = None  # The executor is gone.
        # Small delays are made up for, so that the rate holds; long ones are not.
        self._last_step = max(due, now - self._period)
