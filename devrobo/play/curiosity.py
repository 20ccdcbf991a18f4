"""What is worth finding out, and how to get there: boredom, as planning for information."""

from functools import lru_cache

import numpy as np

from devrobo.play.knowledge import Array, Knowledge
from devrobo.play.policy import option_values

DETOUR = 0.3  # What it costs a policy to pass through every state. It makes shortcuts count.
HOPE = 0.5  # The share of what a state lacks that later play is expected to supply.
CHECK = 0.5  # The weight of doubt in a step on which the policy relies.
FIRST_SUCCESS = 2.0  # A state that suits the skill helps other states too.
NEGLIGIBLE = 0.004  # An experiment that promises less is not worth the robot's time.
PATIENCE = 0.75  # The share of an experiment's worth that is left if it comes one action later.
PLACEMENT = 2.5  # What a new placement costs, in robot actions, with the reading that it needs.


@lru_cache(maxsize=4)
def experiment_gains(knowledge: Knowledge) -> Array:
    """How much trying each [state, option] promises to improve the policy; 0 if too little."""
    count = len(knowledge.states)
    step_cost = DETOUR / count
    values = option_values(knowledge, step_cost)[-1]
    value = values.max(axis=1)

    # An experiment may discover something better than the policy...
    hoped = (1 - step_cost) * (value + HOPE * (1 - value))
    improvement = np.maximum(hoped - value[:, None], 0.0) * (1 - np.eye(count))
    gains = np.empty_like(values)
    gains[:, :-1] = (knowledge.transition_doubt @ improvement[:, :, None])[:, :, 0]
    gains[:, -1] = FIRST_SUCCESS * knowledge.success_doubt * (1 - value)

    # ...or expose a mistake in it.
    doubt = np.column_stack([knowledge.transition_doubt.max(axis=2), knowledge.success_doubt])
    relied_on = np.arange(count), values.argmax(axis=1)
    gains[relied_on] = np.maximum(gains[relied_on], CHECK * doubt[relied_on] * value)

    occurs = (knowledge.starts[:, None] * knowledge.reach).max(axis=0)
    gains *= occurs[:, None]
    return np.where(gains > NEGLIGIBLE, gains, 0.0)


def exploration_values(knowledge: Knowledge) -> tuple[Array, float]:
    """The worth for learning of each [state, option], and of asking for a new placement.

    A behaviour is worth the experiment that it is, or the one to which it leads.
    """
    gains = experiment_gains(knowledge)
    count = len(gains)
    placements = PATIENCE**PLACEMENT * knowledge.starts / knowledge.starts.sum()
    moves = PATIENCE * knowledge.transitions * (1 - np.eye(count))[:, None, :]
    here = interest = gains.max(axis=1)
    for _ in range(count):
        travel = moves @ interest
        previous, interest = interest, np.maximum(here, travel.max(axis=1, initial=0.0))
        if (interest <= 1.01 * previous).all():
            break
    values = gains.copy()
    values[:, :-1] = np.maximum(gains[:, :-1], travel)
    return values, float(placements @ interest)
