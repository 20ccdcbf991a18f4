"""How well a scenario's first skill is learned: fresh seeds in one process, scored by the referee.

python benchmarks/book.py [book] [--rig iiwa14] [--backend gazebo] [--runs 5 | --seeds 1 2 3]

--workers and --scheduler run the seeds side by side, and change no figure. With --crew, each seed
plays as `devrobo demo --workers` does, which shows what that costs in robot actions.
"""

import argparse
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from parallel import add_worker_options, mapping
from rows import heading, line, share
from seeds import add_seed_options, chosen_seeds

from devrobo.cell import Cell
from devrobo.memory.trials import Trial, Trials
from devrobo.robot.rig import DEFAULT_RIG
from devrobo_cli.demo.crew import open_crew
from devrobo_cli.demo.experiment import run_experiment
from devrobo_cli.demo.stages import Stage, open_stage


def row(name: object, runs: list[Trials]) -> str:
    before: list[Trial] = [trial for run in runs for trial in run.before]
    after: list[Trial] = [trial for run in runs for trial in run.after]
    return line(
        name,
        share(trial.success for trial in before),
        share(trial.success for trial in after),
        f"{sum(run.actions_after for run in runs) / len(runs):.4g}",
        f"{sum(run.placements for run in runs) / len(runs):.4g}",
        share(trial.success == trial.claimed for trial in before + after),
        f"{sum(trial.robot_actions for trial in after) / len(after):.1f}",
    )


def left_alone(stage: Stage, rollouts: int) -> Stage:
    """The same stage, on which play has no partner."""
    return replace(
        stage,
        play=lambda skill, _, show: stage.play(skill, 0, show, rollouts=rollouts, unattended=True),
    )


def run(options: argparse.Namespace, seed: int) -> Trials:
    with tempfile.TemporaryDirectory() as folder:
        cell = Cell(options.backend, options.rig, options.scenario, Path(folder), seed)
        with (
            open_crew(cell, 1) if options.crew else open_stage(cell, in_process=not options.nodes)
        ) as stage:
            used = left_alone(stage, options.unattended) if options.unattended else stage
            return run_experiment(used, cell, options.trials).trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="book", help="a shipped name, or a path")
    parser.add_argument("--rig", default=DEFAULT_RIG)
    parser.add_argument("--backend", default="mujoco")
    parser.add_argument("--trials", type=int, default=40)
    add_seed_options(parser)
    parser.add_argument("--nodes", action="store_true", help="run on the node graph")
    parser.add_argument(
        "--unattended", type=int, metavar="ROLLOUTS", help="play with no partner, at most this many"
    )
    parser.add_argument("--crew", action="store_true", help="play as many robots would")
    add_worker_options(parser)
    options = parser.parse_args()

    costs = "Robot actions", "Placements"
    print(heading("Seed", "Before", "After", *costs, "Verdict right", "Actions a grasp"))
    runs, seeds = [], chosen_seeds(options)
    with mapping(options) as each:
        for seed, trials in zip(seeds, each(partial(run, options), seeds), strict=True):
            runs.append(trials)
            print(row(seed, [trials]), flush=True)
    print(row("Pooled", runs))


if __name__ == "__main__":
    main()
