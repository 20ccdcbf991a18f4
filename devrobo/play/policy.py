"""The best known way to succeed from each state: creativity, as planning through the model."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from devrobo.arrays import Array
from devrobo.play.knowledge import Knowledge

ACTION_COST = 0.003  # The share of the chance of success that saving a robot action is worth.
CAUTION = 0.25  # The share of its promise that a wholly unknown step forfeits.

Step = tuple[int, int, int]
"""A state, a behaviour and the state to which it leads, by their positions."""


@dataclass(frozen=True)
class Preparation:
    """The behaviours to run before the attempt, and the chance of success that follows."""

    behaviours: tuple[str, ...]
    expected_success: float


@lru_cache(maxsize=4)
def option_values(knowledge: Knowledge, step_cost: float = 2 * ACTION_COST) -> Array:
    """The worth of each option, indexed [behaviours still allowed, state, option].

    The options are the behaviours and, last, the attempt. The first axis ends where more
    behaviours no longer help.
    """
    count = len(knowledge.states)
    # Planning on probabilities alone would take an unknown step for a die that can be rolled
    # until it falls well. It is the same step each time, so it has to earn trust first.
    trust = (1 - step_cost) * (1 - CAUTION * knowledge.transition_doubt.sum(axis=2))
    steps = (knowledge.transitions * trust[:, :, None]).reshape(-1, count)
    values = np.zeros((2 * count + 4, count, len(knowledge.behaviours) + 1))
    values[:, :, -1] = best = knowledge.success
    for allowed in range(1, len(values)):
        values[allowed, :, :-1] = (steps @ best).reshape(trust.shape)
        previous, best = best, values[allowed].max(axis=1)
        if (best - previous).max() < ACTION_COST / 3:
            break
    return values[: allowed + 1]


def routes(knowledge: Knowledge) -> list[list[Step]]:
    """From each state, the steps of a performance when every behaviour has its likeliest effect."""
    values = option_values(knowledge)[-1]
    best, value = values.argmax(axis=1).tolist(), values.max(axis=1)

    def route(state: int) -> list[Step]:
        steps: dict[int, Step] = {}
        while state not in steps and best[state] < len(knowledge.behaviours):
            # Of the places where it may lead, the one that makes the behaviour worth running.
            promise = knowledge.transitions[state, best[state]] * value
            promise[state] = 0
            steps[state] = state, best[state], int(promise.argmax())
            state = steps[state][2]
        return list(steps.values())

    return [route(state) for state in range(len(best))]


def frozen_policy(knowledge: Knowledge) -> dict[str, Preparation]:
    """For each state, what a performance does when every behaviour has its likeliest effect."""
    chances = option_values(knowledge)[-1].max(axis=1).tolist()
    return {
        state: Preparation(tuple(knowledge.behaviours[step[1]] for step in route), chance)
        for state, route, chance in zip(knowledge.states, routes(knowledge), chances, strict=True)
    }
