"""One rollout or performance: a belief over the states, and the choices that follow from it."""

import numpy as np

from devrobo.arrays import Array
from devrobo.play.curiosity import experiment_gains, exploration_values
from devrobo.play.events import Attempt, Choice, Run, Sense, Sensed
from devrobo.play.knowledge import Knowledge
from devrobo.play.policy import ACTION_COST, option_values
from devrobo.play.sensing import Readings
from devrobo.play.vocabulary import Vocabulary

SURE = 0.9  # An experiment from a state less certain than this would teach the wrong thing.
LOST = 0.7  # From a state less certain than this, no plan is carried through without a reading.
TOLERABLE = 0.012  # The share of the chance of success that is risked rather than sense again.


class Episode:
    """All that a player remembers between a placement and the attempt."""

    def __init__(self, vocabulary: Vocabulary, max_actions: int, learning: bool) -> None:
        self.learning = learning
        self.actions = 0
        self.success: bool | None = None
        self._vocabulary = vocabulary
        self._max_actions = max_actions
        self._readings = Readings(vocabulary)
        self._predicted = np.ones(len(vocabulary.states))
        self._awaits_outcome = False
        self._promise = np.ones((len(vocabulary.states), len(vocabulary.behaviours) + 1))

    @property
    def over(self) -> bool:
        """Whether the attempt has been made or the actions are spent."""
        return self.success is not None or self.actions >= self._max_actions

    @property
    def belief(self) -> Array:
        """The probability of each state now."""
        weights = self._predicted * self._readings.likelihood
        return weights / float(weights.sum())

    def sensed(self, event: Sensed) -> None:
        """Sharpen the belief by a reading."""
        self._readings.add(event)
        self._awaits_outcome = False
        self.actions += 1

    def ran(self, behaviour: int, knowledge: Knowledge) -> None:
        """Carry the belief through a behaviour, by what was known before it ran."""
        belief = self.belief
        if self.learning:
            state = int(belief.argmax())
            long_shot = knowledge.transitions[state, behaviour].argmax() == state
            self._awaits_outcome = bool(long_shot or experiment_gains(knowledge)[state, behaviour])
        else:
            # Nothing is learned, so a guess that led back here would look as good as before.
            doubt = knowledge.transition_doubt[:, behaviour].sum(axis=1)
            self._promise[:, behaviour] *= 1 - belief * doubt
        self._predicted = belief @ knowledge.transitions[:, behaviour]
        self._readings = Readings(self._vocabulary)
        self.actions += 1

    def attempted(self, success: bool) -> None:
        """End the episode."""
        self.success = success
        self.actions += 1

    def explore(self, knowledge: Knowledge, whims: Array) -> Choice | None:
        """The choice that teaches most, or None if a new placement would teach more."""
        belief, left = self.belief, self._max_actions - self.actions
        unsure = belief.max() < SURE and left > 1
        if (unsure or self._awaits_outcome) and (action := self._readings.most_telling()):
            return Sense(action)
        values, placement = exploration_values(knowledge)
        # What a behaviour would teach in a state that the object is hardly in is never learned.
        worth = (belief * (belief > belief.max() * (1 - SURE))) @ (values * whims)
        if left < 2:
            worth[:-1] = 0  # Its outcome could not be read.
        if worth.max() > placement:
            return self._option(int(worth.argmax()))
        return None if self.actions else Attempt()

    def exploit(self, knowledge: Knowledge) -> Choice:
        """The choice most likely to end in success within the actions that are left."""
        belief, spare = self.belief, self._max_actions - self.actions - 1
        values = option_values(knowledge)

        def within(behaviours: int) -> Array:
            table: Array = values[min(behaviours, len(values) - 1)]
            return table * self._promise

        worth = belief @ within(spare)
        if spare > 0:
            # When the state is anyone's guess, a reading is needed sooner or later anyway.
            needed = belief.max() < LOST and spare > 1
            informed = belief @ within(spare if needed else spare - 1).max(axis=1)
            plan = int(within(spare)[belief.argmax()].argmax())
            if belief.max() >= LOST and worth[plan] >= informed * (1 - TOLERABLE):
                return self._option(plan)
            doubt_matters = informed * (1 - ACTION_COST) > worth.max()
            if doubt_matters and (action := self._readings.most_telling()):
                return Sense(action)
        return self._option(int(worth.argmax()))

    def _option(self, index: int) -> Choice:
        behaviours = self._vocabulary.behaviours
        return Run(behaviours[index]) if index < len(behaviours) else Attempt()
