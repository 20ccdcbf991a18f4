"""What a worker does for a crew: one episode, in a new simulation, on a copy of the memory."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

from devrobo.cell import Cell
from devrobo.errors import BadInputError
from devrobo.memory.replica import Entry, Excerpt, Replica
from devrobo.skills.ending import Ending
from devrobo.skills.pursuit import SpentError
from devrobo.skills.spread import Episode, in_turn
from devrobo.workers.files import SAME_FILES, Digests, digests
from devrobo.workers.jobs import require_same
from devrobo_cli.demo.stages import Stage, stage_over

T = TypeVar("T")


@dataclass(frozen=True)
class Done(Generic[T]):
    """What came of an errand, with the referee's tallies."""

    result: T
    actions: list[Entry]
    placements: int
    robot_time: float


@dataclass(frozen=True)
class Errand(Generic[T]):
    """A job whose result depends on these fields alone.

    Attributes:
        files: Those that the cell is read from, as the crew's leader has them.
        excerpt: Of the memory.
    """

    cell: Cell
    files: Digests
    excerpt: Excerpt
    seed: int
    work: Callable[[Stage], T]

    def __call__(self) -> Done[T]:
        """Run it, on the worker."""
        with TemporaryDirectory(prefix="devrobo-replica-") as folder:
            cell = _loaded(self.cell, self.files).again(self.seed, Path(folder))
            with (
                Replica(cell.folder, cell.catalogue, self.excerpt) as memory,
                stage_over(cell, memory) as stage,
            ):
                assert stage.simulation
                partner, robot = stage.simulation.partner, stage.simulation.robot
                placed = partner.placements
                result = self.work(stage)
                actions = list(memory.added.values())
                return Done(result, actions, partner.placements - placed, robot.latest.time)


def play_episode(
    stage: Stage, skill: str, episode: Episode[T], max_actions: float, seconds: float
) -> tuple[Ending, list[T]]:
    """The work of one episode of play. It has no result if a limit or a fault cuts it short."""
    assert stage.learner
    learner, results = stage.learner, []

    def goal() -> str:
        learner.take_arms()
        learner.means.park()
        pursuit = learner.pursuit
        pursuit.max_actions, pursuit.deadline = max_actions, pursuit.guard.reading.time + seconds
        with suppress(SpentError):
            results.append(episode(learner.playing(skill, learner.partner, 1, inf, in_turn)))
        return ""

    return learner.pursue(goal), results


@lru_cache(maxsize=4)
def _loaded(cell: Cell, files: Digests) -> Cell:
    """The first of the equal cells that this process was sent, since that has read its files."""
    try:
        found = digests(cell)
    except BadInputError as error:
        raise BadInputError(f"A worker cannot read the cell. {SAME_FILES}\n{error}") from None
    require_same("A worker", dict(found), dict(files), SAME_FILES)
    return cell
