"""The best known way to succeed from each state: creativity, as planning through the model."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from devrobo.play.knowledge import Array, Knowledge

ACTION_COST = 0.003  # The share of the chance of success that saving a robot action is worth.
CAUTION = 0.25  # The share of its promise that a wholly unknown step forfeits.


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


def frozen_policy(knowledge: Knowledge) -> dict[str, Preparation]:
    """For each state, what a performance does when every behaviour has its likeliest effect."""
    values = option_values(knowledge)[-1]
    best = values.argmax(axis=1)

    def preparation(start: int) -> Preparation:
        state, route = start, {}
        while state not in route and best[state] < len(knowledge.behaviours):
            route[state] = knowledge.behaviours[best[state]]
            # Of the places where it may lead, the one that makes the behaviour worth running.
            promise = knowledge.transitions[state, best[state]] * values.max(axis=1)
            promise[state] = 0
            state = int(promise.argmax())
        return Preparation(tuple(route.values()), float(values[start].max()))

    return {name: preparation(state) for state, name in enumerate(knowledge.states)}
