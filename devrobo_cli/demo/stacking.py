"""The experiment on stacking: goals before play, play, and goals after it, with learning frozen."""

from collections.abc import Callable

import numpy as np

from devrobo.cell import Cell
from devrobo.errors import ErrorCode, error_for
from devrobo.memory.trials import Trial
from devrobo.sim.film import Film
from devrobo.stacking.settings import OBJECTS
from devrobo_cli.demo.experiment import FAILURES, Result, around_play
from devrobo_cli.demo.goals import deal_goals
from devrobo_cli.demo.stages import Stage
from devrobo_cli.progress import progress

NOTHING = "(and)"


def run_stacking(stage: Stage, cell: Cell, count: int) -> Result:
    """Run it on a scenario that has `interactions`."""
    random = np.random.default_rng(cell.seed)

    def trials(title: str) -> tuple[list[Trial], Film]:
        return try_goals(stage, cell, count, random, title)

    return around_play(stage, cell, OBJECTS, "tallest", trials)


def try_goals(
    stage: Stage,
    cell: Cell,
    count: int,
    random: np.random.Generator,
    title: str,
    prepare: Callable[[str], object] = str,
) -> tuple[list[Trial], Film]:
    """Fresh goals, each given to `prepare` first; and a film of the most telling one."""
    trials, films = [], {}
    goals = deal_goals(stage.place, stage.judge, cell.scenario.fresh_starts, count, random)
    with progress(title, count) as show:
        for number, goal in enumerate(goals, start=1):
            prepare(goal)
            ending = stage.achieve(goal, frozen=True)
            if not ending.success and ending.code not in (*FAILURES, ErrorCode.UNSOLVABLE):
                raise error_for(ending.code, ending.message)
            verdict = stage.judge(goal)
            trials.append(Trial(goal, verdict.success, ending.success, ending.robot_actions))
            films[verdict.success, goal == "tallest", ending.robot_actions] = verdict.film
            if ending.code in (ErrorCode.EXCESS_FORCE, ErrorCode.UNSAFE_MOTION):
                stage.achieve(NOTHING, frozen=True)  # It parks, so that new objects can be laid.
            show(f"{goal}: {'success' if verdict.success else 'failure'}", number)
    return trials, films[max(films)]
