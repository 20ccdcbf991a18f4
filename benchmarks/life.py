"""One life from an empty memory, and then goals that it never practised, scored by the referee.

python benchmarks/life.py [--goals 40] [--own 40] [--runs 5 | --seeds 1 2] [--nodes]

--own gives the same robot that many of the book's own goals, and of the tower's, on the same table.
With --keep, each seed's memory stays in that folder, and one that is there plays no more.
"""

import argparse
import secrets
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from parallel import add_worker_options, mapping

from devrobo.cell import Cell
from devrobo.errors import error_for
from devrobo.life.living import EVERYTHING
from devrobo.memory.reader import MemoryReader
from devrobo.memory.trials import Trial
from devrobo.sim.life_goals import draw_goals
from devrobo_cli.demo.experiment import try_skill
from devrobo_cli.demo.life import try_life_goals
from devrobo_cli.demo.stacking import try_goals
from devrobo_cli.demo.stages import open_stage


@dataclass(frozen=True)
class Run:
    """`robot_actions` are all that learning took, and being shown the goals."""

    robot_actions: int
    goals: list[Trial]
    book: list[Trial]
    tower: list[Trial]


def run(options: argparse.Namespace, seed: int) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        cell = Cell(options.backend, "", "life", (options.keep or Path(scratch)) / str(seed), seed)
        plays, random = not cell.folder.exists(), np.random.default_rng(seed)
        goals, book, tower = [], [], []
        with open_stage(cell, in_process=not options.nodes) as stage:
            if plays and not (ending := stage.play(EVERYTHING)).success:
                raise error_for(ending.code, ending.message)
            if options.goals:
                goals, _ = try_life_goals(stage, draw_goals(options.goals, random), "Goals")
            if options.own:
                book, _ = try_skill(stage, cell, "grasp_book", options.own, random, "Book")
                tower, _ = try_goals(stage, cell, options.own, random, "Tower")
        with MemoryReader(cell.folder) as memory:
            return Run(memory.spent_learning(), goals, book, tower)


def row(name: object, runs: list[Run]) -> str:
    kinds = [[t for each in runs for t in getattr(each, k)] for k in ("goals", "book", "tower")]
    shares = [f"{sum(trial.success for trial in trials)}/{len(trials)}" for trials in kinds]
    cost = np.mean([trial.robot_actions for trial in kinds[0]] or [0])
    false_claims = sum(trial.claimed and not trial.success for trial in kinds[0])
    actions = f"{np.mean([each.robot_actions for each in runs]):.0f}"
    cells = name, actions, shares[0], f"{cost:.1f}", false_claims, *shares[1:]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="mujoco")
    parser.add_argument("--goals", type=int, default=40)
    parser.add_argument("--own", type=int, default=40)
    parser.add_argument("--runs", type=int, default=5, help="how many seeds to draw")
    parser.add_argument("--seeds", type=int, nargs="+", help="repeat these in place of drawing")
    parser.add_argument("--nodes", action="store_true", help="run on the node graph")
    parser.add_argument("--keep", type=Path, help="a folder for the memories")
    add_worker_options(parser)
    options = parser.parse_args()

    print("| Seed | Robot actions | Goals | Actions a goal | False claims | Book | Tower |")
    print("|---" * 7 + "|")
    runs, seeds = [], options.seeds or [secrets.randbelow(10**6) for _ in range(options.runs)]
    with mapping(options) as each:
        for seed, result in zip(seeds, each(partial(run, options), seeds), strict=True):
            runs.append(result)
            print(row(seed, [result]), flush=True)
    print(row("Pooled", runs))


if __name__ == "__main__":
    main()
