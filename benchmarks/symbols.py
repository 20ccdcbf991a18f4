"""How well stacking effects are learned from categories.

python benchmarks/symbols.py claim MEMORY...   against raw features, on the tower's interactions
python benchmarks/symbols.py public FOLDER     on DeepSym's single.csv and pairs.csv
"""

import argparse
import csv
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from devrobo.memory.reader import MemoryReader
from devrobo.symbols import Interaction, RememberedSymbols
from devrobo.symbols.effects import cluster
from devrobo.symbols.records import meaning_of, relations
from devrobo.symbols.trees import fitting, grow

SIZES = (5, 10, 15, 20, 30, 40, 60, 80, 120, 160, 240, 320, 480)
Rows = Sequence[dict[str, float]]
Predict = Callable[[Rows, np.ndarray, Rows], np.ndarray]


def by_rules(train: Rows, outcomes: np.ndarray, test: Rows) -> np.ndarray:
    rules = grow(train, outcomes)
    return np.array([rules[fitting(rules, row)].likeliest for row in test])


def by_model(make: Callable[[], object]) -> Predict:
    def predict(train: Rows, outcomes: np.ndarray, test: Rows) -> np.ndarray:
        if len(set(outcomes)) == 1:
            return np.full(len(test), outcomes[0])
        tables = [[list(row.values()) for row in rows] for rows in (train, test)]
        return make().fit(tables[0], outcomes).predict(tables[1])

    return predict


def raw(pair: Interaction, with_relations: bool) -> dict[str, float]:
    parts = {"top": pair.object, "base": pair.base}
    parts |= {"relation": relations(pair.object, pair.base)} if with_relations else {}
    return {f"{part}.{name}": value for part, row in parts.items() for name, value in row.items()}


def claim(memories: list[Path], draws: int) -> None:
    """All learners get the same stackings, pooled. Each draw takes one memory's categories."""
    theories, pairs, singles = [], [], []
    for folder in memories:
        with MemoryReader(folder) as memory:
            symbols = RememberedSymbols(memory)
            theories.append(symbols.theory())
        pairs += [each for each in symbols.interactions if each.base]
        singles.append(sum(not each.base for each in symbols.interactions))
    outcomes = np.unique([meaning_of(pair.effects) for pair in pairs], return_inverse=True)[1]
    situations = [[theory.situation(p.object, p.base) for p in pairs] for theory in theories]
    models = {
        "the same rules": by_rules,
        "a random forest": by_model(lambda: RandomForestClassifier(30, random_state=0)),
        "an SVM": by_model(lambda: make_pipeline(StandardScaler(), SVC(C=10))),
    }
    learners = {"Categories and size relations": (by_rules, situations)}
    for title, related in (("Raw features", False), ("Raw features and size relations", True)):
        rows = [[raw(pair, related) for pair in pairs]]
        learners |= {f"{title}, by {name}": (model, rows) for name, model in models.items()}

    held_out = len(pairs) // 4
    sizes = [size for size in SIZES if size <= len(pairs) - held_out]
    scores = {name: np.zeros(len(sizes)) for name in learners}
    for draw in range(draws):
        test, pool = np.split(np.random.default_rng(draw).permutation(len(pairs)), [held_out])
        for name, (predict, tables) in learners.items():
            rows = tables[draw % len(tables)]
            for column, train in enumerate(pool[:size] for size in sizes):
                guess = predict([rows[i] for i in train], outcomes[train], [rows[i] for i in test])
                scores[name][column] += np.mean(guess == outcomes[test]) / draws

    levels = (0.8, 0.85, 0.9, 0.95)
    print(f"{len(pairs)} stackings. Categories took {np.mean(singles):.0f} other interactions.")
    print("| Inputs |", *(f"To {level:.0%} |" for level in levels), f"With {sizes[-1]} |")
    print("|---" * (len(levels) + 2) + "|")
    for name, curve in scores.items():
        rising = np.maximum.accumulate(curve)
        needs = [
            f"{np.interp(x, rising, sizes):.0f}" if x <= rising[-1] else "never" for x in levels
        ]
        print(f"| {name} |", *(f"{need} |" for need in needs), f"{curve[-1]:.1%} |")


def public(folder: Path) -> None:
    """The data has no shapes, so an object's category comes from its own three pushes."""
    with (folder / "single.csv").open() as file:
        pushes = list(csv.DictReader(file))
    with (folder / "pairs.csv").open() as file:
        pairs = list(csv.DictReader(file))
    # Its objects are 0.1 to 0.2 m across, so 0.05 m is the least move that matters.
    units = {"dx": 0.05, "dy": 0.05, "dz": 0.05, "force": 30}
    categories: dict[str, dict[str, float]] = {row["object"]: {} for row in pushes}
    for action in sorted({row["action"] for row in pushes}):
        rows = [row for row in pushes if row["action"] == action]
        kinds = cluster(
            np.array([[float(row[k]) / unit for k, unit in units.items()] for row in rows])
        )
        for row, kind in zip(rows, kinds, strict=True):
            categories[row["object"]][f"{action}-{kind + 1}"] = 1.0
    for category in dict.fromkeys(map(tuple, categories.values())):
        members = Counter(
            name.partition("_")[0] for name, its in categories.items() if tuple(its) == category
        )
        print(", ".join(category), dict(members))

    def situation(row: dict[str, str]) -> dict[str, float]:
        roles = {"top": row["object_a"], "base": row["object_b"]}
        top, base = (int(name.partition("_")[2]) for name in roles.values())
        kinds = {f"{role}.{kind}": 1.0 for role, name in roles.items() for kind in categories[name]}
        return kinds | {"relation.size": top - base}

    # The first three columns are the upper object's: they drop when the other is hollow.
    moves = np.array([[float(row[f"e{index}"]) for index in range(3)] for row in pairs])
    effects = np.column_stack([np.hypot(*moves[:, :2].T), moves[:, 2]]) / 0.05
    outcomes, rows = cluster(effects), [situation(row) for row in pairs]
    for kind in range(outcomes.max() + 1):
        aside, up = effects[outcomes == kind].mean(axis=0) * 0.05
        print(f"Effect {kind + 1}: {sum(outcomes == kind)} times, {aside:.2f} aside, {up:.2f} up")
    for size in (100, 400, 2000):
        scores = []
        for draw in range(5):
            test, train = np.split(
                np.random.default_rng(draw).permutation(len(rows)), [500, 500 + size]
            )[:2]
            guess = by_rules([rows[i] for i in train], outcomes[train], [rows[i] for i in test])
            scores.append(np.mean(guess == outcomes[test]))
        print(f"From {size} pairs, {np.mean(scores):.1%} of 500 held-out pairs are right.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["claim", "public"])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--draws", type=int, default=20)
    options = parser.parse_args()
    if options.what == "claim":
        claim(options.folders, options.draws)
    else:
        public(*options.folders)


if __name__ == "__main__":
    main()
