"""How much readings say about the state, and which sensing action would say most next."""

from collections.abc import Mapping
from math import inf
from numbers import Real

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.play.events import Reading, Sensed
from devrobo.play.vocabulary import Vocabulary

BEST_ACCURACY = 0.99  # An accuracy of 1 comes from few samples, and would rule out a misreading.
ECHO = 0.2  # The chance that a reading merely repeats the last, as the object has not moved.
WEAR = 0.5  # Each use of a sensing action leaves this share of its worth until the object moves.
EXHAUSTED = 0.1  # Below this share of a first reading's worth, more sensing is pointless.


def _probabilities(vocabulary: Vocabulary, reading: Reading) -> Array:
    if isinstance(reading, str):
        reading = {reading: 1.0}
    if not isinstance(reading, Mapping):
        raise BadInputError(
            f"A reading must be a state, probabilities by state or None, not {reading!r}."
        )
    weights = np.zeros(len(vocabulary.states))
    for state, weight in reading.items():
        if not isinstance(weight, Real) or not 0 <= float(weight) < inf:
            raise BadInputError(f"The reading of {state!r} is {weight!r}. Give a probability.")
        weights[vocabulary.state(state)] = weight
    if not weights.any():
        raise BadInputError("A reading gives no state a chance. Use None for an unknown state.")
    return weights / float(weights.sum())


def _tempered(read: Array, accuracy: float) -> Array:
    """Probabilities are taken at their word, up to the accuracy of their sensing action."""
    chance = 1 / len(read)
    earned = (accuracy - chance) / max(read.max() - chance, 1e-9)
    tempered: Array = chance + min(earned, (BEST_ACCURACY - chance) / (1 - chance)) * (
        read - chance
    )
    return tempered


def likeliest_state(vocabulary: Vocabulary, reading: Reading) -> str | None:
    """The state that a reading favours, if it found any."""
    if reading is None:
        return None
    return vocabulary.states[_probabilities(vocabulary, reading).argmax()]


class Readings:
    """The readings taken while the object rests in one state."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._heard: list[set[int]] = [set() for _ in vocabulary.sensing_actions]
        self._uses = np.zeros(len(vocabulary.sensing_actions))
        self.likelihood: Array = np.ones(len(vocabulary.states))
        """p(the readings | state), up to a factor."""

    @property
    def taken(self) -> bool:
        """Whether any sensing action has been carried out."""
        return bool(self._uses.any())

    def add(self, event: Sensed) -> None:
        """Weigh a reading by its sensing action's accuracy. A bad one changes nothing."""
        action = self._vocabulary.sensing_action(event.action)
        if event.reading is not None:
            read = _probabilities(self._vocabulary, event.reading)
            likelihood = _tempered(read, self._accuracies()[action])
            if (state := int(read.argmax())) in self._heard[action]:
                likelihood = ECHO + (1 - ECHO) * likelihood
            self._heard[action].add(state)
            self.likelihood = self.likelihood * likelihood
            self.likelihood /= self.likelihood.max()
        self._uses[action] += 1

    def most_telling(self) -> str | None:
        """The sensing action with the most left to tell, or None if all are exhausted."""
        count, right = len(self.likelihood), self._accuracies()
        wrong = 1 - right
        information = right * np.log(right * count) + wrong * np.log(wrong * count / (count - 1))
        worth = information * WEAR**self._uses
        if worth.max() <= max(EXHAUSTED * information.max(), 1e-9):
            return None
        return self._vocabulary.sensing_actions[worth.argmax()]

    def _accuracies(self) -> Array:
        chance = 1 / len(self.likelihood)
        return np.array([min(max(a, chance), BEST_ACCURACY) for a in self._vocabulary.accuracies])
