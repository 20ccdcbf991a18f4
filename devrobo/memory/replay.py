"""Derives the environment model from the log."""

from collections.abc import Iterator
from math import inf

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.checkpoints import Checkpoints
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action, Catalogue, Kind, Purpose
from devrobo.memory.subjects import by_subject
from devrobo.play import Attempted, Began, EnvironmentModel, Event, Knowledge, Ran, Sensed
from devrobo.states.readings import Rereader

CHECKPOINT_GAP = 250  # Actions of play.


class RememberedModel:
    """An environment model that follows a memory, so that a restart loses nothing."""

    def __init__(self, memory: MemoryReader) -> None:
        self._memory, self._read = memory, Rereader(memory)
        self.about = by_subject(self, memory, RememberedModel)
        self._basis: tuple[Catalogue, dict[str, float]] | None = None
        self._last: Action | None = None
        self._unsaved = 0
        self._saved: Checkpoints

    @property
    def checkpoint(self) -> int:
        """The id of the last action that was learned from."""
        return self._last.id if self._last else 0

    def observe(self, event: Event) -> None:
        """Catch up with the log, where the event already is."""
        if self._is_ready() and not self._last:
            self.leap()
        for _ in self.follow():
            pass

    def knowledge(self, skill: str) -> Knowledge:
        """What the log so far has taught of the scenario and of this skill."""
        if not self._is_ready():
            raise DevroboError(ErrorCode.UNTRAINED, "There are no states to model yet. Play first.")
        self.observe(Began())
        return self.so_far(skill)

    def so_far(self, skill: str) -> Knowledge:
        """The same, up to the checkpoint."""
        return self._model.knowledge(skill).restricted(self._catalogue.preparations(skill))

    def leap(self, until: float = inf) -> bool:
        """Skip to the last saved state up to an action's id. False if none lies ahead."""
        if saved := self._is_ready() and self._saved.newest(self.checkpoint, until):
            (self._last, state), self._unsaved = saved, 0
            self._model.restore(state)
        return bool(saved)

    def follow(self) -> Iterator[Action]:
        """Learn from the actions of play after the checkpoint, yielding each one in turn."""
        if not self._is_ready():
            return
        for action, taught in lessons(self._memory, self._last, self._read):
            for event in taught:
                self._model.observe(event)
                if self._unsaved >= CHECKPOINT_GAP and self._last and event == Began():
                    self._saved.save(self._last, self._model.state())
                    self._unsaved = 0
            self._last, self._unsaved = action, self._unsaved + 1
            yield action

    def _is_ready(self) -> bool:
        """Whether there are states to model. It starts over if the log now means something else."""
        catalogue, sensing = self._memory.catalogue(), self._memory.sensing()
        if len(catalogue.states) < 2:
            return False
        if (catalogue, sensing) != self._basis:
            # Until a sensing action is chosen no reading counts, so this accuracy is never used.
            accuracies = sensing or dict.fromkeys(catalogue.sensing, 1.0)
            self._model = EnvironmentModel(catalogue.states, catalogue.preparations(), accuracies)
            self._basis, self._catalogue = (catalogue, sensing), catalogue
            # Found states rest on samples, and retracting one changes even earlier readings.
            doubts = catalogue.retractions if catalogue.revision else 0
            self._saved = Checkpoints(self._memory, catalogue, (sensing, doubts))
            self._last, self._unsaved = None, 0
        return True


def lessons(
    memory: MemoryReader, last: Action | None, read: Rereader | None = None
) -> Iterator[tuple[Action, list[Event]]]:
    """The finished actions of play after the last one learned from, each with its events."""
    catalogue, sensing, read = memory.catalogue(), memory.sensing(), read or Rereader(memory)

    def events(action: Action) -> list[Event]:
        """After an action that broke off or is outdated, the state is unknown."""
        if action.counts_in(catalogue):
            if action.kind in (Kind.RUN, Kind.SKILL) and action.name in catalogue.preparations():
                return [Ran(action.name)]
            if action.kind is Kind.ATTEMPT:
                return [Attempted(action.name, bool(action.success))]
            if action.kind is Kind.SENSE:
                return [Sensed(action.name, read(action))] if action.name in sensing else []
        return [Began()]

    for action in memory.stream(last.id if last else 0, Purpose.PLAY):
        if action.seconds is None:
            return
        began: list[Event] = [] if last and last.episode == action.episode else [Began()]
        yield action, [*began, *events(action)]
        last = action
