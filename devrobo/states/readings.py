"""What any trace, new or long past, says under the states as they are now."""

from functools import lru_cache

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action, Catalogue, Kind
from devrobo.perception.haptic_reader import HapticReader
from devrobo.robot.trace import Trace
from devrobo.states.found import FACT, Found

CACHED_READINGS = 10_000


class Rereader:
    """Follows a memory. What it has worked out holds until the catalogue changes."""

    def __init__(self, memory: MemoryReader) -> None:
        self._memory = memory
        self._catalogue: Catalogue | None = None
        self._found: Found | None = None
        self._reader: HapticReader | None = None
        self._reread = lru_cache(CACHED_READINGS)(self._read_stored)

    def __call__(self, action: Action) -> dict[str, float] | None:
        """The probability of each state by an action on record.

        None if it sensed nothing that tells the states, broke off, or felt unlike any of them.
        """
        catalogue = self._catch_up()
        if action.kind is not Kind.SENSE or not action.counts_in(catalogue):
            return None
        if self._found:
            return self._reread(action.id) if action.name == self._found.action else None
        if action.prepared in catalogue.states:
            return {state: float(state == action.prepared) for state in catalogue.states}
        return action.reading if set(action.reading or ()) == set(catalogue.states) else None

    def found(self) -> Found | None:
        """The states that the robot has found, if it has."""
        self._catch_up()
        return self._found

    def estimate(self, action: str, trace: Trace) -> dict[str, float] | None:
        """The probability of each found state, or None if the trace tells nothing of them."""
        if not (found := self.found()):
            raise DevroboError(ErrorCode.UNTRAINED, "No states have been found yet. Play first.")
        return self._read(trace) if action == found.action else None

    def samples(self) -> dict[str, list[Trace]]:
        """The traces that stand for each found state, without those that were retracted."""
        if not (found := self.found()):
            return {}
        kept = {action.id for action in self._memory.numbered(found.ids) if not action.error}
        return {
            state: [self._memory.trace(number, "haptic") for number in numbers if number in kept]
            for state, numbers in found.samples.items()
            if not kept.isdisjoint(numbers)
        }

    def _catch_up(self) -> Catalogue:
        if (catalogue := self._memory.catalogue()) != self._catalogue:
            self._catalogue, self._reader = catalogue, None
            self._found = Found(**self._memory.fact(FACT)) if catalogue.revision else None
            self._reread.cache_clear()
        return catalogue

    def _read_stored(self, number: int) -> dict[str, float] | None:
        return self._read(self._memory.trace(number, "haptic"))

    def _read(self, trace: Trace) -> dict[str, float] | None:
        if not self._reader and (samples := self.samples()):
            self._reader = HapticReader(samples)
        return self._reader(trace) if self._reader else None
