"""Trials before play, play, and trials after it, all scored by the referee."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from devrobo.cell import Cell
from devrobo.errors import BadInputError, ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo.memory.trials import Trial, Trials
from devrobo.sim.film import Film
from devrobo.skills.scenario import Scenario
from devrobo_cli.demo.stages import Stage
from devrobo_cli.progress import progress

# These count against the robot. Any other ending is a fault of the experiment, and ends it.
FAILURES = (
    ErrorCode.FAILED,
    ErrorCode.UNTRAINED,
    ErrorCode.OBJECT_NOT_FOUND,
    ErrorCode.EXCESS_FORCE,
    ErrorCode.UNSAFE_MOTION,
)
SHOWN_QUANTILE = 0.75  # By robot actions: a start that needed preparing, but no rare detour.


@dataclass(frozen=True)
class Result:
    """The scores, and the film of one performance.

    Attributes:
        play_speed: Seconds of robot time for each second of play.
    """

    trials: Trials
    play_speed: float
    film: Film


def demonstrated(scenario: Scenario) -> str:
    """The scenario's first skill, which the referee must be able to judge."""
    if not scenario.skills:
        raise BadInputError(f"The scenario {scenario.name} has no skills or interactions to show.")
    name, skill = next(iter(scenario.skills.items()))
    if not skill.referee:
        raise BadInputError(
            f"The demo scores {name} by the referee, so it needs the key skills.{name}.referee. "
            "Add that, or use `devrobo up` and `devrobo play`."
        )
    return name


def run_experiment(stage: Stage, cell: Cell, count: int) -> Result:
    """Run it on the scenario's first skill."""
    skill, random = demonstrated(cell.scenario), np.random.default_rng(cell.seed)

    def trials(title: str) -> tuple[list[Trial], Film]:
        return try_skill(stage, cell, skill, count, random, title)

    return around_play(stage, cell, skill, skill, trials)


def around_play(
    stage: Stage,
    cell: Cell,
    skill: str,
    judged: str,
    run: Callable[[str], tuple[list[Trial], Film]],
) -> Result:
    """Run trials, play with a skill, and run them again. `judged` is anything the referee knows."""
    with MemoryReader(cell.folder) as memory:
        spent = memory.spent_learning()
    before, _ = run("Before play")

    start, began = stage.judge(judged), time.perf_counter()
    with progress("Playing", cell.scenario.budget) as show:
        ending = stage.play(skill, 0, show)
    ending.raise_if_failed()
    end, seconds = stage.judge(judged), time.perf_counter() - began

    after, film = run("After play")
    placements = end.placements - start.placements
    trials = Trials(skill, before, after, placements, spent, spent + ending.robot_actions)
    return Result(trials, (end.robot_time - start.robot_time) / seconds, film)


def _deal(states: list[str], count: int, random: np.random.Generator) -> list[str]:
    """Shuffled, with each state equally often, so that few trials give a fair score."""
    dealt = np.resize(random.permutation(states), count)
    return [str(state) for state in random.permutation(dealt)]


def _trial(stage: Stage, skill: str, state: str) -> tuple[Trial, ErrorCode, Film]:
    stage.place(state)
    ending = stage.do(skill)
    ending.raise_if_failed(tolerated=FAILURES)
    verdict = stage.judge(skill)
    trial = Trial(state, verdict.success, ending.success, ending.robot_actions)
    return trial, ending.code, verdict.film


def try_skill(
    stage: Stage, cell: Cell, skill: str, count: int, random: np.random.Generator, title: str
) -> tuple[list[Trial], Film]:
    """Fresh starts, and the film of a telling one."""
    trials, films, states = [], {}, _deal(cell.scenario.fresh_starts, count, random)
    with progress(title, len(states)) as show:
        scored = stage.each(partial(_trial, skill=skill, state=state) for state in states)
        for count, (trial, code, film) in enumerate(scored, start=1):
            trials.append(trial)
            films[trial.success, trial.robot_actions] = film
            show(f"{trial.state}: {'success' if trial.success else code.name.lower()}", count)
    best = any(trial.success for trial in trials)
    counts = [trial.robot_actions for trial in trials if trial.success == best]
    return trials, films[best, int(np.quantile(counts, SHOWN_QUANTILE, method="higher"))]
