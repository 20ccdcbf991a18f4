"""Reads trials from a long table: `trial,label,t,<channel>...`, one row a sample."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from devrobo.errors import BadInputError
from devrobo.perception.haptic_traces import Floats

MAX_BYTES = 256 * 2**20
MAX_TRIALS = 5_000
MAX_CHANNELS = 256

_KEYS = ("trial", "label", "t")
_DELIMITERS = ",;\t|"
_HEADER_SEARCH_LINES = 100


@dataclass(frozen=True)
class Recording:
    """Labelled traces, in the order in which they were recorded."""

    channels: list[str]
    labels: list[str]
    traces: list[Floats]


@dataclass
class _Trial:
    label: str
    first_line: int
    rows: list[list[float]] = field(default_factory=list)


def _read_text(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise BadInputError(f"It holds over {MAX_BYTES // 2**20} MiB of text. Thin it out.")
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInputError("It is not UTF-8 text. Save it as CSV in UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise BadInputError(f"Cannot read it: {getattr(error, 'strerror', '') or error}.") from error


def _find_header(text: str) -> tuple[int, str]:
    """Return the header's line number and delimiter: the line that names most key columns."""
    best = (0, 0, ",")
    for number, line in zip(range(1, _HEADER_SEARCH_LINES + 1), io.StringIO(text, None)):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
            found = len({cell.strip().casefold() for cell in cells}.intersection(_KEYS))
            if found > best[0]:
                best = (found, number, delimiter)
    if not best[0]:
        raise BadInputError("It has no header. Begin it with: trial,label,t,<channel>...")
    return best[1:]


def _rows(text: str, first_line: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if reader.line_num >= first_line and any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise BadInputError(f"Line {reader.line_num} is not valid CSV: {error}.") from error


def _read(text: str) -> Recording:
    header_line, delimiter = _find_header(text)
    rows = _rows(text, header_line, delimiter)
    names = [name.casefold() for name in next(rows)[1]]
    for key in _KEYS:
        if key not in names:
            raise BadInputError(f"Line {header_line} has no column {key!r}.")
    channels = [name for name in names if name and name not in _KEYS]
    trials: dict[str, _Trial] = {}
    for line, cells in rows:
        row = dict(zip(names, cells))
        trial = trials.setdefault(row["trial"], _Trial(row["label"].casefold(), line))
        try:
            trial.rows.append([float(row[name].replace(",", ".")) for name in channels])
        except (ValueError, KeyError) as error:
            raise BadInputError(f"Line {line} lacks a number: {error}.") from error
    return Recording(
        channels, [t.label for t in trials.values()], [np.array(t.rows) for t in trials.values()]
    )


def read_table(path: Path) -> Recording:
    """Read a CSV table, gzipped if its name ends in `.gz`."""
    try:
        return _read(_read_text(path))
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error
