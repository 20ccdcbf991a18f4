"""Measure HapticClassifier against aeon's QUANT and MiniRocket, on the same splits.

python benchmarks/haptics.py DATA [--bundled NAME ...] [--draws N] [--seed N]

Needs aeon and torch. Set OMP_NUM_THREADS=1: times are processor time on one core.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier
from aeon.classification.interval_based import QUANTClassifier
from aeon.datasets import load_classification
from sklearn.model_selection import StratifiedKFold

from devrobo.perception import HapticClassifier
from devrobo.perception.haptic_confound import is_confounded
from devrobo.perception.haptic_features import common_length, resample
from devrobo.perception.haptic_table import read_table
from devrobo.perception.haptic_traces import Floats, Indices, Labels, check_traces, find_originals
from devrobo.robot.trace import Trace

Split = tuple[Indices, Indices]
Figures = dict[str, float]

OURS = "HapticClassifier"
METHODS: dict[str, Callable[[], Any]] = {
    OURS: HapticClassifier,
    "QUANT": partial(QUANTClassifier, random_state=0),
    "MiniRocket": partial(MiniRocketClassifier, random_state=0),
}
FEW = 5
TIMED_PREDICTIONS = 5
PEERS_SHORTEST = 9  # MiniRocket's filters need this many samples.


def load_sets(folder: Path, bundled: list[str]) -> Iterator[tuple[str, list[Floats], Labels]]:
    """Yield the unconfounded tables under `folder`, then the named sets that come with aeon."""
    for path in sorted([*folder.glob("*.csv*"), *folder.glob("haptic/*.csv*")]):
        name, recording = path.name.split(".")[0], read_table(path)
        if is_confounded(recording.timed, recording.labels):
            print(f"{name}: confounded, so left out")
            continue
        traces = check_traces(recording.timed)
        distinct = np.unique(find_originals(traces))
        yield name, [traces[i] for i in distinct], np.array(recording.labels)[distinct]
    for name in bundled:
        series, labels = load_classification(name)
        yield name, [case.T for case in series], labels


def few_shot_splits(labels: Labels, draws: int, seed: int) -> Iterator[Split]:
    """Train on `FEW` random samples of each class, and test on all the others."""
    rng = np.random.default_rng(seed)
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    for _ in range(draws):
        train = np.concatenate([rng.permutation(indices)[:FEW] for indices in members])
        yield train, np.setdiff1d(np.arange(len(labels)), train)


def calibration_error(confidence: Floats, right: Floats) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    bins = np.minimum(10 * confidence, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def unevenly(trace: Floats, rng: np.random.Generator) -> Trace:
    """Lose a tenth of the samples of the first half, and half of those of the second."""
    kept = rng.random(len(trace)) < np.where(np.arange(len(trace)) < len(trace) / 2, 0.9, 0.5)
    kept[[0, -1]] = True
    return Trace(np.flatnonzero(kept).astype(float), trace[kept])


def stress(model: HapticClassifier, traces: list[Floats], labels: Labels) -> Figures:
    """What the peers cannot do: other rates, uneven stamps, and knowing what is unknown."""
    rng = np.random.default_rng(0)
    return {
        "half rate": model.score([trace[::2] for trace in traces], labels),
        "uneven": model.score([unevenly(trace, rng) for trace in traces], labels),
        "false unknown": model.is_unknown(traces).mean(),
        "silence unknown": model.is_unknown([np.zeros_like(traces[0])]).mean(),
    }


def measure(traces: list[Floats], labels: Labels, splits: list[Split]) -> dict[str, Figures]:
    """Return mean accuracy and median times, which pass over the first call's compilation."""
    # The peers need equal lengths, and get them for free.
    equal = resample(traces, max(common_length(traces), PEERS_SHORTEST)).astype(float)
    by_method: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in METHODS}
    answers: dict[str, list[Floats]] = defaultdict(list)
    # Methods take turns on each split, so that a change in the machine's load hits them alike.
    for (train, test), (method, results) in product(splits, by_method.items()):
        known, unseen = (
            [traces[index] for index in part] if method == OURS else equal[part]
            for part in (train, test)
        )
        start = time.process_time()
        model = METHODS[method]().fit(known, labels[train])
        results["fit ms"].append(1e3 * (time.process_time() - start))
        probabilities = model.predict_proba(unseen)
        right = model.classes_[probabilities.argmax(axis=1)] == labels[test]
        results["accuracy"].append(right.mean())
        answers[method].append(np.array([probabilities.max(axis=1), right]))
        for index in range(min(TIMED_PREDICTIONS, len(test))):
            start = time.process_time()
            model.predict(unseen[index : index + 1])
            results["predict ms"].append(1e3 * (time.process_time() - start))
        if method == OURS:
            for name, value in stress(model, unseen, labels[test]).items():
                results[name].append(value)
    return {
        method: {
            name: float(np.median(values) if name.endswith("ms") else np.mean(values))
            for name, values in results.items()
        }
        | {"calibration error": calibration_error(*np.hstack(answers[method]))}
        for method, results in by_method.items()
    }


def summarise(protocol: str, sets: list[dict[str, Figures]]) -> None:
    """Print mean accuracies, and the least speed-up on any set over its faster peer."""
    for method in METHODS:
        accuracy = np.mean([figures[method]["accuracy"] for figures in sets])
        print(f"{protocol:10} {method:17} mean accuracy {accuracy:.3f}")
    for cost in ("fit ms", "predict ms"):
        speed_up = min(
            min(figures[peer][cost] for peer in METHODS if peer != OURS) / figures[OURS][cost]
            for figures in sets
        )
        print(f"{protocol:10} {cost.split()[0]} at least {speed_up:.1f} times as fast as any peer")


def main() -> None:
    """Run both protocols on every set."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of tables, or one that holds haptic/")
    parser.add_argument("--bundled", nargs="+", default=[], help="sets that come with aeon")
    parser.add_argument("--draws", type=int, default=20, help="few-shot training sets")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    results = defaultdict(list)
    for name, traces, labels in load_sets(args.data, args.bundled):
        folds = StratifiedKFold(5, shuffle=True, random_state=args.seed)
        protocols = {
            "5-fold": list(folds.split(labels, labels)),
            f"{FEW} a class": list(few_shot_splits(labels, args.draws, args.seed)),
        }
        for protocol, splits in protocols.items():
            figures = measure(traces, labels, splits)
            results[protocol].append(figures)
            for method, values in figures.items():
                text = "  ".join(f"{key} {value:.3f}" for key, value in values.items())
                print(f"{name:12} {protocol:10} {method:17} {text}", flush=True)
    if not results:
        parser.error(f"{args.data} holds no unconfounded *.csv or *.csv.gz table")
    for protocol, sets in results.items():
        summarise(protocol, sets)


if __name__ == "__main__":
    main()
