"""A snapshot of what the environment model has learned, as plain arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.play.vocabulary import distinct_names, position


@dataclass(frozen=True)
class Path:
    """Behaviours that lead from one state to another, and the chance that every step does."""

    behaviours: tuple[str, ...]
    confidence: float


@dataclass(frozen=True, eq=False)
class Knowledge:
    """What behaviours do in a scenario, and where one skill succeeds.

    A probability says what to expect, and its doubt how much experience could still change it:
    a behaviour that is known to scramble the state is unpredictable, but not in doubt.
    The arrays may be given flat; they are copied, shaped and made read-only.

    Attributes:
        states: The names along each state axis.
        behaviours: The names along the behaviour axis.
        transitions: p(state' | state, behaviour), indexed [state, behaviour, state'].
        transition_doubt: The variance of "it leads to state'", from 0 to 1/4, indexed alike.
        success: p(the basic behaviour succeeds | state).
        success_doubt: The variance of "the basic behaviour suits this state", from 0 to 1/4.
        starts: How likely the next episode is to start in each state, with the likeliest at 1.
            With no partner, that is the state in which the object lies.
    """

    states: tuple[str, ...]
    behaviours: tuple[str, ...]
    transitions: Array
    transition_doubt: Array
    success: Array
    success_doubt: Array
    starts: Array

    def __post_init__(self) -> None:
        by_state = (len(self.states),)
        by_step = (len(self.states), len(self.behaviours), len(self.states))
        shapes = dict.fromkeys(("transitions", "transition_doubt"), by_step) | dict.fromkeys(
            ("success", "success_doubt", "starts"), by_state
        )
        for name, shape in shapes.items():
            try:
                array = np.array(getattr(self, name), dtype=float).reshape(shape)
            except ValueError as error:
                raise BadInputError(f"Knowledge.{name} must have the shape {shape}.") from error
            array.setflags(write=False)
            object.__setattr__(self, name, array)

    @cached_property
    def confidence(self) -> Array:
        """How predictable each [state, behaviour] is: one less its normalised entropy."""
        surprise = -np.log(np.maximum(self.transitions, np.finfo(float).tiny))
        entropy: Array = (self.transitions * surprise).sum(axis=2)
        return 1 - entropy / float(np.log(len(self.states)))

    @cached_property
    def reach(self) -> Array:
        """The confidence of the most confident path, indexed [from, to]."""
        reach: Array = self.transitions.max(axis=1, initial=0.0)
        np.fill_diagonal(reach, 1.0)
        for via in range(len(reach)):
            reach = np.maximum(reach, reach[:, via, None] * reach[via])
        return reach

    def restricted(self, behaviours: Iterable[str]) -> "Knowledge":
        """The same knowledge of only these behaviours, in this order."""
        names = distinct_names("behaviour", behaviours)
        if names == self.behaviours:
            return self
        kept = [position("behaviour", name, self.behaviours) for name in names]
        return replace(
            self,
            behaviours=names,
            transitions=self.transitions[:, kept],
            transition_doubt=self.transition_doubt[:, kept],
        )

    def path(self, start: str, goal: str) -> Path:
        """The most confident way from one state to another. Without one, its confidence is 0."""
        state, end = (position("state", name, self.states) for name in (start, goal))
        confidence = float(self.reach[state, end])
        unvisited = np.ones(len(self.states))
        behaviours = []
        while state != end and confidence > 0:
            unvisited[state] = 0
            onward = self.transitions[state] * self.reach[:, end] * unvisited
            behaviour, state = divmod(int(onward.argmax()), len(self.states))
            behaviours.append(self.behaviours[behaviour])
        return Path(tuple(behaviours), confidence)
