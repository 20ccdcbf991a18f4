"""An export's folder appears whole or not at all, and never in place of something else."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from devrobo.errors import BadInputError


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """Gives a path of the same name at which to make the folder, and then moves that into place."""
    folder = folder.expanduser().absolute()
    if os.path.lexists(folder):
        raise BadInputError(f"{folder} exists already. Remove it, or choose another name.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-export-", dir=folder.parent) as drafts:
            yield (draft := Path(drafts, folder.name))
            draft.rename(folder)  # It fails if anything but an empty folder has come meanwhile.
    except OSError as error:
        raise BadInputError(
            f"{folder} cannot be written: {error.strerror}. Choose another place, or fewer actions."
        ) from None
