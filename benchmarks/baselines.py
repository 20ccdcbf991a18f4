"""The simple model-based learner against which the default player is measured."""

from collections.abc import Mapping, Sequence

import numpy as np
from worlds import AbstractWorld


class SimpleLearner:
    """Dirichlet counts and optimistic value iteration. It trusts every reading.

    Its constants were tuned on the book, and their scaling with the states on generated worlds.
    """

    def __init__(
        self,
        states: Sequence[str],
        behaviours: Sequence[str],
        sensing: Mapping[str, float],
        seed: int = 0,
    ) -> None:
        self._states, self._behaviours = list(states), list(behaviours)
        self._sensing_action = max(sensing, key=sensing.__getitem__)
        self._generator = np.random.default_rng(seed)
        self._moves = np.zeros((len(states), len(behaviours), len(states)))
        self._verdicts = np.zeros((len(states), 2))
        self._discount = 1 - max(0.3 / len(states), 0.025)
        self._prior_weight = min(24 / len(states) ** 2, 1.5)  # In observations.
        self._policy: list[int] | None = None

    def rollout(self, world: AbstractWorld, max_actions: int) -> bool:
        """Follow the optimistic plan, counting what each step does."""
        state = self._sense(world)
        for _ in range((max_actions - 2) // 2):
            values = self._values(optimism=1.0)[state]
            option = int((values + 1e-6 * self._generator.random(len(values))).argmax())
            if option == len(self._behaviours):
                break
            world.run(self._behaviours[option])
            before, state = state, self._sense(world)
            self._moves[before, option, state] += 1
            self._policy = None
        success = world.attempt()
        self._verdicts[state, int(success)] += 1
        self._policy = None
        return success

    def perform(self, world: AbstractWorld, max_actions: int) -> bool:
        """Follow the plan that is best on average."""
        self._policy = self._policy or self._values(optimism=0.0).argmax(axis=1).tolist()
        for _ in range((max_actions - 1) // 2):
            option = self._policy[self._sense(world)]
            if option == len(self._behaviours):
                break
            world.run(self._behaviours[option])
        return world.attempt()

    def _sense(self, world: AbstractWorld) -> int:
        return self._states.index(world.sense(self._sensing_action))

    def _values(self, optimism: float) -> np.ndarray:
        count, tries = len(self._states), self._moves.sum(axis=2)
        # A behaviour that is idle in one state is expected to be idle in the others.
        idle = ((np.einsum("sbs->b", self._moves) + 0.07) / (tries.sum(axis=0) + 0.2))[:, None]
        stay = np.eye(count)[:, None, :]
        prior = idle * stay + (1 - idle) * (1 - stay) / (count - 1)
        transitions = self._moves + self._prior_weight * prior
        transitions /= tries[:, :, None] + self._prior_weight
        attempts = self._verdicts.sum(axis=1)
        success = (self._verdicts[:, 1] + 0.2 / count) / (attempts + 0.2)
        success += optimism * 0.5 * (1 - success) / (1 + attempts)
        hope = optimism * (1 - idle.T) / (1 + tries) ** 4
        value = success
        for _ in range(min(count + 4, 16)):
            ahead = (transitions.reshape(-1, count) @ value).reshape(tries.shape)
            onward = self._discount * (hope * success.max() + (1 - hope) * ahead)
            value = np.maximum(success, onward.max(axis=1))
        return np.column_stack([onward, success])
