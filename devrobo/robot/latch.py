"""A stop that holds until a person clears it, whichever processes die meanwhile."""

from contextlib import suppress
from pathlib import Path

LATCH_FILE = "latched-stop.txt"


class Latch:
    """A file in a folder, which the executor and the watchdog may each make.

    Args:
        folder: None for a latch that lasts only as long as this process.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._file = folder and folder / LATCH_FILE
        self._reason = ""

    @property
    def reason(self) -> str:
        """Why the arms were first stopped, or empty."""
        if self._file and not self._reason:
            with suppress(FileNotFoundError):
                # A full disk takes the file, though not its text.
                return self._file.read_text("utf-8", "replace") or "The arms were stopped."
        return self._reason

    def set(self, reason: str) -> None:
        """Latch, unless that is done already. No trouble with the file may hinder a stop."""
        self._reason = self.reason or reason
        if self._file:
            with suppress(OSError), self._file.open("x", encoding="utf-8") as file:
                file.write(reason)

    def clear(self) -> None:
        """Release it."""
        if self._file:
            self._file.unlink(missing_ok=True)
        self._reason = ""
