"""Learning curves: the success of a frozen policy against the robot actions spent on play."""

import copy
import random
from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Protocol

import numpy as np
from worlds import AbstractWorld, Family

MASTERY = 0.9
# The performances behind each point of a curve, shared among the robots. Curves are flat where
# they reach mastery, so there a noisy point would be mistaken for the crossing.
ROUGH_TRIALS, CLOSE_TRIALS, CLOSE = 400, 4000, 0.8
CHECKPOINTS = sorted({round(2 * 1.15**power) for power in range(56)})


class Learner(Protocol):
    """What the default player and the baselines have in common."""

    def rollout(self, world: AbstractWorld, max_actions: int) -> object: ...

    def perform(self, world: AbstractWorld, max_actions: int) -> object: ...


Maker = Callable[[Sequence[str], Sequence[str], Mapping[str, float], int], Learner]
"""Makes a learner from the states, the behaviours, the sensing actions and a seed."""


class Robot:
    """A learner, the world in which it plays, and a twin of that world in which it is scored."""

    def __init__(self, method: Maker, family: Family, seed: int) -> None:
        generator = random.Random(seed)
        self.rules = rules = family(generator)
        self.learner = method(rules.states, rules.behaviours, rules.sensing, seed)
        self.world = AbstractWorld(rules, generator.getrandbits(64))
        self.exam = AbstractWorld(rules, generator.getrandbits(64))
        self._starts = generator.sample(rules.starts, len(rules.starts))

    def play(self) -> None:
        """Play one rollout, with room for a path through every state."""
        self.learner.rollout(self.world.place(), 2 * len(self.rules.states) + 12)

    def score(self, trials: int) -> float:
        """The share of performances that succeed, from each start in turn."""
        frozen, starts = copy.copy(self.learner), self._starts  # A rollout may be under way.
        successes = 0
        for _ in range(trials):
            world = self.exam.place(starts[self.exam.placements % len(starts)])
            successes += bool(frozen.perform(world, self.rules.performance_actions))
        return successes / trials


class Curve:
    """The mean success of many robots at each checkpoint, until it reaches 90% or the limit."""

    def __init__(self, method: Maker, family: Family, seeds: range, limit: int = 4000) -> None:
        self._trials = ceil(ROUGH_TRIALS / len(seeds))
        self._scores: dict[int, list[float]] = {actions: [] for actions in CHECKPOINTS}
        robots = [self._watched(Robot(method, family, seed)) for seed in seeds]
        self.actions: list[int] = []
        self.success: list[float] = []
        for actions in CHECKPOINTS:
            for robot in robots:
                while robot.world.actions <= actions:
                    robot.play()
            self.actions.append(actions)
            self.success.append(float(np.mean(self._scores[actions])))
            if self.success[-1] >= MASTERY or actions >= limit:
                break
            if self.success[-1] >= CLOSE:
                self._trials = ceil(CLOSE_TRIALS / len(seeds))

    @property
    def actions_to_mastery(self) -> float:
        """Where the curve first reaches 90%; infinite if it never does."""
        for index, success in enumerate(self.success):
            if success >= MASTERY:
                around = slice(max(index - 1, 0), index + 1)
                return float(np.interp(MASTERY, self.success[around], self.actions[around]))
        return float("inf")

    def _watched(self, robot: Robot) -> Robot:
        def score_at_checkpoints() -> None:
            if robot.world.actions in self._scores:
                self._scores[robot.world.actions].append(robot.score(self._trials))

        robot.world.before_action = score_at_checkpoints
        return robot
