"""The learners against which the default player is measured."""

import random
from collections.abc import Mapping, Sequence
from math import exp, log2

import numpy as np
from worlds import AbstractWorld


class SimpleLearner:
    """Dirichlet counts and optimistic value iteration. It trusts every reading."""

    DISCOUNT = 0.8
    PRIOR = 0.2  # The weight of the prior, in observations.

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
        self._policy: list[int] | None = None

    def rollout(self, world: AbstractWorld, max_actions: int) -> bool:
        """Follow the optimistic plan, counting what each step does."""
        state, self._policy = self._sense(world), None
        for _ in range((max_actions - 2) // 2):
            values = self._values(optimism=1.0)[state]
            option = int((values + 1e-6 * self._generator.random(len(values))).argmax())
            if option == len(self._behaviours):
                break
            world.run(self._behaviours[option])
            before, state = state, self._sense(world)
            self._moves[before, option, state] += 1
        success = world.attempt()
        self._verdicts[state, int(success)] += 1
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
        idle = ((np.einsum("sbs->b", self._moves) + 0.25) / (tries.sum(axis=0) + 0.5))[:, None]
        prior = idle * np.eye(count)[:, None, :] + (1 - idle) / count
        transitions = (self._moves + self.PRIOR * prior) / (tries[:, :, None] + self.PRIOR)
        attempts = self._verdicts.sum(axis=1)
        success = (self._verdicts[:, 1] + 0.1) / (attempts + 0.4)
        success += optimism * (1 - success) / (1 + attempts) ** 2
        hope = optimism * (1 - idle.T) / (1 + tries) ** 4
        value = success
        for _ in range(count + 4):
            onward = self.DISCOUNT * (hope + (1 - hope) * (transitions @ value))
            value = np.maximum(success, onward.max(axis=1))
        return np.column_stack([onward, success])


class ProjectiveSimulation:
    """The paper's learner: a walk from sensing action to state to behaviour along weighted edges.

    Args:
        greedy: Whether a performance takes the heaviest edges instead of drawing them.
        boredom: Whether it learns an environment model, and leaves the states it has mastered.
    """

    FIRST_WEIGHT, REWARD, PENALTY = 200.0, 1000.0, -30.0

    def __init__(
        self,
        states: Sequence[str],
        behaviours: Sequence[str],
        sensing: Mapping[str, float],
        seed: int = 0,
        *,
        greedy: bool = False,
        boredom: bool = False,
    ) -> None:
        self._states, self._behaviours, self._actions = list(states), list(behaviours), [*sensing]
        self._greedy, self._boredom = greedy, boredom
        self._random, self._performing = random.Random(seed), random.Random(seed + 1)
        self._sensing_edges = [exp(25 * max(0, a - 1 / len(states))) for a in sensing.values()]
        # The last behaviour of each state is doing nothing.
        self._edges = np.full((len(sensing), len(states), len(behaviours) + 1), self.FIRST_WEIGHT)
        self._moves = np.ones((len(states), len(behaviours), len(states)))

    def rollout(self, world: AbstractWorld, max_actions: int) -> bool:
        """Walk at random, and reward the edges of the walk."""
        action = self._draw(self._random, self._sensing_edges)
        state = self._sense(world, action)
        if self._boredom and (path := self._escape(action, state)):
            for behaviour in path:
                world.run(self._behaviours[behaviour])
            state = self._sense(world, action)
        behaviour = self._draw(self._random, self._edges[action, state].tolist())
        if behaviour < len(self._behaviours):
            world.run(self._behaviours[behaviour])
            if self._boredom:
                self._moves[state, behaviour, self._sense(world, action)] += 10
        success = world.attempt()
        reward = self.REWARD if success else self.PENALTY
        self._sensing_edges[action] = max(1, self._sensing_edges[action] + reward)
        self._edges[action, state, behaviour] = max(
            1, self._edges[action, state, behaviour] + reward
        )
        return success

    def perform(self, world: AbstractWorld, max_actions: int) -> bool:
        """Walk once, and change nothing."""
        action = self._follow(self._sensing_edges)
        behaviour = self._follow(self._edges[action, self._sense(world, action)].tolist())
        if behaviour < len(self._behaviours):
            world.run(self._behaviours[behaviour])
        return world.attempt()

    def _sense(self, world: AbstractWorld, action: int) -> int:
        return self._states.index(world.sense(self._actions[action]))

    def _follow(self, weights: list[float]) -> int:
        heaviest = max(weights)
        return self._draw(
            self._performing, [w == heaviest for w in weights] if self._greedy else weights
        )

    @staticmethod
    def _draw(rng: random.Random, weights: Sequence[float]) -> int:
        return rng.choices(range(len(weights)), weights)[0]

    def _escape(self, action: int, state: int) -> tuple[int, ...]:
        """If bored, the confident path to the state whose behaviour is least settled."""
        unsettled = _normalised_entropy(self._edges[action])
        if self._random.random() < 0.9 * unsettled[state]:
            return ()
        confidence = 1 - _normalised_entropy(self._moves)
        paths: list[tuple[tuple[int, ...], int, float]] = [((), state, 1.0)]
        for path, end, sure in paths:
            for behaviour in np.flatnonzero(sure * confidence[end] > 0.4):
                onward = int(self._moves[end, behaviour].argmax())
                if len(path) < 4 and onward not in (end, state):
                    paths.append(((*path, behaviour), onward, sure * confidence[end, behaviour]))
        return max(
            paths[1:] or paths, key=lambda p: unsettled[p[1]] * p[2] + 0.05 / (len(p[0]) + 1)
        )[0]


def _normalised_entropy(weights: np.ndarray) -> np.ndarray:
    p = weights / weights.sum(axis=-1, keepdims=True)
    return np.asarray(-(p * np.log2(p)).sum(axis=-1) / log2(p.shape[-1]))
