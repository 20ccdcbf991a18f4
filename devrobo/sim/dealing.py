"""Lays the objects out for a goal that is to be scored."""

from collections.abc import Callable

from devrobo.errors import DevroboError, ErrorCode

MOST_DRAWS = 200


def lay_for(
    goal: str, start: str, place: Callable[[str], object], judge: Callable[[str], object]
) -> None:
    """A draw is repeated only if the referee finds that no arrangement could meet the goal."""
    for left in reversed(range(MOST_DRAWS)):
        place(start)
        try:
            judge(goal)
            return
        except DevroboError as error:
            if error.code is not ErrorCode.UNSOLVABLE or not left:
                raise
