"""Where a memory lives when the user names no folder."""

import os
import tempfile
import time
from pathlib import Path

from devrobo.errors import BadInputError, ErrorCode


def data_folder() -> Path:
    """The user's own folder for devrobo's data."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "devrobo"


def default_folder(scenario: str, rig: str, backend: str) -> Path:
    """One folder for each scenario, rig and backend, since their experience must not mix."""
    return data_folder() / f"{scenario}-{rig}-{backend}"


def new_demo_folder() -> Path:
    """A fresh folder, since a demo should start from nothing."""
    demos = data_folder() / "demos"
    try:
        demos.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M-"), dir=demos))
    except OSError as error:
        raise unwritable(demos, error) from None


def unwritable(folder: Path, error: OSError) -> BadInputError:
    """The error for a folder that cannot hold a memory."""
    cause = "It is a file" if isinstance(error, FileExistsError) else error.strerror
    return BadInputError(
        f"The memory folder {folder} cannot be written: {cause}. Choose another with --memory.",
        ErrorCode.MEMORY_FAULT,
    )


def used_folders() -> list[Path]:
    """The default folders that exist."""
    return sorted(data_folder().glob("*-*-*/"))
