"""Derives the environment model from the log."""

from collections.abc import Iterator

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action, Catalogue, Kind, Purpose
from devrobo.play import Attempted, Began, EnvironmentModel, Event, Knowledge, Ran, Sensed


class RememberedModel:
    """An environment model that follows a memory, so that a restart loses nothing."""

    def __init__(self, memory: MemoryReader) -> None:
        self._memory = memory
        self._basis: tuple[Catalogue, dict[str, float]] | None = None
        self.checkpoint = 0

    def observe(self, event: Event) -> None:
        """Catch up with the log, where the event already is."""
        for _ in self.follow():
            pass

    def knowledge(self, skill: str) -> Knowledge:
        """What the log so far has taught of the scenario and of this skill."""
        self.observe(Began())
        return self._model.knowledge(skill)

    def follow(self) -> Iterator[tuple[Action, EnvironmentModel]]:
        """Learn from the actions of play after the checkpoint, and yield the model after each."""
        basis = self._memory.catalogue(), self._memory.sensing()
        catalogue, sensing = basis
        if basis != self._basis:
            # Until a sensing action is chosen no reading counts, so this accuracy is never used.
            accuracies = sensing or dict.fromkeys(catalogue.sensing, 1.0)
            self._model = EnvironmentModel(catalogue.states, catalogue.behaviours, accuracies)
            self._basis, self._episode, self.checkpoint = basis, 0, 0
        for action in self._memory.actions(self.checkpoint, Purpose.PLAY):
            if action.seconds is None:
                return
            if action.episode != self._episode:
                self._model.observe(Began())
            self._model.observe(_event(action, catalogue, sensing))
            self._episode, self.checkpoint = action.episode, action.id
            yield action, self._model


def _event(action: Action, catalogue: Catalogue, sensing: dict[str, float]) -> Event:
    """What an action teaches. After one that broke off or is outdated, the state is unknown."""
    if action.counts_in(catalogue):
        if action.kind is Kind.RUN:
            return Ran(action.name)
        if action.kind is Kind.ATTEMPT:
            return Attempted(action.name, bool(action.success))
        same_states = action.reading is None or set(action.reading) == set(catalogue.states)
        if action.name in sensing and same_states:
            return Sensed(action.name, action.reading)
    return Began()
