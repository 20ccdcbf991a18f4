"""Reads a memory folder. Any number of readers may follow its one writer.

In a query, `+column` keeps SQLite from an index by which it would read the whole log.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.memory.format import LOG_FILE, refuse_newer
from devrobo.memory.packing import unpack
from devrobo.memory.records import Action, Catalogue, Kind, Purpose
from devrobo.robot.trace import Trace

TraceRole = Literal["whole", "haptic", "basic"]
"""The whole of an action; what a sensing action handed to the estimator; a basic behaviour."""

PAGE = 1000  # Actions that are read at a time.

_COMMON_FACTS = ("catalogue", "compositions", "methods")  # Each subject has its own of the rest.
_COLUMNS = "id, episode, purpose, kind, name, version, prepared, seconds, reading, success, error"
_IMPORTED = f"purpose = '{Purpose.SAMPLE}' AND seconds IS 0 AND error IS NULL"
_COSTS = f"kind != '{Kind.SKILL}' AND NOT ({_IMPORTED})"


class MemoryReader:
    """A read-only view of the log that sees each action as soon as it is committed.

    Attributes:
        subject: The one that it is confined to, if any.
    """

    subject = ""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / LOG_FILE).is_file():
            raise BadInputError(
                f"There is no memory in {folder}. `devrobo up` or `devrobo demo` makes one."
            )
        refuse_newer(folder)
        self._connect("ro")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the log."""
        self._database.close()

    def about(self, subject: str) -> Self:
        """The memory as if one of `Catalogue.parts` were its whole scenario. Close only this."""
        if not (subject and self.catalogue().subjects):
            return self
        view = copy(self)
        view.subject = subject
        return view

    def fact(self, key: str) -> Any:
        """What was last kept under a key, or None."""
        rows = self._rows("SELECT value FROM facts WHERE key = ?", [self._key(key)])
        return json.loads(rows[0][0]) if rows else None

    def described(self) -> Catalogue:
        """The scenario, rig and backend, as the last writer was told them. Give this to another."""
        if not (fields := self.fact("catalogue")):
            raise BadInputError(f"The memory in {self.folder} is empty.")
        return Catalogue(**fields)

    def catalogue(self) -> Catalogue:
        """The same, of this view's subject, and with any states that the robot has found."""
        told = self.described().about(self.subject) if self.subject else self.described()
        return told.with_found(self.fact("states"))

    def sensing(self) -> dict[str, float]:
        """The sensing actions chosen for play, with their accuracies. Empty until sampled."""
        return self.fact("sensing") or {}

    def actions(self, after: int = 0, purpose: Purpose | None = None) -> list[Action]:
        """The actions with an id above `after`, in order."""
        return list(self.stream(after, purpose))

    def stream(self, after: int = 0, purpose: Purpose | None = None) -> Iterator[Action]:
        """The same, without holding them all, and without holding up the writer's checkpoints."""
        chosen = "AND purpose = :purpose" if purpose else ""
        keys: dict[str, object] = {"after": after, "purpose": purpose}
        if self.subject:
            chosen += " AND +name IN (SELECT value FROM json_each(:names))"
            keys["names"] = json.dumps(self.fact("catalogue")["subjects"][self.subject])
        query = f"SELECT {_COLUMNS} FROM actions WHERE id > :after {chosen} ORDER BY id"
        while True:
            page = [_action(*row) for row in self._rows(f"{query} LIMIT {PAGE}", keys)]
            yield from page
            if len(page) < PAGE:
                return
            keys["after"] = page[-1].id

    def numbered(self, ids: list[int]) -> list[Action]:
        """The actions with these ids, in order."""
        query = f"SELECT {_COLUMNS} FROM actions WHERE id IN (SELECT value FROM json_each(?))"
        return [_action(*row) for row in self._rows(f"{query} ORDER BY id", [json.dumps(ids)])]

    def episodes(self, name: str, count: int) -> list[Action]:
        """The actions of play in the last few episodes in which one of this name was played."""
        recent = """SELECT DISTINCT episode FROM actions WHERE purpose = :play AND name = :name
                    ORDER BY id DESC LIMIT :count"""
        query = f"SELECT {_COLUMNS} FROM actions WHERE +purpose = :play AND episode IN ({recent})"
        keys = {"play": Purpose.PLAY, "name": name, "count": count}
        return [_action(*row) for row in self._rows(f"{query} ORDER BY id", keys)]

    def last_readings(self, kind: Kind, name: str, count: int) -> list[int]:
        """The ids of the last few times that an action, as it now is, gave a reading in play."""
        query = f"""SELECT id FROM actions WHERE kind = ? AND name = ? AND version = ?
                    AND purpose = '{Purpose.PLAY}' AND reading IS NOT NULL AND error IS NULL
                    ORDER BY id DESC LIMIT ?"""
        rows = self._rows(query, [kind, name, self.catalogue().version(kind, name), count])
        return [number for [number] in reversed(rows)]

    def latest(self, count: int, judged: bool = False) -> list[Action]:
        """The last few actions, or the last few attempts that have a verdict, in order."""
        chosen = f"WHERE kind = '{Kind.ATTEMPT}' AND success IS NOT NULL" * judged
        query = f"SELECT {_COLUMNS} FROM actions {chosen} ORDER BY id DESC LIMIT ?"
        return [_action(*row) for row in self._rows(query, [count])][::-1]

    def count(self, purpose: Purpose) -> int:
        """How many robot actions were begun for a purpose, failed ones included."""
        return self._count(f"purpose = ? AND {_COSTS}", purpose)

    def broken(self, until: int) -> int:
        """How many actions up to an id broke off or were retracted. It never falls."""
        return self._count("error IS NOT NULL AND id <= ?", until)

    def began(self, action: int) -> datetime:
        """When an action was put on record, by the wall clock."""
        [[began]] = self._rows("SELECT began FROM actions WHERE id = ?", [action])
        return datetime.fromisoformat(began)

    def spent_learning(self) -> int:
        """The robot actions of learning: all but performances."""
        return sum(self.count(purpose) for purpose in Purpose if purpose is not Purpose.PERFORM)

    def spent_between(self, after: int, until: int) -> int:
        """The same, within a span of ids."""
        span = f"id > ? AND id <= ? AND purpose != '{Purpose.PERFORM}' AND {_COSTS}"
        return self._count(span, after, until)

    def has_played(self, skill: str) -> bool:
        """Whether the skill, as it now is, has been attempted in play."""
        return bool(self._attempts("1", skill, Purpose.PLAY, "LIMIT 1"))

    def is_trained(self, skill: str) -> bool:
        """Whether a performance can do more than run the basic behaviour."""
        return bool(self.sensing()) and self.has_played(skill)

    def performances(self, skill: str) -> tuple[int, int]:
        """How often the skill, as it now is, was attempted outside play, and how often it held."""
        [(count, successes)] = self._attempts("count(*), total(success)", skill, Purpose.PERFORM)
        return count, int(successes)

    def has_failed_since_play(self, skill: str) -> bool:
        """Whether a performance has failed since the skill was last attempted in play."""
        [[played]] = self._attempts("max(id)", skill, Purpose.PLAY)
        [[failed]] = self._attempts("max(id)", skill, Purpose.PERFORM, "AND NOT success")
        return bool(played and failed and failed > played)

    def method(self, skill: str) -> str | None:
        """How a skill was last played with."""
        methods: dict[str, str] = self.fact("methods") or {}
        return methods.get(skill)

    def compositions(self) -> dict[str, list[str]]:
        """The steps of each behaviour that the robot has composed, unless one has changed since."""
        catalogue = self.catalogue()
        versions = catalogue.behaviours | catalogue.skills
        return {
            name: [step for step, _ in steps]
            for name, steps in (self.fact("compositions") or {}).items()
            if name not in versions and all(versions.get(step) == was for step, was in steps)
        }

    def trace(self, action: int, role: TraceRole) -> Trace:
        """One of a finished action's traces. That of a basic behaviour has joint positions."""
        query = "SELECT start, samples FROM traces WHERE action = ? AND role = ?"
        if not (rows := self._rows(query, [action, role])):
            raise BadInputError(f"Action {action} in {self.folder} has no {role} trace.")
        [(start, samples)] = rows
        try:
            table = unpack(samples)
        except zlib.error:
            raise DevroboError(
                ErrorCode.MEMORY_FAULT,
                f"The {role} trace of action {action} in {self.folder} is damaged. "
                f"Retract it with `devrobo forget --action {action}`.",
            ) from None
        if role != "basic":
            return Trace(start + table[:, 0], table[:, 1:])
        wrenches, positions = np.hsplit(table[:, 1:], [6 * len(self.catalogue().arms)])
        return Trace(start + table[:, 0], wrenches, positions)

    def traces(self, action: int) -> dict[TraceRole, Trace]:
        """All that an action has."""
        roles = self._rows("SELECT role FROM traces WHERE action = ?", [action])
        return {role: self.trace(action, role) for [role] in roles}

    def _count(self, condition: str, *values: object) -> int:
        return int(self._rows(f"SELECT count(*) FROM actions WHERE {condition}", values)[0][0])

    def _attempts(self, columns: str, skill: str, purpose: Purpose, rest: str = "") -> list[Any]:
        query = f"""SELECT {columns} FROM actions WHERE purpose = ? AND kind = ? AND name = ?
                    AND version = ? AND success IS NOT NULL AND error IS NULL {rest}"""
        version = self.catalogue().version(Kind.ATTEMPT, skill)
        return self._rows(query, [purpose, Kind.ATTEMPT, skill, version])

    def _connect(self, mode: str) -> None:
        with self._translating_errors():
            address = f"{(self.folder / LOG_FILE).absolute().as_uri()}?mode={mode}"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._format = self._rows("PRAGMA user_version")[0][0]

    def _key(self, key: str) -> str:
        return f"{self.subject}/{key}" if self.subject and key not in _COMMON_FACTS else key

    def _rows(self, query: str, parameters: Any = ()) -> list[Any]:
        with self._translating_errors():
            return self._database.execute(query, parameters).fetchall()

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise DevroboError(
                ErrorCode.MEMORY_FAULT,
                f"The memory in {self.folder} cannot be used: {error}. Check the folder's "
                "permissions and free space, or choose another with --memory.",
            ) from error


def _action(*row: Any) -> Action:
    number, episode, purpose, kind, name, version, prepared, seconds, reading, success, error = row
    return Action(
        *(number, episode, Purpose(purpose), Kind(kind), name, version, prepared, seconds),
        reading=reading and json.loads(reading),
        success=None if success is None else bool(success),
        error=error,
    )
