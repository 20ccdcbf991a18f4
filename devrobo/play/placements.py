"""Where the object turns up at the start of an episode. There may be no partner to place it."""

from typing import Any

import numpy as np

from devrobo.arrays import Array

# How often a state may be a start, as a multiple of an even share, and the probability of that.
SHARES = {0.0: 0.05, 1 / 16: 0.01, 1 / 4: 0.02, 1.0: 0.90, 4.0: 0.02}
MOST_FREQUENT = 0.95

# A routine: its probability, and the verdicts after which the object stays as it was left.
# None is the verdict of an episode with no attempt.
ROUTINES: tuple[tuple[float, set[bool | None]], ...] = (
    (0.97, set()),  # a partner places it
    (0.01, {None}),  # nobody does, but an attempt moves it
    (0.01, {None, False}),  # only a success does
    (0.01, {None, False, True}),  # nothing does
)
CHANGE = 0.001  # The chance, at each episode, that the routine or a state's share has changed.


def normalised(weights: Array) -> Array:
    """Weights scaled to sum to one along their last axis."""
    probabilities: Array = weights / weights.sum(axis=-1, keepdims=True)
    return probabilities


def _staying(verdict: bool | None) -> Array:
    return np.array([verdict in verdicts for _, verdicts in ROUTINES], dtype=float)


class Placements:
    """Learns how often each state is chosen as a start, and whether it is chosen at all."""

    def __init__(self, count: int) -> None:
        self._rates = np.minimum(np.array(list(SHARES)) / count, MOST_FREQUENT)
        self._by_rate = self._rate_prior = np.tile(list(SHARES.values()), (count, 1))
        self._routines = self._routine_prior = np.array([chance for chance, _ in ROUTINES])
        self._left = self._chosen = np.full(count, 1 / count)
        self._verdict: bool | None = None

    def state(self) -> list[Any]:
        """All that it has learned, as plain data."""
        arrays = self._by_rate, self._routines, self._left, self._chosen
        return [self._verdict, *(array.tolist() for array in arrays)]

    def restore(self, state: list[Any]) -> None:
        """Go on from a `state`."""
        self._verdict, *arrays = state
        self._by_rate, self._routines, self._left, self._chosen = map(np.array, arrays)

    def expected(self, now: Array | None = None) -> Array:
        """p(the next start), given p(state) if the object has been moved in this episode."""
        left, verdict = (self._left, self._verdict) if now is None else (now, None)
        stays = float(self._routines @ _staying(verdict))
        return normalised(stays * left + (1 - stays) * self._chosen)

    def found(self, likelihood: Array) -> None:
        """Learn from the first readings of an episode, given p(readings | state)."""
        staying, chosen = _staying(self._verdict), self._chosen
        fit = staying * (self._left @ likelihood) + (1 - staying) * (chosen @ likelihood)
        routines = normalised(self._routines * fit)
        self._left, self._verdict = normalised(self.expected() * likelihood), None
        self._routines = (1 - CHANGE) * routines + CHANGE * self._routine_prior

        others = 1 - np.eye(len(chosen))
        elsewhere = others @ (chosen * likelihood) / (others @ chosen)
        fit = np.outer(likelihood, self._rates) + np.outer(elsewhere, 1 - self._rates)
        stayed = routines @ staying
        by_rate = stayed * self._by_rate + (1 - stayed) * normalised(self._by_rate * fit)
        self._by_rate = (1 - CHANGE) * by_rate + CHANGE * self._rate_prior
        self._chosen = normalised(self._by_rate @ self._rates)

    def moved(self, belief: Array) -> None:
        """Note where behaviours have left the object."""
        self._left, self._verdict = belief, None

    def attempted(self, success: bool) -> None:
        """Note that the episode ended with an attempt."""
        self._verdict = success
