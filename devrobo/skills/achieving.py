"""The goal of `devrobo achieve`, in one process and across nodes alike."""

from functools import partial
from typing import Any

from devrobo.life.keys import SHOWN
from devrobo.life.world import LifeWorld
from devrobo.memory.records import Purpose
from devrobo.planning import Monitor, to_text
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.learner import Learner
from devrobo.skills.own_world import OwnWorld
from devrobo.skills.pursuit import Timeout, limit


def achieve(
    learner: Learner,
    goal: str,
    listener: Listener | None = None,
    *,
    timeout: float = 0,
    frozen: bool = False,
) -> Ending:
    """Perceive, plan, act and check until a goal holds. The arguments are those of `Achieve`."""
    arms = learner.means.arms
    details: dict[str, Any] = {"steps": [], "replans": 0}

    def pursue() -> str:
        seconds = limit("timeout", timeout)
        learner.take_arms()
        monitor = _monitor(learner, goal, frozen)
        try:
            with arms.watched_by(Timeout(arms.guard.reading.time + seconds, seconds)):
                learner.means.park()
                monitor.run()
        finally:
            details.update(steps=list(map(to_text, monitor.steps)), replans=monitor.replans)
        steps = " ".join(details["steps"])
        return f"The goal holds, after {steps}." if steps else "The goal holds already."

    return learner.pursue(pursue, listener, details.copy)


def _monitor(learner: Learner, goal: str, frozen: bool) -> Monitor:
    """In the user's own domain if there is one, unless the goal was shown."""
    means = learner.means
    if (own := means.scenario.planning) and goal not in (means.memory.fact(SHOWN) or {}):
        return Monitor(OwnWorld(learner, own, goal), partial(means.plan, optimal=own.optimal))
    return LifeWorld(learner.actor("", Purpose.PERFORM if frozen else Purpose.PLAY)).pursue(goal)
