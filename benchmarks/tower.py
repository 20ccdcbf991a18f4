"""How well stacking is learned: fresh seeds, goals on new toys, scored by the referee.

python benchmarks/tower.py [--backend gazebo] [--goals 40] [--disturbed 40] [--runs 5 | --seeds 1 2]

With --keep, each seed's memory stays in that folder. A run on a memory that is there plays no more
unless --play is given, so a long benchmark can be taken in parts; each --part has its own goals.

"At a glance" scores the same goals by a referee who watches each pile for 0.6 s only, and adds how
many draws that referee would have dealt which the real one finds impossible.
"""

import argparse
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, cycle
from pathlib import Path

import numpy as np
from parallel import add_worker_options, mapping
from rows import heading, line, share
from seeds import add_seed_options, chosen_seeds

from devrobo.cell import Cell
from devrobo.errors import DevroboError
from devrobo.memory.reader import MemoryReader
from devrobo.memory.trials import Trial
from devrobo.sim.meddler import DISTURBANCES, Meddler
from devrobo.sim.referee import Verdict
from devrobo.sim.towers import GOALS, Towers
from devrobo.stacking.settings import OBJECTS
from devrobo_cli.demo.stacking import try_goals
from devrobo_cli.demo.stages import Stage, open_stage

TITLES = "Seed", "Robot actions", "Goals", *GOALS, "Disturbed", "False claims", "At a glance"


@dataclass
class Glances:
    """What the hasty referee makes of each goal, and how many more draws it would deal."""

    verdicts: list[bool] = field(default_factory=list)
    more_draws: int = 0

    def beside(self, stage: Stage) -> Stage:
        """The same stage. Its referee is asked once about each draw, and again after a goal."""
        simulation, dealt = stage.simulation, set()

        def hasty(goal: str) -> bool:
            laid, truth = simulation.partner.items, simulation.physics.object_states()
            now = {name: item.at(truth[name]) for name, item in laid.items()}
            return Towers(laid, glances=1).reached(goal, now)

        def judge(goal: str) -> Verdict:
            try:
                verdict = stage.judge(goal)
            except DevroboError:
                with suppress(DevroboError):
                    hasty(goal)
                    self.more_draws += 1
                raise
            if verdict.placements in dealt:
                self.verdicts.append(hasty(goal))
            dealt.add(verdict.placements)
            return verdict

        return replace(stage, judge=judge) if simulation else stage


def row(
    name: object, actions: float, calm: list[Trial], disturbed: list[Trial], glances: Glances
) -> str:
    return line(
        name,
        f"{actions:.4g}",
        share(trial.success for trial in calm),
        *(share(trial.success for trial in calm if trial.state == goal) for goal in GOALS),
        share(trial.success for trial in disturbed),
        sum(trial.claimed and not trial.success for trial in calm + disturbed),
        f"{share(glances.verdicts)} + {glances.more_draws}",
    )


def try_disturbed(stage: Stage, cell: Cell, count: int, random: np.random.Generator) -> list[Trial]:
    """Goals disturbed after the first or the second step. Any that end sooner are left out."""
    meddler, kinds, acted = Meddler(stage.simulation), cycle(DISTURBANCES), []

    def prepare(goal: str) -> None:
        acted.append(meddler.has_acted)
        meddler.plan(next(kinds), 1 if goal == "inside" else int(random.integers(1, 3)))

    trials, _ = try_goals(stage, cell, count, random, "Disturbed", prepare)
    return [
        trial for trial, hit in zip(trials, [*acted[1:], meddler.has_acted], strict=True) if hit
    ]


def run(seed: int, options: argparse.Namespace) -> tuple[int, list[Trial], list[Trial], Glances]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)) / f"{options.backend}_{seed}"
        cell = Cell(options.backend, "", "tower", folder, seed + 10**6 * options.part)
        plays, random = options.play or not folder.exists(), np.random.default_rng(cell.seed)
        with open_stage(cell, in_process=not options.nodes) as stage:
            if plays:
                stage.play(OBJECTS).raise_if_failed()
            twice, count = (glances := Glances()).beside(stage), options.goals
            calm = try_goals(twice, cell, count, random, "Goals")[0] if count else []
            count = options.disturbed
            disturbed = try_disturbed(stage, cell, count, random) if count else []
        with MemoryReader(folder) as memory:
            return memory.spent_learning(), calm, disturbed, glances


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="mujoco")
    parser.add_argument("--goals", type=int, default=40)
    parser.add_argument("--disturbed", type=int, default=0, help="more goals, in one process only")
    add_seed_options(parser)
    parser.add_argument("--nodes", action="store_true", help="run on the node graph")
    parser.add_argument("--keep", type=Path, help="a folder for the memories")
    parser.add_argument("--play", action="store_true", help="play on in a memory that is there")
    parser.add_argument("--part", type=int, default=0)
    add_worker_options(parser)
    options = parser.parse_args()

    print(heading(*TITLES))
    runs, seeds = [], chosen_seeds(options)
    with mapping(options) as each:
        for seed, result in zip(seeds, each(partial(run, options=options), seeds), strict=True):
            runs.append(result)
            print(row(seed, *result), flush=True)
    actions, calm, disturbed, glances = zip(*runs, strict=True)
    hasty = Glances([*chain(*(g.verdicts for g in glances))], sum(g.more_draws for g in glances))
    print(row("Pooled", np.mean(actions), [*chain(*calm)], [*chain(*disturbed)], hasty))


if __name__ == "__main__":
    main()
