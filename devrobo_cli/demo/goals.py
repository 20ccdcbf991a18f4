"""The generator of stacking goals, on toys that the robot has never seen."""

from collections.abc import Callable, Iterator

import numpy as np

from devrobo.sim.dealing import lay_for
from devrobo.sim.towers import GOALS


def deal_goals(
    place: Callable[[str], object],
    judge: Callable[[str], object],
    states: list[str],
    count: int,
    random: np.random.Generator,
) -> Iterator[str]:
    """Lay out new objects for each goal, and then give it. The three kinds come equally often."""
    for goal in random.permutation(np.resize(random.permutation(GOALS), count)).tolist():
        lay_for(goal, states[random.integers(len(states))], place, judge)
        yield goal
