"""Chains of behaviours that have proved themselves, kept as behaviours with names."""

import re
from collections.abc import Iterable
from itertools import groupby

from devrobo.play.knowledge import Knowledge
from devrobo.play.policy import routes

DEPENDABLE = 0.9  # A chain runs without readings, so each step must be this likely to work.
SETTLED = 0.05  # The doubt that may remain in whether the skill suits the state where it ends.

Chain = tuple[str, ...]


def _name(chain: Chain) -> str:
    runs = [(behaviour, len(list(run))) for behaviour, run in groupby(chain)]
    words = [behaviour if times == 1 else f"{behaviour}_x{times}" for behaviour, times in runs]
    return re.sub(r"^\W|[^\w -]", "_", "_then_".join(words))


def named(chains: Iterable[Chain], behaviours: Iterable[str]) -> dict[str, Chain]:
    """The chains of two or more steps, shortest first, under names that no behaviour has."""
    taken, names = set(behaviours), dict[str, Chain]()
    for chain in sorted({c for c in chains if len(c) > 1}, key=lambda c: (len(c), c)):
        name = _name(chain)
        while name in taken or name in names:
            name += "_composed"
        names[name] = chain
    return names


def compositions(knowledge: Knowledge) -> dict[str, Chain]:
    """The chains that the policy uses with confidence, under names such as `turn_90_x2`."""
    chains = [
        tuple(knowledge.behaviours[behaviour] for _, behaviour, _ in route)
        for route in routes(knowledge)
        if route
        and all(knowledge.transitions[step] >= DEPENDABLE for step in route)
        and knowledge.success_doubt[route[-1][2]] <= SETTLED
    ]
    return named(chains, knowledge.behaviours)
