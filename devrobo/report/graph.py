"""Picks what to show of the environment model, so that its graph can be read at a glance."""

from dataclasses import dataclass

import numpy as np

from devrobo.play import Knowledge, frozen_policy

LIKELY = 0.5
LARGEST_RING = 5
DEEPEST_TREE = 4  # In behaviours before the attempt.
MOST_STATES = 32


@dataclass(frozen=True)
class Arrow:
    """A behaviour's likely effect, and whether a performance uses it."""

    start: str
    end: str
    behaviour: str
    probability: float
    used: bool


@dataclass(frozen=True)
class Graph:
    """A small model whole, or a large one's ways to success, which form trees.

    Attributes:
        success: For each state shown, the chance that the basic behaviour alone succeeds.
        left_out: How many likely effects are not shown.
    """

    is_ring: bool
    success: dict[str, float]
    arrows: list[Arrow]
    left_out: int


def model_graph(knowledge: Knowledge) -> Graph:
    """The graph, with at most one arrow from each state to each other."""
    success = dict(zip(knowledge.states, knowledge.success.tolist(), strict=True))
    effects = sorted(_effects(knowledge), key=lambda arrow: (arrow.used, arrow.probability))
    if is_ring := len(success) <= LARGEST_RING:
        arrows = list({(arrow.start, arrow.end): arrow for arrow in effects}.values())
    else:
        used = {arrow.start: arrow for arrow in effects if arrow.used}
        shown = level = sorted((s for s in success if s not in used), key=lambda s: -success[s])
        for _ in range(DEEPEST_TREE):
            level = [state for state in success if state in used and used[state].end in level]
            shown = shown + level
        success = {state: success[state] for state in shown[:MOST_STATES]}
        arrows = [used[state] for state in success if state in used]
    return Graph(is_ring, success, arrows, len(effects) - len(arrows))


def _effects(knowledge: Knowledge) -> list[Arrow]:
    states, policy = knowledge.states, frozen_policy(knowledge)
    elsewhere = knowledge.transitions * (1 - np.eye(len(states)))[:, None, :]
    effects = []
    for (row, column), end in np.ndenumerate(elsewhere.argmax(axis=2)):
        start, behaviour = states[row], knowledge.behaviours[column]
        probability = float(elsewhere[row, column, end])
        used = policy[start].behaviours[:1] == (behaviour,)
        if used or probability >= LIKELY:
            effects.append(Arrow(start, states[end], behaviour, probability, used))
    return effects
