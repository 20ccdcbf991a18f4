"""Finds the states that many paths pass through, each of which deserves a skill of its own."""

import numpy as np

from devrobo.life.abilities import Abilities
from devrobo.planning import pddl_name

PREFIX = "reach_"
LEAST_SHARE = 1 / 3


def find_subgoals(abilities: Abilities) -> dict[str, tuple[str, str]]:
    """By a name for its skill, each subject's busiest state, unless all are alike."""
    found = {}
    for subject in abilities.states:
        shares = _passing_shares(abilities, subject)
        for state, share in shares.items():
            if share == max(shares.values()) > max(LEAST_SHARE, min(shares.values())):
                found[pddl_name(f"{PREFIX}{subject}_{state}")] = subject, state
    return found


def _passing_shares(abilities: Abilities, subject: str) -> dict[str, float]:
    """Of the shortest paths from the other usual starts to any state or success, those via each."""
    from scipy.sparse.csgraph import shortest_path  # Slow to import.

    states = abilities.states[subject]
    nodes = [*states, *((skill,) for skill in abilities.skills)]
    edges = np.zeros((len(nodes), len(nodes)))
    for operator in abilities.operators:
        if start := operator.needs.get(subject):
            ends = [operator.leads.get(subject), (operator.action,) if operator.is_skill else None]
            edges[nodes.index(start), [nodes.index(end) for end in ends if end]] = 1
    steps = shortest_path(edges, unweighted=True)
    shares = {}
    for via, state in enumerate(states):
        starts = [states.index(start) for start in abilities.usual(subject) if start != state]
        paths = np.isfinite(steps[starts]) & (steps[starts] > 0)
        passing = paths & (steps[starts, via, None] + steps[via] == steps[starts])
        passing[:, via] = False
        shares[state] = passing.sum() / max(paths.sum(), 1)
    return shares
