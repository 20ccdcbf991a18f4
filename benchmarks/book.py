"""How well the book grasp is learned: fresh seeds in one process, scored by the referee.

python benchmarks/book.py [--backend gazebo] [--trials 40] [--runs 5 | --seeds 1 2 3]
"""

import argparse
import secrets
import tempfile
from pathlib import Path

from devrobo.cell import Cell
from devrobo.memory.trials import Trial, Trials
from devrobo_cli.demo.experiment import run_experiment
from devrobo_cli.demo.stages import open_stage


def share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)}"


def row(name: object, runs: list[Trials]) -> str:
    before: list[Trial] = [trial for run in runs for trial in run.before]
    after: list[Trial] = [trial for run in runs for trial in run.after]
    cells = (
        name,
        share([trial.success for trial in before]),
        share([trial.success for trial in after]),
        f"{sum(run.actions_after for run in runs) / len(runs):.4g}",
        f"{sum(run.placements for run in runs) / len(runs):.4g}",
        share([trial.success == trial.claimed for trial in before + after]),
        f"{sum(trial.robot_actions for trial in after) / len(after):.1f}",
    )
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="mujoco")
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--runs", type=int, default=5, help="how many seeds to draw")
    parser.add_argument("--seeds", type=int, nargs="+", help="repeat these in place of drawing")
    parser.add_argument("--nodes", action="store_true", help="run on the node graph")
    options = parser.parse_args()

    print(
        "| Seed | Before | After | Robot actions | Placements | Verdict right | Actions a grasp |"
    )
    print("|---" * 7 + "|")
    runs = []
    for seed in options.seeds or [secrets.randbelow(10**6) for _ in range(options.runs)]:
        with tempfile.TemporaryDirectory() as folder:
            cell = Cell(options.backend, memory=Path(folder), seed=seed)
            with open_stage(cell, in_process=not options.nodes) as stage:
                runs.append(run_experiment(stage, cell, options.trials).trials)
        print(row(seed, runs[-1:]), flush=True)
    print(row("Pooled", runs))


if __name__ == "__main__":
    main()
