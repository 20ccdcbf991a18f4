"""Who has a memory folder. The kernel frees each lock when its process ends, however it ends."""

import fcntl
import os
from contextlib import ExitStack, suppress
from pathlib import Path

from devrobo.errors import BadInputError, ErrorCode
from devrobo.memory.location import unwritable

LOCK_FILE = "writer.lock"
_PID_WIDTH = 10


def lock_for_writer(folder: Path) -> ExitStack:
    """Be the one writer, until what this returns is closed."""
    held, file = _open(folder, LOCK_FILE, os.O_RDWR | os.O_CREAT)
    if not _take(file):
        with held:
            raise _taken(folder, f"process {os.read(file, _PID_WIDTH).decode().strip()}")
    with suppress(OSError):  # A full disk is no reason not to start.
        os.write(file, f"{os.getpid():<{_PID_WIDTH}}\n".encode())
    return held


def lock_for_graph(folder: Path) -> ExitStack:
    """Keep other graphs away, also while this one's executor is being restarted."""
    held, directory = _open(folder, ".", os.O_RDONLY)
    if not _take(directory):
        with held:
            raise _taken(folder, "another `devrobo up` or launch")
    return held


def _open(folder: Path, name: str, flags: int) -> tuple[ExitStack, int]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder / name, flags, 0o666)
    except OSError as error:
        raise unwritable(folder, error) from None
    held = ExitStack()
    held.callback(os.close, descriptor)
    return held, descriptor


def _take(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _taken(folder: Path, holder: str) -> BadInputError:
    return BadInputError(
        f"The memory in {folder} is locked by {holder}. "
        "End that one, or choose another folder with --memory.",
        ErrorCode.MEMORY_FAULT,
    )
