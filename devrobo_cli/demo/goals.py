"""The generator of stacking goals, on toys that the robot has never seen."""

from collections.abc import Callable, Iterator

import numpy as np

from devrobo.errors import DevroboError, ErrorCode
from devrobo.sim.towers import GOALS

MOST_DRAWS = 200


def deal_goals(
    place: Callable[[str], object],
    judge: Callable[[str], object],
    states: list[str],
    count: int,
    random: np.random.Generator,
) -> Iterator[str]:
    """Lay out new objects for each goal, and then give it. The three kinds come equally often.

    A draw is repeated only if the referee finds that no arrangement of it could meet the goal.
    """
    for goal in random.permutation(np.resize(random.permutation(GOALS), count)).tolist():
        state = states[random.integers(len(states))]
        for left in reversed(range(MOST_DRAWS)):
            place(state)
            try:
                judge(goal)
                break
            except DevroboError as error:
                if error.code is not ErrorCode.UNSOLVABLE or not left:
                    raise
        yield goal
