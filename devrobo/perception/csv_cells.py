"""Reads rows and numbers from CSV files as spreadsheets and people save them."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from devrobo.errors import BadInputError

MAX_BYTES = 128 * 2**20

_DELIMITERS = ",;\t|"
_HEADER_SEARCH_CHARACTERS = 100_000
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def read_text(path: Path) -> str:
    """Return the text of a UTF-8 file, which is gzipped if its name ends in `.gz`."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise BadInputError(f"It holds over {MAX_BYTES // 2**20} MiB of text. Thin it out.")
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInputError(f"Line {line} is not UTF-8. Save the file as CSV UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInputError(f"It cannot be read: {cause}.") from error


def find_header(text: str, names: Collection[str]) -> tuple[int, str]:
    """Return the number and the delimiter of the first line that has the most of `names`."""
    most, header = 0, None
    for number, line in enumerate(io.StringIO(text[:_HEADER_SEARCH_CHARACTERS], None), start=1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            found = len({cell.strip().casefold() for cell in cells}.intersection(names))
            if found == len(names):
                return number, delimiter
            if found > most:
                most, header = found, (number, delimiter)
    if header is None:
        raise BadInputError(f"It has no header row with the columns {', '.join(names)}.")
    return header


def read_rows(text: str, first_line: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the stripped cells of each row that is not empty."""
    lines = io.StringIO(text, None)
    for _ in range(first_line - 1):
        lines.readline()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield first_line - 1 + reader.line_num, cells
    except csv.Error as error:
        line = first_line - 1 + reader.line_num
        raise BadInputError(f"Line {line} is not valid CSV: {error}.") from error


class NumberReader:
    """Reads decimal points or commas, and refuses to guess whether a mark groups thousands."""

    def __init__(self, delimiter: str) -> None:
        self._first_use: dict[str, str] = {}
        # Semicolons come from locales in which a point may group thousands.
        self._doubtful = {",", "."} if delimiter == ";" else {","}

    def read(self, cell: str, line: int, column: str, limit: float) -> float:
        """Return the number in `cell`, which must lie within ±`limit`."""
        try:
            number = float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            number = float("nan")
        if not abs(number) <= limit:
            raise BadInputError(
                f"Line {line}, column {column!r}: {cell[:40]!r} is not a number within "
                f"±{limit:g}. Write it without units or thousands separators, or name "
                "the column `notes` if it is not a reading."
            )
        mark = "," if "," in cell else "."
        if mark in cell:
            if mark not in self._first_use:
                self._first_use[mark] = f"{cell!r} on line {line}"
            if mark in self._doubtful and not _MAYBE_THOUSANDS.fullmatch(cell):
                self._doubtful.remove(mark)
        return number

    def check_marks(self) -> None:
        """After the last number, raise if a mark could have been a thousands separator."""
        for mark, use in self._first_use.items():
            if mark in self._doubtful:
                raise BadInputError(
                    f"In {use}, {mark!r} may mark decimals or thousands. Save the file without "
                    "thousands separators, or with commas between cells and decimal points."
                )
        if len(self._first_use) > 1:
            raise BadInputError(
                f"It has both {' and '.join(self._first_use.values())}. Use one decimal mark, "
                "and no thousands separators."
            )
