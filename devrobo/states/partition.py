"""From traces to states: cluster, then split and merge by what actions do."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import log

from devrobo.perception.haptic_likeness import Profile
from devrobo.states.clusters import Group, clusters, cuts
from devrobo.states.evidence import Evidence, Step

FEWEST_TRACES = 3
FEWEST_EPISODES = 2  # What was met once is a mishap, however often it was felt then.
SPLIT_ODDS = 200  # For each cut that was weighed, since one of many will fit by luck.


@dataclass(frozen=True)
class Partition:
    """One sensing action's traces, sorted into states.

    Attributes:
        strays: The traces that are unlike every state, and too few to be one.
        splits: How often a cluster was split, and `merges` how often two were merged.
    """

    states: list[Group]
    strays: Group
    evidence: Evidence
    splits: int
    merges: int


def partition(
    profiles: Sequence[Profile], episodes: Sequence[int], steps: Sequence[Step]
) -> Partition:
    """Find the states, given each trace's profile and episode, and the steps between them."""

    def recurs(group: Group) -> bool:
        return len(group) >= FEWEST_TRACES and len({episodes[i] for i in group}) >= FEWEST_EPISODES

    def split(state: Group, evidence: Evidence) -> list[Group]:
        sides = list(cuts(profiles, state)) if evidence.is_erratic(state) else []
        weights = {s: evidence.for_cut(state, s) for s in sides if recurs(s) and recurs(state - s)}
        if not weights or max(weights.values()) < log(SPLIT_ODDS * len(weights)):
            return [state]
        best = max(weights, key=weights.__getitem__)
        return [best, state - best]

    felt = list(filter(recurs, clusters(profiles))) if profiles else []
    states, finer = list[Group](), felt
    while len(finer) > len(states):
        states, evidence = finer, Evidence(steps, finer)
        finer = [part for state in states for part in split(state, evidence)]
    while True:
        evidence = Evidence(steps, states)
        alike = (pair for pair in combinations(states, 2) if evidence.behave_alike(*pair))
        if not (pair := next(alike, None)):
            break
        states = [*(state for state in states if state not in pair), pair[0] | pair[1]]
    strays = frozenset(range(len(profiles))).difference(*states)
    counts = len(finer) - len(felt), len(finer) - len(states)
    return Partition(sorted(states, key=min), strays, evidence, *counts)
