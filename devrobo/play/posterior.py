"""Bayesian learning of what one robot action does in each state.

In each state the action has one unknown *effect*, which is a distribution over outcomes. The
action as a whole is of one unknown *kind*, which is a distribution over effects. Through the
kind, what is seen in one state shapes what is expected in the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from devrobo.arrays import Array

CHANGE = 0.001  # The chance that an effect has changed since it was last used.
PRECEDENT = 0.85  # The most that other actions' kinds can weigh in what is expected of a new one.
FEW = 2  # With so many other actions, they weigh half of that.


@dataclass(frozen=True, eq=False)
class Prior:
    """What is assumed of an action before it is tried.

    Attributes:
        outcomes: p(outcome | effect), indexed [state, effect, outcome].
        aims: 1 for the outcome that an effect has when nothing slips, indexed [effect, outcome].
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
        return Posterior(self, self.kinds, np.ones(self.outcomes.shape[:2]))

    def after(self, others: Sequence["Posterior"]) -> "Posterior":
        """The posterior of an untried action, which is likely to resemble those that were tried."""
        tried = [other.kinds for other in others if other is not self.untried]
        share = PRECEDENT / (len(tried) + FEW)
        kinds = (1 - share * len(tried)) * self.kinds + share * sum(tried)
        return replace(self.untried, expected_kinds=kinds)

    def restored(self, state: list[Any]) -> "Posterior":
        """The posterior that gave this `state`."""
        return Posterior(self, *map(np.array, state)) if state else self.untried


def _mix(weights: Array, rows: Array) -> Array:
    """For each state, the sum of its rows under its weights."""
    return (weights[:, None, :] @ rows)[:, 0]


@dataclass(frozen=True, eq=False)
class Posterior:
    """What is believed of an action after some experience.

    Attributes:
        prior: What is assumed of every such action.
        expected_kinds: p(kind) when this one was first tried.
        evidence: The likelihood of all experience so far, indexed [state, effect].
    """

    prior: Prior
    expected_kinds: Array
    evidence: Array

    @cached_property
    def kinds(self) -> Array:
        """p(kind | experience)."""
        log_fit = np.log(self._fit).sum(axis=0)
        kinds: Array = self.expected_kinds * np.exp(log_fit - log_fit.max())
        return kinds / float(kinds.sum())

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
        aims = self.effects @ self.prior.aims
        doubt: Array = aims * (aims.sum(axis=1, keepdims=True) - aims)
        return doubt

    def state(self) -> list[Any]:
        """All that it holds beside its prior, as plain data."""
        is_tried = self is not self.prior.untried
        return [self.expected_kinds.tolist(), self.evidence.tolist()] if is_tried else []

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
        return Posterior(
            self.prior, self.expected_kinds, evidence / evidence.max(axis=1, keepdims=True)
        )

    @cached_property
    def _fit(self) -> Array:
        """p(experience in this state | kind), indexed [state, kind]."""
        return (self.prior.effects @ self.evidence[:, :, None])[:, :, 0]

    @cached_property
    def _expected(self) -> Array:
        """What the other states suggest of each effect, scaled to normalise the posterior."""
        return _mix(self.kinds / self._fit, self.prior.effects)
