"""Derives a theory from interactions."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from devrobo.planning import pddl_name
from devrobo.symbols.effects import cluster
from devrobo.symbols.naming import GivenName, apply_names
from devrobo.symbols.records import Features, Interaction
from devrobo.symbols.theory import Category, Effect, Regularities, Theory
from devrobo.symbols.trees import grow

MOST_TRIALS = 1000  # Of each behaviour. Older ones make way, so a refit stays quick.
MOST_MEMBERS = 12


def learn(interactions: Sequence[Interaction], names: Sequence[GivenName] = ()) -> Theory:
    """Effects first, then categories as tuples of effects, then rules over pairs of categories."""
    trials = defaultdict(list)
    for each in interactions:
        trials[None if each.base else each.behaviour].append(each)
    stackings = trials.pop(None, [])[-MOST_TRIALS:]
    theory = Theory()
    for name in sorted(map(str, trials)):
        recent = trials[name][-MOST_TRIALS:]
        known = find_regularities(name, recent, [each.object for each in recent])
        for effect in known.effects:
            expected = [each for each in known.tried if known.expected(each) is effect]
            effect.exemplar = _typical_first(expected)[0] if expected else None
        theory.behaviours[name] = known
    theory.categories = _categories(theory, [each for each in interactions if not each.base])
    apply_names(theory, names)
    if stackings:
        situations = [theory.situation(each.object, each.base) for each in stackings]
        theory.stacking = find_regularities("stack", stackings, situations)
    return theory


def find_regularities(
    behaviour: str, trials: Sequence[Interaction], inputs: Sequence[Features]
) -> Regularities:
    """Cluster one behaviour's effects, and find the rules that predict them from some inputs."""
    units = trials[-1].units
    measured = [{name: each.effects.get(name, 0) for name in units} for each in trials]
    kinds = cluster(np.array([[row[name] / units[name] for name in units] for row in measured]))
    effects = []
    for kind in range(kinds.max() + 1):
        rows = [row for row, its in zip(measured, kinds, strict=True) if its == kind]
        mean = {name: fmean(row[name] for row in rows) for name in units}
        effects.append(
            Effect(name=pddl_name(f"{behaviour}-{kind + 1}"), count=len(rows), mean=mean)
        )
    tried = [dict(each) for each in inputs]
    return Regularities(
        effects=effects,
        rules=grow(tried, kinds),
        tried=tried,
        outcomes=kinds.tolist(),
        measured=measured,
    )


def _categories(theory: Theory, singles: Sequence[Interaction]) -> list[Category]:
    members = defaultdict(list)
    # An object that was tried several times is one member.
    for features in dict.fromkeys(tuple(each.object.items()) for each in singles[-MOST_TRIALS:]):
        members[tuple(theory.effects_on(dict(features)))].append(dict(features))
    return [
        Category(
            name=f"category-{number}",
            effects=list(effects),
            members=_typical_first(met)[:MOST_MEMBERS],
        )
        for number, (effects, met) in enumerate(members.items(), 1)
    ]


def _typical_first(objects: list[dict[str, float]]) -> list[dict[str, float]]:
    table = np.array([[each.get(name, 0) for name in objects[0]] for each in objects])
    distances = abs(table - np.median(table, axis=0)).sum(axis=1)
    return [objects[index] for index in distances.argsort(kind="stable")]
