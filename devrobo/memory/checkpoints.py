"""What a follower of the log had learned by some action, kept so that it need not start over.

They are a cache: any of them may be deleted, damaged or impossible to write, at the cost of time.
"""

import gzip
import json
import os
import zlib
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action, Catalogue

CHECKPOINTS_FOLDER = "checkpoints"


def _digest(*facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()[:24]


# Taken on import, since the files may be upgraded under a running process.
_CODE = _digest(
    *(
        source.read_bytes()
        for package in ("memory", "perception", "play", "states")
        for source in sorted((Path(__file__).parents[1] / package).glob("*.py"))
    )
)


class Checkpoints:
    """Each is named by a digest of all that it was derived from, so a stale one is never taken.

    That is the code, the catalogue, the last action and how many up to it were retracted.

    Args:
        basis: Whatever else decides what the actions teach. Its `repr` must show all of it.
    """

    def __init__(self, memory: MemoryReader, catalogue: Catalogue, basis: object) -> None:
        self._memory, self._catalogue = memory, catalogue
        self._basis = _digest(_CODE, replace(catalogue, retractions=0), basis)
        self._folder = memory.folder / CHECKPOINTS_FOLDER / _digest(memory.subject)

    def save(self, last: Action, state: object) -> None:
        """Keep what JSON can hold, as of an action."""
        path = self._folder / self._name(last)
        if self._memory.catalogue() != self._catalogue:  # Something was retracted meanwhile.
            return
        draft = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(gzip.compress(json.dumps(state).encode()))
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def newest(self, after: int, until: float) -> tuple[Action, Any] | None:
        """The last sound one within a span of ids, with its action. Unsound ones are deleted."""
        for number, path in sorted(self._listed(), reverse=True):
            if after < number <= until:
                with suppress(OSError, EOFError, zlib.error, ValueError):
                    [last] = self._memory.numbered([number])
                    if path.name == self._name(last):
                        return last, json.loads(gzip.decompress(path.read_bytes()))
                with suppress(OSError):
                    path.unlink()
        return None

    def _listed(self) -> list[tuple[int, Path]]:
        named = ((path.name.partition("-")[0], path) for path in self._folder.glob("*.json.gz"))
        return [(int(number), path) for number, path in named if number.isdecimal()]

    def _name(self, last: Action) -> str:
        lineage = last, self._memory.began(last.id), self._memory.broken(last.id)
        return f"{last.id}-{_digest(self._basis, *lineage)}.json.gz"
