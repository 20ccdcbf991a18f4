"""The one writer of a memory folder: whoever holds its lock."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.memory.format import FORMAT_VERSION, refuse_newer
from devrobo.memory.locks import lock_for_writer
from devrobo.memory.packing import pack
from devrobo.memory.reader import MemoryReader, TraceRole
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.room import Room
from devrobo.robot.trace import Trace

FORGOTTEN = "FORGOTTEN: A person retracted it."
_UNRECORDED = f"{ErrorCode.MEMORY_FAULT.name}: What came of it could not be written."

_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    episode INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    prepared TEXT,
    began TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    seconds REAL,
    reading TEXT,
    success INTEGER,
    error TEXT
);
CREATE INDEX actions_by_purpose ON actions (purpose);
-- Rows lie scattered among gigabytes of traces, so no question should have to visit them all.
CREATE INDEX actions_to_count ON actions (purpose, kind, name, version, error, success, seconds);
CREATE INDEX actions_by_episode ON actions (episode);
CREATE INDEX actions_by_name ON actions (name, purpose);
CREATE INDEX unfinished_actions ON actions (id) WHERE seconds IS NULL;
CREATE INDEX broken_actions ON actions (id) WHERE error IS NOT NULL;
CREATE INDEX telling_actions ON actions (kind, name, version)
    WHERE purpose = 'play' AND reading IS NOT NULL AND error IS NULL;
CREATE TABLE traces (
    action INTEGER NOT NULL REFERENCES actions,
    role TEXT NOT NULL,
    start REAL NOT NULL,
    samples BLOB NOT NULL,
    PRIMARY KEY (action, role)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class MemoryWriter(MemoryReader):
    """Opens or creates a memory. Each write is on disk before its call returns."""

    def __init__(self, folder: Path, catalogue: Catalogue) -> None:
        self.folder = folder
        refuse_newer(folder)
        self._lock, self._room = lock_for_writer(folder), Room(folder)
        self._unrecorded: list[int] = []
        try:
            self._connect("rwc")
            self._prepare()
            self.describe(catalogue)
        except BaseException:
            self._lock.close()
            raise

    def close(self) -> None:
        """Let go of the log and the lock."""
        self._room.release()
        super().close()
        self._lock.close()

    def next_episode(self) -> int:
        """A number that no action has yet."""
        rows = self._rows("SELECT episode FROM actions ORDER BY id DESC LIMIT 1")
        return int(rows[0][0]) + 1 if rows else 1

    def note(
        self, episode: int, purpose: Purpose, kind: Kind, name: str, prepared: str | None = None
    ) -> int:
        """Put an action on record before it starts, if its commit has room too. Returns its id."""
        self._room.require()
        row = episode, purpose, kind, name, self._catalogue.version(kind, name) or "", prepared
        with self._translating_errors(), self._database:
            self._close_unrecorded()
            cursor = self._database.execute(
                "INSERT INTO actions (episode, purpose, kind, name, version, prepared) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                row,
            )
        self._unrecorded.clear()
        return int(cursor.lastrowid or 0)

    def commit(self, action: int, outcome: Outcome, whole: Trace) -> None:
        """Store what came of a noted action, with its traces: all of it or none."""
        try:
            self._commit(action, outcome, whole)
        except DevroboError:
            self._room.release()  # The disk may have filled since the note.
            try:
                self._commit(action, outcome, whole)
            except DevroboError:
                self._unrecorded.append(action)
                if not outcome.error:  # That may be a stop or a force, which must not be hidden.
                    raise

    def keep(self, key: str, fact: object) -> None:
        """Store what JSON can hold, in place of what that key held."""
        with self._translating_errors(), self._database:
            self._set_fact(key, fact)

    def choose_sensing(self, accuracies: dict[str, float]) -> None:
        """Record which sensing actions play relies on."""
        self.keep("sensing", accuracies)

    def choose_method(self, skill: str, method: str) -> None:
        """Record how a skill is played with, and so how it is performed."""
        self.keep("methods", (self.fact("methods") or {}) | {skill: method})

    def keep_compositions(self, compositions: Mapping[str, Sequence[str]]) -> None:
        """Add to the behaviours that the robot has composed."""
        versions = self._catalogue.behaviours | self._catalogue.skills
        new = {name: [(s, versions[s]) for s in steps] for name, steps in compositions.items()}
        self.keep("compositions", (self.fact("compositions") or {}) | new)

    def describe(self, catalogue: Catalogue) -> None:
        """Say what the scenario is now. What was learned of an action that changed is retired."""
        with self._translating_errors(), self._database:
            if stored := self.fact("catalogue"):
                catalogue = self._carry_over(Catalogue(**stored), catalogue)
            if asdict(catalogue) != stored:  # Each goal comes here, and the disk may be full.
                self._set_fact("catalogue", asdict(catalogue))
        self._catalogue = catalogue

    def forget(self, actions: Collection[int] = (), episodes: Collection[int] = ()) -> int:
        """Retract actions and whole episodes, which stay on record. Returns how many actions."""
        chosen = [("id", "action", n) for n in actions] + [
            ("episode",) * 2 + (n,) for n in episodes
        ]
        with self._translating_errors(), self._database:
            count = 0
            for column, what, number in chosen:
                rows = f"{column} = CAST(? AS NUMERIC)"
                if not self._rows(f"SELECT 1 FROM actions WHERE {rows}", [str(number)]):
                    raise BadInputError(f"There is no {what} {number}. `devrobo log` lists them.")
                update = f"UPDATE actions SET error = ? WHERE {rows} AND error IS NULL"
                count += self._database.execute(update, (FORGOTTEN, str(number))).rowcount
            changed = replace(self._catalogue, retractions=self._catalogue.retractions + 1)
            self._set_fact("catalogue", asdict(changed))
        self._catalogue = changed
        return count

    def _commit(self, action: int, outcome: Outcome, whole: Trace) -> None:
        seconds = float(np.ptp(whole.times)) if len(whole.times) else 0.0
        reading = outcome.reading and json.dumps(outcome.reading)
        with self._translating_errors(), self._database:
            self._database.execute(
                "UPDATE actions SET seconds = ?, reading = ?, success = ?, error = ? WHERE id = ?",
                (seconds, reading, outcome.success, outcome.error, action),
            )
            self._store(action, "whole", whole)
            self._store(action, "haptic", outcome.haptic)
            self._store(action, "basic", outcome.basic)

    def _close_unrecorded(self) -> None:
        """Whoever follows the log waits at an action that is still open."""
        self._database.executemany(
            "UPDATE actions SET seconds = 0, error = ? WHERE id = ?",
            [(_UNRECORDED, action) for action in self._unrecorded],
        )

    def _prepare(self) -> None:
        with self._translating_errors(), self._database:
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = FULL")
            if not self._format:
                self._database.executescript(_SCHEMA)
            self._database.execute(
                "UPDATE actions SET seconds = 0, error = ? WHERE seconds IS NULL",
                [f"{ErrorCode.PEER_LOST.name}: The process ended in mid-action."],
            )

    def _carry_over(self, stored: Catalogue, wanted: Catalogue) -> Catalogue:
        for key in ("scenario", "rig", "backend"):
            if (theirs := getattr(stored, key)) != (ours := getattr(wanted, key)):
                raise BadInputError(
                    f"The memory in {self.folder} was made with the {key} {theirs!r}, "
                    f"not {ours!r}. Choose another folder with --memory.",
                    ErrorCode.MEMORY_FAULT,
                )
        for subject in stored.parts:
            part = self.about(subject)
            was, now = (
                part.catalogue(),
                wanted.about(subject) if subject in wanted.subjects else wanted,
            )
            if (stored.states, was.sensing) != (wanted.states, now.sensing):
                part._set_fact("sensing", {})
        return replace(wanted, retractions=stored.retractions)

    def _set_fact(self, key: str, value: object) -> None:
        self._database.execute(
            "REPLACE INTO facts VALUES (?, ?)", (self._key(key), json.dumps(value))
        )

    def _store(self, action: int, role: TraceRole, trace: Trace | None) -> None:
        if trace is not None and len(trace.times):
            start = float(trace.times[0])
            columns = [trace.times - start, trace.wrenches]
            if role == "basic" and trace.positions is not None:
                columns.append(trace.positions)
            row = action, role, start, pack(np.column_stack(columns))
            self._database.execute("INSERT INTO traces VALUES (?, ?, ?, ?)", row)


def forgotten(count: int) -> str:
    """What to tell whoever retracted so many actions."""
    return f"Actions retracted: {count}. They stay on record, and nothing is learned from them."
