"""What is worth finding out, and how to get there: boredom, as planning for information."""

from functools import lru_cache

import numpy as np

from devrobo.arrays import Array
from devrobo.play.knowledge import Knowledge
from devrobo.play.policy import option_values
from devrobo.play.priors import SUCCESS_RATES

DETOUR = 0.3  # What it costs a policy to pass through every state. It makes shortcuts count.
HOPE = 0.5  # The share of what a state lacks that later play is expected to supply.
NEGLIGIBLE = 0.004  # A discovery that promises less is not worth the robot's time.
RARE = 0.03  # A state that is less likely to be met is left out: a slip can lead anywhere.
TOLERATED = 0.003  # The doubt that may remain in a step on which the policy relies.
CHECK = 0.5  # The weight of that doubt, against the promise of a discovery.
DEAD_END = 0.05  # The odds that nothing leaves a state, before anything is tried in it.
PATIENCE = 0.75  # The share of an experiment's worth that is left if it comes one action later.
PLACEMENT = 3.5  # What a new placement costs, in robot actions, with the reading that it needs.


def _way_out(knowledge: Knowledge) -> Array:
    """The chance that a state is no dead end, which falls as behaviours idle there alone."""
    stays = np.einsum("sbs->sb", knowledge.transitions)
    log_odds = np.log(DEAD_END) + np.log(stays / stays.mean(axis=0)).sum(axis=1)
    odds: Array = np.exp(np.minimum(log_odds, 3.0))
    return 1 / (1 + odds)


@lru_cache(maxsize=4)
def experiment_gains(knowledge: Knowledge) -> Array:
    """How much trying each [state, option] promises to improve the policy; 0 if too little."""
    count, ideal = len(knowledge.states), max(SUCCESS_RATES)
    step_cost = DETOUR / count
    values = option_values(knowledge, step_cost)[-1]
    value = values.max(axis=1)
    occurs = (knowledge.starts[:, None] * knowledge.reach).max(axis=0)
    occurs[occurs < RARE] = 0.0

    # A behaviour may lead somewhere better than the policy does.
    hoped = (1 - step_cost) * (value + HOPE * (ideal - value))
    improvement = np.maximum(hoped - value[:, None], 0.0) * (1 - np.eye(count))
    by_running = (knowledge.transition_doubt @ improvement[:, :, None])[:, :, 0]
    # An attempt may succeed on the spot, and the first state in which one does serves them all.
    for_all = HOPE * count * (ideal - value.max())
    by_attempting = knowledge.success_doubt * (ideal - value + for_all)
    gains: Array = np.column_stack([by_running, by_attempting]) * occurs[:, None]
    gains[gains < NEGLIGIBLE] = 0.0
    gains[:, :-1] *= _way_out(knowledge)[:, None]  # A likely dead end is searched too, but last.

    # And what the policy relies on may be a mistake.
    relied_on = np.arange(count), values.argmax(axis=1)
    doubt = np.column_stack([knowledge.transition_doubt.max(axis=2), knowledge.success_doubt])
    risk = doubt[relied_on] * occurs
    gains[relied_on] = np.maximum(gains[relied_on], CHECK * value * risk * (risk > TOLERATED))
    return gains


def exploration_values(knowledge: Knowledge) -> tuple[Array, float]:
    """The worth for learning of each [state, option], and of asking for a new placement.

    An option is worth the experiment that it is, and the best one to which it leads.
    """
    gains = experiment_gains(knowledge)
    count = len(gains)
    placements = PATIENCE**PLACEMENT * knowledge.starts / knowledge.starts.sum()
    moves = PATIENCE * knowledge.transitions * (1 - np.eye(count))[:, None, :]
    moves[moves < RARE / count] = 0.0  # Waiting for a slip is no way to travel.
    here = interest = gains.max(axis=1)
    for _ in range(count):
        travel = moves @ interest
        previous, interest = interest, np.maximum(here, travel.max(axis=1, initial=0.0))
        if (interest <= 1.01 * previous).all():
            break
    placement = float(placements @ interest)
    return gains + np.column_stack([travel, np.full(count, PATIENCE * placement)]), placement
