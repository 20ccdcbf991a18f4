"""All that is assumed before play. No state and no behaviour is favoured over another."""

from collections.abc import Sequence

import numpy as np

from devrobo.arrays import Array
from devrobo.play.posterior import Prior

RELIABILITIES = (0.97, 0.5)  # How often a sound behaviour, and a flaky one, has its effect.
STRAY = 0.005  # The chance that an execution leaves the object anywhere at all.

# A kind of behaviour: its probability, and the share of the states in which it
# does nothing, moves the object soundly, moves it flakily, and scrambles it.
BEHAVIOUR_KINDS = (
    (0.40, (0.996, 0.003, 0.0005, 0.0005)),  # useless
    (0.28, (0.030, 0.960, 0.0090, 0.0010)),  # works anywhere
    (0.15, (0.650, 0.330, 0.0150, 0.0050)),  # works in places
    (0.03, (0.200, 0.050, 0.7450, 0.0050)),  # flaky
    (0.06, (0.040, 0.015, 0.0050, 0.9400)),  # scrambles
)
# One more kind for each state: it mostly leads there, as closing a drawer or dropping a toy does.
FUNNEL = (0.08, (0.100, 0.890, 0.0090, 0.0010))

# How often the basic behaviour succeeds in an unsuitable state, a marginal one and a suitable one.
SUCCESS_RATES = (0.01, 0.5, 0.97)
TAUGHT_STATE = (0.001, 0.05, 0.949)


def behaviour_prior(count: int) -> Prior:
    """In each of `count` states, a behaviour idles, leads to one other state, or scrambles."""
    same = np.eye(count)
    stay, arrive = same[:, None, :], np.broadcast_to(same, (count, count, count))
    anywhere = np.full((count, 1, count), 1 / count)
    moves = [works * arrive + (1 - works) * stay for works in RELIABILITIES]
    outcomes = np.concatenate([*moves, anywhere], axis=1)

    def effects(shares: Sequence[float], destinations: Array) -> Array:
        idle, sound, flaky, wild = shares
        blocks = [idle / 2 * same + share * destinations for share in (sound, flaky)]
        return np.hstack([*blocks, np.full((count, 1), wild)])

    others = (1 - same) / (count - 1)
    kinds = [(chance, effects(shares, others)) for chance, shares in BEHAVIOUR_KINDS]
    chance, shares = FUNNEL
    kinds += [(chance / count, effects(shares, 0.6 * sink + 0.4 * others)) for sink in same]
    return Prior(
        outcomes=(1 - STRAY) * outcomes + STRAY * anywhere,
        aims=np.vstack([same, same, np.zeros(count)]),
        effects=np.stack([table for _, table in kinds], axis=1),
        kinds=np.array([chance for chance, _ in kinds]),
    )


def skill_prior(count: int) -> Prior:
    """A skill was taught in one of `count` states, and may suit a few others.

    The outcomes are failure and success, and the kind is the state in which it was taught.
    """
    rates = np.array(SUCCESS_RATES)
    suits = 0.4 / count
    other_state = (1 - suits, 0.1 * suits, 0.9 * suits)
    return Prior(
        outcomes=np.tile(np.column_stack([1 - rates, rates]), (count, 1, 1)),
        aims=np.eye(2)[[0, 1, 1]],
        effects=np.where(np.eye(count, dtype=bool)[:, :, None], TAUGHT_STATE, other_state),
        kinds=np.full(count, 1 / count),
    )
