"""Derives the environment model from the log."""

from collections.abc import Iterator

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action, Catalogue, Kind, Purpose
from devrobo.memory.subjects import by_subject
from devrobo.play import Attempted, Began, EnvironmentModel, Event, Knowledge, Ran, Sensed


class RememberedModel:
    """An environment model that follows a memory, so that a restart loses nothing."""

    def __init__(self, memory: MemoryReader) -> None:
        self._memory = memory
        self.about = by_subject(self, memory, RememberedModel)
        self._basis: tuple[Catalogue, dict[str, float]] | None = None
        self._last: Action | None = None

    @property
    def checkpoint(self) -> int:
        """The id of the last action that was learned from."""
        return self._last.id if self._last else 0

    def observe(self, event: Event) -> None:
        """Catch up with the log, where the event already is."""
        for _ in self.follow():
            pass

    def knowledge(self, skill: str) -> Knowledge:
        """What the log so far has taught of the scenario and of this skill."""
        self.observe(Began())
        return self.so_far(skill)

    def so_far(self, skill: str) -> Knowledge:
        """The same, up to the checkpoint."""
        return self._model.knowledge(skill).restricted(self._catalogue.preparations(skill))

    def follow(self) -> Iterator[Action]:
        """Learn from the actions of play after the checkpoint, yielding each one in turn."""
        catalogue, sensing = self._memory.catalogue(), self._memory.sensing()
        if len(catalogue.states) < 2:
            return
        if (catalogue, sensing) != self._basis:
            # Until a sensing action is chosen no reading counts, so this accuracy is never used.
            accuracies = sensing or dict.fromkeys(catalogue.sensing, 1.0)
            self._model = EnvironmentModel(catalogue.states, catalogue.preparations(), accuracies)
            self._basis, self._catalogue = (catalogue, sensing), catalogue
            self._last = None
        for action, taught in lessons(self._memory, self._last):
            for event in taught:
                self._model.observe(event)
            self._last = action
            yield action


def lessons(memory: MemoryReader, last: Action | None) -> Iterator[tuple[Action, list[Event]]]:
    """The finished actions of play after the last one learned from, each with its events."""
    catalogue, sensing = memory.catalogue(), memory.sensing()
    for action in memory.actions(last.id if last else 0, Purpose.PLAY):
        if action.seconds is None:
            return
        began: list[Event] = [] if last and last.episode == action.episode else [Began()]
        yield action, [*began, _event(action, catalogue, sensing)]
        last = action


def _event(action: Action, catalogue: Catalogue, sensing: dict[str, float]) -> Event:
    """What an action teaches. After one that broke off or is outdated, the state is unknown."""
    if action.counts_in(catalogue):
        if action.kind in (Kind.RUN, Kind.SKILL) and action.name in catalogue.preparations():
            return Ran(action.name)
        if action.kind is Kind.ATTEMPT:
            return Attempted(action.name, bool(action.success))
        same_states = action.reading is None or set(action.reading) == set(catalogue.states)
        if action.kind is Kind.SENSE and action.name in sensing and same_states:
            return Sensed(action.name, action.reading)
    return Began()
