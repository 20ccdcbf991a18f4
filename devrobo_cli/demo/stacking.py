"""The experiment on stacking: goals before play, play, and goals after it, with learning frozen."""

from collections.abc import Callable
from functools import partial

import numpy as np

from devrobo.cell import Cell
from devrobo.errors import ErrorCode
from devrobo.life.goals import NOTHING
from devrobo.memory.trials import Trial
from devrobo.sim.dealing import lay_for
from devrobo.sim.film import Film
from devrobo.stacking.settings import OBJECTS
from devrobo_cli.demo.experiment import FAILURES, Result, around_play
from devrobo_cli.demo.goals import deal_goals
from devrobo_cli.demo.stages import Stage
from devrobo_cli.progress import progress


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
    goals = deal_goals(cell.scenario.fresh_starts, count, random)
    with progress(title, count) as show:
        scored = stage.each(partial(_trial, goal=g, start=s, prepare=prepare) for g, s in goals)
        for number, (trial, film) in enumerate(scored, start=1):
            trials.append(trial)
            films[trial.success, trial.state == "tallest", trial.robot_actions] = film
            show(f"{trial.state}: {'success' if trial.success else 'failure'}", number)
    return trials, films[max(films)]


def _trial(
    stage: Stage, goal: str, start: str, prepare: Callable[[str], object]
) -> tuple[Trial, Film]:
    lay_for(goal, start, stage.place, stage.judge)
    prepare(goal)
    ending = stage.achieve(goal, frozen=True)
    ending.raise_if_failed(tolerated=(*FAILURES, ErrorCode.UNSOLVABLE))
    verdict = stage.judge(goal)
    if ending.code in (ErrorCode.EXCESS_FORCE, ErrorCode.UNSAFE_MOTION):
        stage.achieve(NOTHING, frozen=True)  # It parks, so that new objects can be laid.
    return Trial(goal, verdict.success, ending.success, ending.robot_actions), verdict.film
