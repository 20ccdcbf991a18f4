"""Disk space that is set aside, so that an action which has begun can be put on record."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import IO

from devrobo.errors import DevroboError, ErrorCode

MEGABYTE = 2**20
RESERVE = 16 * MEGABYTE  # The traces of ten minutes of a basic behaviour, at 100 Hz.
HEADROOM = MEGABYTE


class Room:
    """The reserve is a file with no name, so it goes with its process however that ends."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reserve: IO[bytes] | None = None

    def require(self) -> None:
        """Have the reserve, and some room beside it. Or raise."""
        try:
            if self._reserve is None:
                self._reserve = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
                os.posix_fallocate(self._reserve.fileno(), 0, RESERVE)
            if shutil.disk_usage(self._folder).free >= HEADROOM:
                return
            cause = "The disk is nearly full"
        except OSError as error:
            cause = str(error.strerror)
        self.release()
        raise DevroboError(
            ErrorCode.MEMORY_FAULT,
            f"There is no room in {self._folder} to record an action, so none was started: "
            f"{cause}. Free {(RESERVE + HEADROOM) // MEGABYTE} MB there, and try again.",
        )

    def release(self) -> None:
        """Give the reserve back to the disk."""
        if self._reserve is not None:
            self._reserve.close()
            self._reserve = None
