"""Finds which sensing action tells anything and which states it tells, and keeps them current."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from statistics import fmean

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.writer import MemoryWriter
from devrobo.perception.haptic_features import spaced
from devrobo.perception.haptic_reader import HapticReader
from devrobo.states.experience import Experience, Felt
from devrobo.states.found import FACT, Found
from devrobo.states.partition import FEWEST_TRACES, Partition, partition
from devrobo.states.readings import Rereader

# All of these count one sensing action's traces.
FAIR_CHANCE = 9  # Before it may drop out.
LAST_CHANCE = 30  # For strays to turn into states.
MOST_EXPLORED = 60
FOR_EACH_STATE = 6
FOR_EACH_STRAY = 30  # So about one new trace in as many is expected to fit no state.
RECENT = 8
MOST_SAMPLES = 12  # Of a state.
GROWTH = 0.5  # With this share of new traces, the samples are chosen afresh.


@dataclass(frozen=True)
class _Sorted:
    """One sensing action's traces, and the states in them."""

    action: str
    felt: Felt
    parts: Partition

    @property
    def count(self) -> int:
        return len(self.felt.actions)

    @property
    def groups(self) -> list[list[int]]:
        """Each state's actions, by id."""
        return [[self.felt.actions[i].id for i in sorted(state)] for state in self.parts.states]

    @property
    def tells(self) -> bool:
        """What no behaviour changes, such as the size of a book, is no state."""
        return self.parts.evidence.changes > 0

    @property
    def is_promising(self) -> bool:
        unsure = self.count < LAST_CHANCE and len(self.parts.strays) > 1
        return self.tells or unsure or self.count < FAIR_CHANCE

    @property
    def may_split(self) -> bool:
        """An erratic state may be two, which only more traces can show."""
        erratic = any(map(self.parts.evidence.is_erratic, self.parts.states))
        return erratic and self.count < MOST_EXPLORED

    @property
    def is_settled(self) -> bool:
        states, strays = len(self.parts.states), len(self.parts.strays)
        enough = self.count >= max(FOR_EACH_STATE * states, FOR_EACH_STRAY * strays)
        return (self.tells and enough and not self.may_split) or self.count >= MOST_EXPLORED


class Discovery:
    """Works from the log alone, so it resumes wherever it was cut off.

    Attributes:
        is_puzzled: Whether more play may change the states, as of the last revision.
    """

    def __init__(self, memory: MemoryWriter) -> None:
        self._memory, self._read = memory, Rereader(memory)
        self._experience = Experience(memory)
        self.tries, self.is_puzzled = self._experience.tries, False

    def settle(self, explore: Callable[[list[str]], None]) -> None:
        """Find the states, unless they are found. `explore` plays once with some sensing actions.

        Raises:
            DevroboError: If all feels alike.
        """
        explored = False
        while not self._read.found():
            every = [self._sort(action) for action in self._memory.catalogue().sensing]
            running = [each for each in every if each.is_promising] or every
            useful = [each for each in running if len(each.parts.states) > 1]
            settled = all(each.is_settled for each in running)
            if settled and useful:
                self._keep(max(useful, key=lambda e: (e.tells, e.parts.evidence.prediction)))
            elif settled and explored:
                raise DevroboError(
                    ErrorCode.FAILED,
                    f"No sensing action ({', '.join(each.action for each in every)}) has felt two "
                    "states that keep coming back. Vary the starts, or add one that does.",
                )
            else:
                explore([each.action for each in running])
                explored = True
        self.revise()

    def revise(self) -> bool:
        """Sort the recent traces again. True if the list of states has changed."""
        if not (found := self._read.found()):
            return False
        now = self._sort(found.action, found)
        self.is_puzzled = now.may_split or any(s >= now.count - RECENT for s in now.parts.strays)
        if len(now.parts.states) > 1 and self._outdates(now, found):
            kept = self._keep(now, found)
            return list(kept.samples) != list(found.samples)
        if self._memory.sensing() != found.sensing:
            self._memory.choose_sensing(found.sensing)
        return False

    def _sort(self, action: str, found: Found | None = None) -> _Sorted:
        felt = self._experience.of(action, found.ids if found else ())
        episodes = [each.episode for each in felt.actions]
        return _Sorted(action, felt, partition(felt.profiles, episodes, felt.steps))

    def _outdates(self, now: _Sorted, found: Found) -> bool:
        """A revision rebuilds every model, so it must make a difference."""
        named = name_states(now.groups, found.samples, found.names)
        state_of = {number: state for state, numbers in named.items() for number in numbers}
        new = [a for a in now.felt.actions if a.id > found.last and a.id in state_of]
        readings = {action.id: self._read(action) or {} for action in new}
        return (
            list(named) != list(found.samples)
            or any(state_of.get(n) != state for state, ids in found.samples.items() for n in ids)
            or any(reading.get(state_of[n], 0) <= 0.5 for n, reading in readings.items())
            or len(new) >= GROWTH * found.traces
        )

    def _keep(self, now: _Sorted, old: Found | None = None) -> Found:
        # Revisions and names count on, even past states whose sensing action has changed.
        stored = self._memory.fact(FACT) or {"revision": 0, "names": 0}
        named = name_states(now.groups, old.samples if old else {}, stored["names"])
        samples = {
            state: [ids[index] for index in spaced(len(ids), min(len(ids), MOST_SAMPLES))]
            for state, ids in named.items()
        }
        starts = {now.felt.actions[index].id for index in now.felt.starts - now.parts.strays}
        found = Found(
            revision=stored["revision"] + 1,
            action=now.action,
            version=self._memory.catalogue().sensing[now.action],
            samples=samples,
            never_fresh=[
                state for state, ids in named.items() if starts and starts.isdisjoint(ids)
            ],
            accuracy=self._accuracy(samples),
            names=stored["names"] + len(named.keys() - (old.samples if old else ())),
            traces=now.count,
            last=now.felt.actions[-1].id,
            splits=now.parts.splits,
            merges=now.parts.merges,
        )
        self._memory.keep(FACT, asdict(found))
        self._memory.choose_sensing(found.sensing)
        return found

    def _accuracy(self, samples: dict[str, list[int]]) -> float:
        """Cross-validated. An unknown trace misleads nobody, so it is no error."""
        traces = {s: [self._memory.trace(n, "haptic") for n in ids] for s, ids in samples.items()}
        right = []
        for fold in range(folds := FEWEST_TRACES):
            kept = {
                s: [t for i, t in enumerate(ts) if i % folds != fold] for s, ts in traces.items()
            }
            read = HapticReader(kept)
            readings = [(s, read(trace)) for s, ts in traces.items() for trace in ts[fold::folds]]
            right += [not reading or reading[state] > 0.5 for state, reading in readings]
        return fmean(right)


def name_states(
    groups: list[list[int]], old: dict[str, list[int]], given: int
) -> dict[str, list[int]]:
    """An old name stays with the group that has most of its samples. The rest get new names."""
    shares = [
        (len(set(samples).intersection(group)), name, index)
        for name, samples in old.items()
        for index, group in enumerate(groups)
    ]
    heirs: dict[str, int] = {}
    for shared, name, index in sorted(shares, key=lambda share: -share[0]):
        if shared and name not in heirs and index not in heirs.values():
            heirs[name] = index
    new = [group for index, group in enumerate(groups) if index not in heirs.values()]
    named = {name: groups[heirs[name]] for name in old if name in heirs}
    return named | {f"state_{number}": group for number, group in enumerate(new, given + 1)}
