"""The goal of `devrobo achieve`, in one process and across nodes alike."""

from collections.abc import Sequence
from typing import Any

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.memory.records import Purpose
from devrobo.planning import Monitor, Problem, Step, World, to_text
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.learner import Learner
from devrobo.skills.own_world import OwnWorld
from devrobo.skills.pursuit import Timeout, limit
from devrobo.stacking.world import StackingWorld

MAX_TOLD = 20


def achieve(
    learner: Learner,
    goal: str,
    listener: Listener | None = None,
    *,
    timeout: float = 0,
    frozen: bool = False,
) -> Ending:
    """Perceive, plan, act and check until a goal holds. The arguments are those of `Achieve`."""
    arms, scenario, planner = learner.means.arms, learner.means.scenario, learner.means.planner
    optimal = scenario.planning is None or scenario.planning.optimal

    def plan(problem: Problem) -> Sequence[Step]:
        try:
            return planner.plan(problem, optimal, 0, arms.guard.raise_if_interrupted).steps
        except DevroboError as error:
            if error.code is not ErrorCode.UNSOLVABLE:
                raise
            raise DevroboError(error.code, f"{error} {_what_holds(problem)}") from None

    details: dict[str, Any] = {"steps": [], "replans": 0}

    def pursue() -> str:
        seconds = limit("timeout", timeout)
        learner.take_arms()
        monitor = Monitor(_world(learner, goal, frozen), plan)
        try:
            with arms.watched_by(Timeout(arms.guard.reading.time + seconds, seconds)):
                learner.means.park()
                monitor.run()
        finally:
            details.update(steps=list(map(to_text, monitor.steps)), replans=monitor.replans)
        steps = " ".join(details["steps"])
        return f"The goal holds, after {steps}." if steps else "The goal holds already."

    return learner.pursue(pursue, listener, details.copy)


def _world(learner: Learner, goal: str, frozen: bool) -> World:
    scenario = learner.means.scenario
    if scenario.planning:
        return OwnWorld(learner, scenario.planning, goal)
    if scenario.interactions:
        actor = learner.actor("", Purpose.PERFORM if frozen else Purpose.PLAY)
        return StackingWorld(actor, scenario.interactions, goal)
    raise BadInputError(
        f"The scenario {scenario.name} has no domain to plan in. "
        "Give it a `planning` key, or `interactions`."
    )


def _what_holds(problem: Problem) -> str:
    """Of the facts that steps can change."""
    operators = problem.domain.operators.values()
    changing = {effect.fact[0] for operator in operators for effect in operator.effects}
    facts = sorted(to_text(fact) for fact in problem.facts if fact[0] in changing)
    told = " ".join(facts[:MAX_TOLD]) + " and more" * (len(facts) > MAX_TOLD)
    return f"The robot finds: {told or 'none'}."
