"""The log's format version, read without leaving a mark on a memory that is not ours to open."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from devrobo.errors import BadInputError, ErrorCode

FORMAT_VERSION = 1
LOG_FILE = "experience.sqlite"

# From SQLite's file format.
_WAL_HEADER, _FRAME_HEADER, _USER_VERSION = 32, 24, slice(60, 64)


def refuse_newer(folder: Path) -> None:
    """Raise for a memory that a later release has written. Whatever else ails it is let pass."""
    version = max(_in_log(folder / LOG_FILE), _in_journal(folder / f"{LOG_FILE}-wal"))
    if version > FORMAT_VERSION:
        raise BadInputError(
            f"The memory in {folder} has format {version}, and this devrobo reads "
            f"up to {FORMAT_VERSION}. Upgrade devrobo.",
            ErrorCode.MEMORY_FAULT,
        )


def _in_log(log: Path) -> int:
    """Any other connection makes files. And closing a plain file drops this process's locks."""
    address = f"{log.absolute().as_uri()}?mode=ro&immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return int(database.execute("PRAGMA user_version").fetchone()[0])
    return 0


def _in_journal(journal: Path) -> int:
    """While its writer lives, or after a crash, the newest first page may be only here."""
    version = 0
    with suppress(OSError), journal.open("rb", buffering=0) as file:
        header = file.read(_WAL_HEADER)
        page_size, salt = int.from_bytes(header[8:12]), header[16:24]
        while (frame := file.read(_FRAME_HEADER + page_size)) and frame[8:16] == salt:
            if int.from_bytes(frame[:4]) == 1:
                version = int.from_bytes(frame[_FRAME_HEADER:][_USER_VERSION])
    return version
