"""How well success is learned from successful runs alone: on book grasps, and on real failures.

python benchmarks/success.py DATA [--grasps 200] [--seeds 1 2 3] [--rig R]

DATA holds haptic/lp1.csv and lp4.csv. Beside the model stands the distance to the nearest
successful run, whose limit is set as the model's is.
"""

import argparse
from collections import Counter
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from time import process_time

import numpy as np
from grasps import CONDITIONS, grasp
from parallel import Map, add_worker_options, mapping
from seeds import add_seed_options, chosen_seeds
from sklearn.metrics import roc_auc_score

from devrobo.cell import Cell
from devrobo.perception.haptic_table import read_table
from devrobo.perception.success_model import MARGIN, SuccessModel
from devrobo.robot.trace import Trace

TRAINING_RUNS = 20
FOLDS = 5
OUTCOMES = ("held", "missed", "dropped", "opened", "too low")


class Nearest:
    """Runs are stretched to one length, and each channel is standardised."""

    def __init__(self, traces: list[Trace]) -> None:
        self._length = min(100, *(len(trace.times) for trace in traces))
        self._runs = np.array([self._stretched(trace) for trace in traces])
        self._scales = self._runs.std(axis=(0, 1)).clip(0.05)
        apart = [np.sort(self._distances(trace))[1] for trace in traces]
        self._limit = MARGIN * np.quantile(apart, 0.9)

    def score(self, trace: Trace) -> float:
        return float(self._distances(trace).min() / self._limit)

    def _distances(self, trace: Trace) -> np.ndarray:
        return np.linalg.norm((self._runs - self._stretched(trace)) / self._scales, axis=(1, 2))

    def _stretched(self, trace: Trace) -> np.ndarray:
        rows = np.hstack([trace.wrenches, *([] if trace.positions is None else [trace.positions])])
        return np.array([part.mean(axis=0) for part in np.array_split(rows, self._length)])


def score(rig: str, count: int, seed: int) -> tuple[Counter[tuple[str, str]], float]:
    """One seed's counts by condition and fact, and the seconds that fitting took."""
    cell = Cell(rig_name=rig)
    random, tally = np.random.default_rng(seed), Counter[tuple[str, str]]()
    ordinary = iter(lambda: grasp(cell, "ordinary", random), None)
    held = islice((each.trace for each in ordinary if each.outcome == "held"), TRAINING_RUNS)
    training, start = list(held), process_time()
    model = SuccessModel(seed).fit(training)
    seconds, nearest = process_time() - start, Nearest(training)
    for condition in islice(cycle(CONDITIONS), count):
        run = grasp(cell, condition, random)
        is_held = run.outcome == "held"
        facts = {
            run.outcome: True,
            "runs": True,
            "model": model.judge(run.trace).success == is_held,
            "nearest": (nearest.score(run.trace) <= 1) == is_held,
            "stopped held": is_held and not model.judge(run.trace, finished=False).success,
            "stopped other": not is_held and not model.judge(run.trace, finished=False).success,
            "false success": not is_held and model.judge(run.trace).success,
        }
        tally.update((row, key) for row in (condition, "all") for key in facts if facts[key])
    return tally, seconds


def books(rig: str, seeds: list[int], count: int, each: Map) -> None:
    tally: Counter[tuple[str, str]] = Counter()
    print("| Seed | Model agrees | Nearest run agrees | Seconds to fit |\n|---|---|---|---|")
    for seed, (own, seconds) in zip(seeds, each(partial(score, rig, count), seeds), strict=True):
        tally += own
        shares = f"{own['all', 'model']}/{count} | {own['all', 'nearest']}/{count}"
        print(f"| {seed} | {shares} | {seconds:.1f} |", flush=True)
    keys = ("runs", *OUTCOMES, "model", "nearest", "false success", "stopped held", "stopped other")
    print(f"\n| Condition | {' | '.join(keys)} |\n{'|---' * (len(keys) + 1)}|")
    for row in (*dict.fromkeys(CONDITIONS), "all"):
        print(f"| {row} | {' | '.join(str(tally[row, key]) for key in keys)} |")


def recorded(path: Path) -> None:
    """Each fold of the normal trials is held out, and ranked against all of the failures."""
    trials = read_table(path).trials
    normal = [trial.trace for trial in trials if trial.label == "normal"]
    failed = [trial.trace for trial in trials if trial.label != "normal"]
    figures = []
    for fold in np.array_split(np.random.default_rng(0).permutation(len(normal)), FOLDS):
        training = [trace for index, trace in enumerate(normal) if index not in fold]
        model, nearest = SuccessModel().fit(training), Nearest(training)
        tried = [normal[index] for index in fold] + failed
        truth = np.arange(len(tried)) >= len(fold)
        for scores in [model.judge(t).score for t in tried], [nearest.score(t) for t in tried]:
            alarms = np.array(scores) > 1
            figures += roc_auc_score(truth, scores), alarms[truth].mean(), alarms[~truth].mean()
    means = np.reshape(figures, (FOLDS, 2, 3)).mean(axis=0)
    for name, (auroc, caught, false) in zip(("Model", "Nearest run"), means, strict=True):
        print(f"| {path.stem} | {name} | {auroc:.3f} | {caught:.0%} | {false:.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rig", default="lwr4")
    parser.add_argument("--grasps", type=int, default=200, help="for each seed")
    add_seed_options(parser)
    add_worker_options(parser)
    options = parser.parse_args()

    print("| Set | Method | AUROC | Failures caught | False alarms |\n|---|---|---|---|---|")
    for name in ("lp1", "lp4"):
        recorded(options.data / "haptic" / f"{name}.csv")
    print()
    seeds = chosen_seeds(options)
    with mapping(options) as each:
        books(options.rig, seeds, options.grasps, each)


if __name__ == "__main__":
    main()
