"""One life from an empty memory, and then goals that it never practised, scored by the referee.

python benchmarks/life.py [--goals 40] [--own 40] [--runs 5 | --seeds 1 2] [--nodes]

--own gives the same robot that many of the book's own goals, and of the tower's, on the same table.
With --keep, each seed's memory stays in that folder, and one that is there plays no more.
"""

import argparse
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from parallel import add_worker_options, mapping
from rows import heading, line, share
from seeds import add_seed_options, chosen_seeds

from devrobo.cell import Cell
from devrobo.life.living import EVERYTHING
from devrobo.memory.reader import MemoryReader
from devrobo.memory.trials import Trial
from devrobo.sim.life_goals import draw_goals
from devrobo_cli.demo.experiment import try_skill
from devrobo_cli.demo.life import try_life_goals
from devrobo_cli.demo.stacking import try_goals
from devrobo_cli.demo.stages import open_stage

TITLES = "Seed", "Robot actions", "Goals", "Actions a goal", "False claims", "Book", "Tower"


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
            if plays:
                stage.play(EVERYTHING).raise_if_failed()
            if options.goals:
                goals, _ = try_life_goals(stage, draw_goals(options.goals, random), "Goals")
            if options.own:
                book, _ = try_skill(stage, cell, "grasp_book", options.own, random, "Book")
                tower, _ = try_goals(stage, cell, options.own, random, "Tower")
        with MemoryReader(cell.folder) as memory:
            return Run(memory.spent_learning(), goals, book, tower)


def row(name: object, runs: list[Run]) -> str:
    goals = [trial for each in runs for trial in each.goals]
    return line(
        name,
        f"{np.mean([each.robot_actions for each in runs]):.0f}",
        share(trial.success for trial in goals),
        f"{np.mean([trial.robot_actions for trial in goals] or [0]):.1f}",
        sum(trial.claimed and not trial.success for trial in goals),
        share(trial.success for each in runs for trial in each.book),
        share(trial.success for each in runs for trial in each.tower),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="mujoco")
    parser.add_argument("--goals", type=int, default=40)
    parser.add_argument("--own", type=int, default=40)
    add_seed_options(parser)
    parser.add_argument("--nodes", action="store_true", help="run on the node graph")
    parser.add_argument("--keep", type=Path, help="a folder for the memories")
    add_worker_options(parser)
    options = parser.parse_args()

    print(heading(*TITLES))
    runs, seeds = [], chosen_seeds(options)
    with mapping(options) as each:
        for seed, result in zip(seeds, each(partial(run, options), seeds), strict=True):
            runs.append(result)
            print(row(seed, [result]), flush=True)
    print(row("Pooled", runs))


if __name__ == "__main__":
    main()
