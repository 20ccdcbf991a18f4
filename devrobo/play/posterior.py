"""Bayesian learning of what one robot action does in each state.

In each state the action has one unknown *effect*, which is a distribution over outcomes. The
action as a whole is of one unknown *kind*, which is a distribution over effects. Through the
kind, what is seen in one state shapes what is expected in the others.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from devrobo.arrays import Array

CHANGE = 0.001  # The chance that an effect has changed since it was last used.


@dataclass(frozen=True, eq=False)
class Prior:
    """What is assumed of an action before it is tried.

    Attributes:
        outcomes: p(outcome | effect), indexed [state, effect, outcome].
        aims: 1 for the outcome that an effect has when nothing slips, indexed alike.
        effects: p(effect | kind), indexed [state, kind, effect].
        kinds: p(kind).
    """

    outcomes: Array
    aims: Array
    effects: Array
    kinds: Array

    @cached_property
    def untried(self) -> "Posterior":
        """The posterior before any experience."""
        return Posterior(self, np.ones(self.outcomes.shape[:2]))


def _mix(weights: Array, rows: Array) -> Array:
    """For each state, the sum of its rows under its weights."""
    return (weights[:, None, :] @ rows)[:, 0]


@dataclass(frozen=True, eq=False)
class Posterior:
    """A prior, and the likelihood of all experience so far, indexed [state, effect]."""

    prior: Prior
    evidence: Array

    @cached_property
    def effects(self) -> Array:
        """p(effect | experience), indexed [state, effect]."""
        return self._expected * self.evidence

    @cached_property
    def outcomes(self) -> Array:
        """p(outcome | experience), indexed [state, outcome]."""
        return _mix(self.effects, self.prior.outcomes)

    @cached_property
    def doubt(self) -> Array:
        """p(it aims at this outcome) p(it aims at another), indexed [state, outcome]."""
        aims = _mix(self.effects, self.prior.aims)
        doubt: Array = aims * (aims.sum(axis=1, keepdims=True) - aims)
        return doubt

    def updated(self, belief: Array, likelihood: Array) -> "Posterior":
        """Learn from one use, given p(state before) and p(what was seen later | outcome)."""
        # Evidence never grows so strong that a few surprises cannot overturn it.
        change = CHANGE * belief[:, None]
        effects = (1 - change) * self.effects + change * self.prior.untried.effects
        by_effect = self.prior.outcomes @ likelihood
        by_state = (effects * by_effect).sum(axis=1)
        # If the object was in another state, every effect in this one explains the use alike.
        elsewhere = np.maximum(belief @ by_state - belief * by_state, 0.0)
        evidence = effects / self._expected * (belief[:, None] * by_effect + elsewhere[:, None])
        return Posterior(self.prior, evidence / evidence.max(axis=1, keepdims=True))

    @cached_property
    def _expected(self) -> Array:
        """What the other states suggest of each effect, scaled to normalise the posterior."""
        fit = (self.prior.effects @ self.evidence[:, :, None])[:, :, 0]
        log_kinds = np.log(fit).sum(axis=0)
        kinds = self.prior.kinds * np.exp(log_kinds - log_kinds.max())
        return _mix(kinds / kinds.sum() / fit, self.prior.effects)
