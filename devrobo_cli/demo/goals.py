"""The generator of stacking goals, on toys that the robot has never seen."""

import numpy as np

from devrobo.sim.towers import GOALS


def deal_goals(starts: list[str], count: int, random: np.random.Generator) -> list[tuple[str, str]]:
    """Goals, each with the start to lay out for it. The three kinds come equally often."""
    goals = random.permutation(np.resize(random.permutation(GOALS), count)).tolist()
    return [(goal, starts[random.integers(len(starts))]) for goal in goals]
