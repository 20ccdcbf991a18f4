"""The haptic samples in a memory, and which of them can be trusted."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Purpose
from devrobo.perception.haptic_confound import is_confounded, recorded_in_blocks
from devrobo.robot.trace import Trace


@dataclass(frozen=True, eq=False)
class Sample:
    """A sensing action's trace in a prepared state. The samples of an import share an episode."""

    state: str
    trace: Trace
    episode: int
    imported: bool


class SampleLog:
    """Follows a memory's samples of the scenario as it now is."""

    def __init__(self, memory: MemoryReader) -> None:
        self._memory = memory
        self._catalogue: Catalogue | None = None

    def catch_up(self) -> Catalogue:
        """Read what is new."""
        catalogue = self._memory.catalogue()
        if catalogue != self._catalogue:
            self._catalogue, self._checkpoint = catalogue, 0
            self._states = catalogue.states
            self._samples: dict[str, list[Sample]] = defaultdict(list)
            self._set_aside: dict[str, set[Sample]] = {}
        for action in self._memory.actions(self._checkpoint, Purpose.SAMPLE):
            if action.seconds is None:
                break
            if action.counts_in(catalogue) and action.prepared in self._states:
                trace = self._memory.trace(action.id, "haptic")
                sample = Sample(action.prepared, trace, action.episode, action.imported)
                self._samples[action.name].append(sample)
                if sample.imported:
                    self._set_aside.pop(action.name, None)
            self._checkpoint = action.id
        return catalogue

    def on_record(self, action: str) -> list[Sample]:
        """All of a sensing action's samples, in order."""
        return self._samples[action]

    def trusted(self, action: str) -> dict[str, list[Sample]]:
        """Each state's samples in order, without those that drift could tell apart."""
        samples = self._samples[action]
        if action not in self._set_aside:
            self._set_aside[action] = _confounded([s for s in samples if s.imported])
        kept = [sample for sample in samples if sample not in self._set_aside[action]]
        return {state: [s for s in kept if s.state == state] for state in self._states}


def _confounded(imported: list[Sample]) -> set[Sample]:
    """The robot shuffles its own samples. Imports may be in blocks, each alone or all together."""
    imports = [list(batch) for _, batch in groupby(imported, key=lambda sample: sample.episode)]
    blocked = [b for b in imports if len(b) == 1 or recorded_in_blocks([s.state for s in b])]
    together = [sample for batch in blocked for sample in batch]
    for samples in [together, *blocked] if len(blocked) > 1 else blocked:
        if is_confounded([s.trace for s in samples], [s.state for s in samples]):
            return set(together)
    return set()
