"""A stage whose episodes are played by many simulated robots, into one memory."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import count
from typing import Any, TypeVar

import numpy as np

from devrobo.cell import SIMULATORS, Cell
from devrobo.errors import BadInputError, ErrorCode
from devrobo.memory.records import Kind
from devrobo.memory.replica import Excerpt, excerpt
from devrobo.memory.writer import MemoryWriter
from devrobo.play import Began
from devrobo.sim.referee import Verdict
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.playing import Playing
from devrobo.skills.pursuit import Pursuit, SpentError
from devrobo.skills.spread import Episode, Wanted, always, at_once
from devrobo.workers import Workers, open_workers
from devrobo.workers.files import digests, portable
from devrobo_cli.demo.errand import Done, Errand, play_episode
from devrobo_cli.demo.stages import Stage, stage_over

T = TypeVar("T")


@contextmanager
def open_crew(
    cell: Cell, count: int | None = None, scheduler: str | None = None
) -> Iterator[Stage]:
    """Start a stage that hands its episodes to so many local workers, or to a Dask cluster."""
    if cell.backend not in SIMULATORS:
        message = f"Workers gather simulated experience. Use {' or '.join(SIMULATORS)}"
        raise BadInputError(f"{message}, and not {cell.backend}.", ErrorCode.UNSUPPORTED)
    if cell.gui:
        raise BadInputError("Workers have no window. Leave out --view.")
    with (
        open_workers(count, scheduler) as workers,
        cell.open_memory() as memory,
        stage_over(cell, memory) as own,
    ):
        if any(predicate.reward for predicate in cell.scenario.predicates.values()):
            _say("A person gives rewards in this scenario, so one robot does it in turn.")
            yield own
        else:
            crew = Crew(cell, memory, own, workers)
            yield replace(own, play=crew.play, judge=crew.judge, spread=crew.each)


class Crew:
    """Hands out errands, and as the memory's one writer records what comes of them, in order.

    Args:
        own: This process's stage. It runs the loop of play, and any episode that cannot be spread.
    """

    def __init__(self, cell: Cell, memory: MemoryWriter, own: Stage, workers: Workers) -> None:
        self._memory, self._own, self._workers = memory, own, workers
        self._skills = cell.scenario.skills
        self._cell, self._files = portable(cell), digests(cell)
        # A memory that is played on meets new objects, even with the same seed.
        self._entropy, self._numbers = (cell.seed, memory.next_episode()), count()
        self._placements, self._robot_time = 0, 0.0
        self._is_recording = False

    def play(
        self, skill: str, max_actions: int = 0, listener: Listener | None = None, **options: Any
    ) -> Ending:
        """As `Learner.play`."""
        say_once = cache(_say)

        def hear(action: str, spent: int) -> None:
            if not self._is_recording:
                say_once("This kind of play cannot be spread, so one robot does it in turn.")
            if listener:
                listener(action, spent)

        # A number of rollouts is for this skill alone, and not for those that it uses.
        is_simple = skill in self._skills and not self._skills[skill].uses
        spread = partial(self._spread, skill, options.get("rollouts", 0) * is_simple)
        return self._own.play(skill, max_actions, hear, **options, spread=spread)

    def each(self, works: Iterable[Callable[[Stage], T]]) -> Iterator[T]:
        """Run trials, which teach nothing and so may all be under way at once."""
        known = excerpt(self._memory)
        for done in self._workers.run(self._errand(work, known) for work in works):
            self._record(done)
            yield done.result

    def judge(self, skill: str) -> Verdict:
        """The referee's verdict here, with the tallies of the whole crew."""
        own = self._own.judge(skill)
        placements, time = own.placements + self._placements, own.robot_time + self._robot_time
        return replace(own, placements=placements, robot_time=time)

    def _spread(
        self,
        skill: str,
        planned: int,
        playing: Playing,
        episodes: Iterable[Episode[T]],
        wanted: Wanted = always,
    ) -> Iterator[T]:
        pursuit, ended = playing.pursuit, 0

        def has_room(begun: int) -> bool:
            return isinstance(episodes, list) or begun - ended < at_once(ended, planned)

        def errands() -> Iterator[Errand[tuple[Ending, list[T]]]]:
            for episode in episodes:
                pursuit.check()
                if playing.means.memory.sensing():  # The model catches up, and saves checkpoints.
                    playing.means.model.observe(Began())
                work = partial(
                    play_episode,
                    skill=skill,
                    episode=episode,
                    max_actions=pursuit.max_actions - pursuit.spent,
                    seconds=pursuit.deadline - pursuit.guard.reading.time,
                )
                yield self._errand(work, excerpt(self._memory))

        try:
            for done in self._workers.run(errands(), lambda n: has_room(n) and wanted(n)):
                pursuit.check()
                self._record(done, pursuit)
                pursuit.deadline -= done.robot_time  # This robot's own clock stands still.
                ending, results = done.result
                ending.raise_if_failed()
                if not results:
                    raise SpentError
                ended += 1
                yield results[0]
        except SpentError:
            if wanted(ended):  # Or else the limit has only cut off episodes that were to spare.
                raise

    def _errand(self, work: Callable[[Stage], T], known: Excerpt) -> Errand[T]:
        random = np.random.default_rng([*self._entropy, next(self._numbers)])
        return Errand(self._cell, self._files, known, int(random.integers(2**63)), work)

    def _record(self, done: Done[Any], pursuit: Pursuit | None = None) -> None:
        """Put its actions on record, as far as a pursuit's budget goes."""
        self._placements += done.placements
        self._robot_time += done.robot_time
        first_episode = self._memory.next_episode()
        for action in done.actions:
            if pursuit and pursuit.spent + action.cost > pursuit.max_actions:
                raise SpentError
            action.copy_to(self._memory, first_episode)
            if pursuit and action.kind is not Kind.SKILL:
                self._is_recording = True
                pursuit.begin(action.name)
                self._is_recording = False


def _say(message: str) -> None:
    print(message, file=sys.stderr)
