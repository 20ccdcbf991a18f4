"""The experiment on a whole life: goals that join the book, the drawer and the toys."""

from dataclasses import replace
from functools import partial

import numpy as np

from devrobo.cell import Cell
from devrobo.errors import ErrorCode
from devrobo.life.goals import NOTHING
from devrobo.life.living import EVERYTHING
from devrobo.memory.reader import MemoryReader
from devrobo.memory.trials import Trial
from devrobo.sim.dealing import lay_for
from devrobo.sim.film import Film
from devrobo.sim.life_goals import LifeGoal, draw_goals
from devrobo_cli.demo.experiment import FAILURES, Result, around_play
from devrobo_cli.demo.stages import Stage
from devrobo_cli.progress import progress


def run_life(stage: Stage, cell: Cell, count: int) -> Result:
    """The robot actions of being shown the goals count as learning."""
    random = np.random.default_rng(cell.seed)

    def trials(title: str) -> tuple[list[Trial], Film]:
        return try_life_goals(stage, draw_goals(count, random), title)

    result = around_play(stage, cell, EVERYTHING, "tallest", trials)
    with MemoryReader(cell.folder) as memory:
        scored = replace(result.trials, skill="new goals", actions_after=memory.spent_learning())
    return replace(result, trials=scored)


def try_life_goals(stage: Stage, goals: list[LifeGoal], title: str) -> tuple[list[Trial], Film]:
    """Show each wanted layout once, and then give the goals. The film is of the longest."""
    trials, films = [], {}
    shown = {_name(goal): goal for goal in goals}
    ready = {name for name, goal in shown.items() if _show(stage, goal)}
    with progress(title, len(goals)) as tell:
        scored = stage.each(partial(_trial, goal=g, is_shown=_name(g) in ready) for g in goals)
        for number, (trial, film) in enumerate(scored, start=1):
            trials.append(trial)
            films[trial.success, trial.robot_actions] = film
            tell(f"{trial.state}: {'success' if trial.success else 'failure'}", number)
    return trials, films[max(films)]


def _name(goal: LifeGoal) -> str:
    return "-".join(goal.layouts)


def _show(stage: Stage, goal: LifeGoal) -> bool:
    """The name means nothing to the robot, which has only its touch to go by."""
    stage.place(" ".join(goal.layouts))
    wanted = {"book": goal.wanted_book, "drawer": goal.wanted_drawer}
    ending = stage.show(_name(goal), [subject for subject, layout in wanted.items() if layout])
    ending.raise_if_failed(tolerated=FAILURES)
    return ending.success


def _trial(stage: Stage, goal: LifeGoal, is_shown: bool) -> tuple[Trial, Film]:
    lay_for(goal.name, goal.start, stage.place, stage.judge)
    claimed, actions = False, 0
    if is_shown:
        ending = stage.achieve(f"{_name(goal)} {goal.toys}", frozen=True)
        ending.raise_if_failed(tolerated=(*FAILURES, ErrorCode.UNSOLVABLE))
        claimed, actions = ending.success, ending.robot_actions
    verdict = stage.judge(goal.name)
    stage.achieve(NOTHING, frozen=True)  # It parks, so that new objects can be laid.
    return Trial(goal.name, verdict.success, claimed, actions), verdict.film
