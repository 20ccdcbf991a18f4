"""Where a memory lives when the user names no folder."""

import os
from pathlib import Path


def data_folder() -> Path:
    """The user's own folder for devrobo's data."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "devrobo"


def default_folder(scenario: str, rig: str, backend: str) -> Path:
    """One folder for each scenario, rig and backend, since their experience must not mix."""
    return data_folder() / f"{scenario}-{rig}-{backend}"
