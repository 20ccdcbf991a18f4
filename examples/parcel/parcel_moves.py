from dataclasses import replace

import numpy as np

from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.trace import Trace

ABOVE, BESIDE = 0.07, 0.02  # Heights of the fingertips.


def at(arms: Arms, x: float, y: float, z: float) -> dict[str, Target]:
    """The right fingertips at a point, with the hand turned as it is now."""
    return {"right": replace(arms.pose("right"), position=np.array([x, y, z]))}


def tap(arms: Arms) -> Trace:
    """Feel whether anything lies in the lane."""
    arms.move(at(arms, 0.44, 0, ABOVE))
    with arms.recording() as trace:
        arms.touch(at(arms, 0.44, 0, BESIDE), force=6)
    return trace()


def push(arms: Arms, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Come down at one point, and sweep to another until something resists firmly."""
    arms.move(at(arms, *start, ABOVE))
    arms.move(at(arms, *start, BESIDE))
    arms.touch(at(arms, *end, BESIDE), force=12)
