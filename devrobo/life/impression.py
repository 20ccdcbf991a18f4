"""Weighs the readings of a subject, whether they are being taken or are on record."""

from collections.abc import Iterable

from devrobo.memory.reader import MemoryReader
from devrobo.play import Sensed
from devrobo.play.sensing import Readings
from devrobo.play.vocabulary import Vocabulary


class Impression:
    """The readings of one subject while it rests.

    Args:
        memory: That subject's, once the robot can tell its states.
    """

    def __init__(self, memory: MemoryReader) -> None:
        self._vocabulary = Vocabulary(memory.catalogue().states, [], memory.sensing())

    def state(self, sensed: Iterable[Sensed]) -> str | None:
        """The likeliest state, unless the readings favour none."""
        likelihood = self._weigh(sensed).likelihood
        if likelihood.min() == likelihood.max():
            return None
        return self._vocabulary.states[likelihood.argmax()]

    def next_action(self, sensed: Iterable[Sensed], sure: float) -> str | None:
        """What to sense next, until a state is so sure or more sensing would tell nothing."""
        readings = self._weigh(sensed)
        is_sure = readings.likelihood.max() >= sure * readings.likelihood.sum()
        return None if is_sure else readings.most_telling()

    def _weigh(self, sensed: Iterable[Sensed]) -> Readings:
        readings = Readings(self._vocabulary)
        for event in sensed:
            if event.action in self._vocabulary.sensing_actions:
                readings.add(event)
        return readings
