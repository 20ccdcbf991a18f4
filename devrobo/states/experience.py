"""The recent part of the log, as traces and the steps between them."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action, Catalogue, Kind, Purpose
from devrobo.perception.haptic_likeness import Profile
from devrobo.states.evidence import Step

MOST_ACTIONS = 10_000  # How far back the log is read.
MOST_TRACES = 200  # Of a sensing action, beside the samples of the states found so far.


@dataclass(frozen=True)
class Felt:
    """One sensing action's traces, in order.

    Attributes:
        starts: The positions of those that were taken before anything else in their episode.
    """

    actions: list[Action]
    profiles: list[Profile]
    steps: list[Step]
    starts: set[int]


class Experience:
    """Follows all that a memory's robot does, except its performances, which teach nothing."""

    def __init__(self, memory: MemoryReader) -> None:
        self._memory = memory
        self._basis: Catalogue | None = None
        self._profiles: dict[str, dict[int, Profile]] = {}

    def tries(self) -> Counter[str]:
        """How often each action has run to its end."""
        catalogue = self._catch_up()
        return Counter(action.name for action in self._actions if action.counts_in(catalogue))

    def of(self, sensing: str, also: Sequence[int] = ()) -> Felt:
        """The latest traces of a sensing action, and those of some older actions by id."""
        catalogue = self._catch_up()
        recent = [a for a in self._actions if a.name == sensing and a.counts_in(catalogue)]
        older = [a for a in self._memory.numbered(list(also)) if a.counts_in(catalogue)]
        chosen = dict(sorted({a.id: a for a in older + recent[-MOST_TRACES:]}.items()))
        known = self._profiles.get(sensing, {})
        self._profiles[sensing] = profiles = {
            n: known.get(n) or Profile.of(self._memory.trace(n, "haptic")) for n in chosen
        }
        positions = {number: position for position, number in enumerate(chosen)}
        steps, starts = self._steps(positions, catalogue)
        return Felt(list(chosen.values()), list(profiles.values()), steps, starts)

    def _steps(
        self, positions: dict[int, int], catalogue: Catalogue
    ) -> tuple[list[Step], set[int]]:
        """A step is one action that follows a trace in its episode, with nothing else between."""
        steps, starts, episode = list[Step](), set[int](), None
        before: int | None = None
        for action in self._actions:
            if action.episode != episode:
                episode, before, done = action.episode, None, list[Action]()
            if (here := positions.get(action.id)) is not None:
                if before is not None and len(done) == 1:
                    steps.append(Step(before, done[0].name, here))
                if before is None and not done:
                    starts.add(here)
                before, done = here, []
            elif action.kind not in (Kind.SENSE, Kind.SKILL) or action.error:
                counts = action.counts_in(catalogue)
                if counts and action.kind is Kind.ATTEMPT and before is not None and not done:
                    steps.append(Step(before, action.name, success=bool(action.success)))
                before = before if counts and action.kind is Kind.RUN else None
                done.append(action)
        return steps, starts

    def _catch_up(self) -> Catalogue:
        catalogue = replace(self._memory.catalogue(), states=[], never_fresh=[], revision=0)
        if catalogue != self._basis:
            self._basis, self._actions = catalogue, deque[Action](maxlen=MOST_ACTIONS)
            self._checkpoint = sum(last.id - MOST_ACTIONS for last in self._memory.latest(1))
        for action in self._memory.stream(self._checkpoint):
            if action.purpose is not Purpose.PERFORM:
                if action.seconds is None:
                    break
                self._actions.append(action)
            self._checkpoint = action.id
        return catalogue
