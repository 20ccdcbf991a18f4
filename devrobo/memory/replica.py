"""A worker's copy of a memory, and the way back for the actions that it adds."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from devrobo.memory.checkpoints import CHECKPOINTS_FOLDER
from devrobo.memory.format import LOG_FILE
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.robot.trace import Trace

Excerpt = dict[Path, bytes]
"""Files, by their paths in a memory's folder."""


def excerpt(memory: MemoryReader) -> Excerpt:
    """A memory as it is now, with only the traces and checkpoints that a robot needs to act."""
    # States that the robot has found for itself rest on all that it has felt in learning.
    labelled = all(memory.about(part).catalogue().is_labelled for part in memory.catalogue().parts)
    felt = f"= '{Purpose.SAMPLE}'" if labelled else f"!= '{Purpose.PERFORM}'"
    traces = (
        f"WHERE role = 'haptic' AND action IN (SELECT id FROM log.actions WHERE purpose {felt})"
    )
    files = {Path(LOG_FILE): _copy_of_log(memory.folder, traces)}
    for subject in (memory.folder / CHECKPOINTS_FOLDER).glob("*"):
        saved = sorted(subject.glob("*.gz"), key=lambda path: path.stat().st_mtime_ns)
        files |= {path.relative_to(memory.folder): path.read_bytes() for path in saved[-1:]}
    return files


def _copy_of_log(folder: Path, traces: str) -> bytes:
    with closing(sqlite3.connect(":memory:", uri=True, isolation_level=None)) as copy:
        copy.execute("ATTACH ? AS log", [f"{(folder / LOG_FILE).absolute().as_uri()}?mode=ro"])
        schema = "SELECT type, name, sql FROM log.sqlite_schema WHERE name NOT LIKE 'sqlite%'"
        for kind, name, sql in copy.execute(f"{schema} ORDER BY type != 'table'").fetchall():
            copy.execute(sql)
            if kind == "table":
                chosen = traces * (name == "traces")
                copy.execute(f'INSERT INTO main."{name}" SELECT * FROM log."{name}" {chosen}')
        [[version]] = copy.execute("PRAGMA log.user_version")
        copy.execute(f"PRAGMA user_version = {version}")
        return copy.serialize()


@dataclass
class Entry:
    """An action that was added to a replica.

    Attributes:
        episode: Counted from the replica's first new one.
        cost: In robot actions: one, or for a nested skill those that follow it.
    """

    episode: int
    purpose: Purpose
    kind: Kind
    name: str
    prepared: str | None
    outcome: Outcome = field(default_factory=Outcome)
    whole: Trace = field(default_factory=lambda: Trace.of([]))
    cost: int = 0

    def copy_to(self, memory: MemoryWriter, first_episode: int) -> None:
        """Put it on record as if that memory's own robot had done it."""
        row = first_episode + self.episode, self.purpose, self.kind, self.name, self.prepared
        memory.commit(memory.note(*row), self.outcome, self.whole)


class Replica(MemoryWriter):
    """A memory made from an excerpt, in an empty folder.

    Attributes:
        added: The new actions, by their ids here, in order.
    """

    def __init__(self, folder: Path, catalogue: Catalogue, excerpt: Excerpt) -> None:
        for path, content in excerpt.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        super().__init__(folder, catalogue)
        self.added: dict[int, Entry] = {}
        self._first_episode = self.next_episode()

    def note(
        self, episode: int, purpose: Purpose, kind: Kind, name: str, prepared: str | None = None
    ) -> int:
        """As in any memory."""
        action = super().note(episode, purpose, kind, name, prepared)
        self.added[action] = Entry(episode - self._first_episode, purpose, kind, name, prepared)
        return action

    def commit(self, action: int, outcome: Outcome, whole: Trace) -> None:
        """As in any memory."""
        super().commit(action, outcome, whole)
        entry = self.added[action]
        entry.outcome, entry.whole = outcome, Trace(whole.times, whole.wrenches)
        entry.cost = sum(n >= action and e.kind is not Kind.SKILL for n, e in self.added.items())
