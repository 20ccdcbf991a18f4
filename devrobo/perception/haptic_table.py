"""Reads trials from a long table: `trial,label,t,<channel>...`, one row a sample."""

from array import array
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from pathlib import Path

import numpy as np

from devrobo.errors import BadInputError
from devrobo.perception.csv_cells import NumberReader, find_header, read_rows, read_text
from devrobo.perception.haptic_recording import Recording, Trial, fold, most_trials
from devrobo.perception.haptic_traces import MAX_READING
from devrobo.robot.trace import Trace

_KEYS = ("trial", "label", "t")
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")  # Text, for people only.
_MAX_TIME = 1e20  # Admits nanoseconds since 1970.


@dataclass
class _Trial:
    name: str
    label: str
    first_line: int
    times: list[float] = field(default_factory=list)
    readings: "array[float]" = field(default_factory=lambda: array("d"))

    def finished(self) -> Trial:
        order = np.argsort(self.times, kind="stable")
        if len(set(self.times)) < len(self.times) and np.any(np.diff(order) < 0):
            raise BadInputError(
                f"Trial {self.name!r}, from line {self.first_line}, goes back to times that it "
                "already has. Give each trial its own name, and remove repeated rows."
            )
        readings = np.array(self.readings).reshape(len(order), -1)[order]
        return Trial(self.name, self.label, Trace(np.array(self.times)[order], readings))


def _find_channels(columns: list[str], keys: list[str], line: int) -> list[str]:
    for key in keys:
        if key not in columns:
            raise BadInputError(
                f"The header on line {line} has no column {key!r}. It has: {', '.join(columns)}."
            )
    for name, count in Counter(columns).items():
        if name and count > 1:
            raise BadInputError(f"The header on line {line} has {name!r} twice. Rename one.")
    channels = [name for name in columns if name and name not in _KEYS + _NOTES]
    if not channels:
        raise BadInputError(f"The header on line {line} has no channel. Add one, such as fx.")
    return channels


def _name_cells(
    columns: list[str], cells: list[str], line: int, optional: tuple[str, ...]
) -> dict[str, str]:
    row: dict[str, str] = {}
    for column, cell in zip_longest(columns, cells, fillvalue=""):
        if column and not cell and column not in optional:
            raise BadInputError(f"Line {line}, column {column!r} is empty. Fill or remove the row.")
        # Unnamed columns before the first named one are a row index, as pandas and R write it.
        if cell and not column and row:
            raise BadInputError(f"Line {line} has {cell[:40]!r} in a column without a name.")
        if column:
            row[column] = cell
    return row


def _check_shared_names(trials: list[_Trial]) -> None:
    """Numbering may restart with each class, but a label may not change within a trial."""
    first_named: dict[str, _Trial] = {}
    for trial in trials:
        first = first_named.setdefault(trial.name, trial)
        if first is not trial and min(first.times) != min(trial.times):
            raise BadInputError(
                f"Line {trial.first_line} labels trial {trial.name!r} as {trial.label!r}, but "
                f"line {first.first_line} as {first.label!r}. Correct the label or the name."
            )


def _in_recorded_order(trials: list[_Trial]) -> list[_Trial]:
    """Trust the clock if it ran on from trial to trial, and otherwise the order in the file."""
    by_start = sorted(trials, key=lambda trial: min(trial.times))
    one_clock = all(max(early.times) < min(late.times) for early, late in pairwise(by_start))
    return by_start if one_clock else trials


def _parse(text: str, labelled: bool) -> Recording:
    keys = [key for key in _KEYS if labelled or key != "label"]
    header_line, delimiter = find_header(text, keys)
    rows = read_rows(text, header_line, delimiter)
    columns = [name.casefold() for name in next(rows)[1]]
    channels = _find_channels(columns, keys, header_line)
    optional = _NOTES if labelled else (*_NOTES, "label")
    numbers = NumberReader(delimiter)
    max_trials = most_trials(len(channels))
    trials: dict[tuple[str, str], _Trial] = {}
    for line, cells in rows:
        row = _name_cells(columns, cells, line, optional)
        key = fold(row["trial"]), fold(row.get("label", ""))
        if (
            key[0] == "trial" and fold(row["t"]) == "t"
        ):  # The header again, where files were joined.
            if [cell.casefold() for cell in cells] != columns:
                raise BadInputError(f"The header on line {line} differs from the first one.")
            continue
        if key not in trials:
            if len(trials) == max_trials:
                raise BadInputError(
                    f"Line {line} passes the limit of {max_trials} trials for "
                    f"{len(channels)} channel(s). Keep fewer trials or channels."
                )
            trials[key] = _Trial(*key, line)
        trials[key].times.append(numbers.read(row["t"], line, "t", _MAX_TIME))
        readings = [numbers.read(row[name], line, name, MAX_READING) for name in channels]
        trials[key].readings.extend(readings)
    if not trials:
        raise BadInputError(f"It has no rows below the header on line {header_line}.")
    numbers.check_marks()
    _check_shared_names(list(trials.values()))
    ordered = _in_recorded_order(list(trials.values()))
    return Recording(channels, [trial.finished() for trial in ordered])


def read_table(path: Path, labelled: bool = True) -> Recording:
    """Read a CSV table, gzipped if its name ends in `.gz`. Unless `labelled`, labels may lack.

    Raises:
        BadInputError: Naming the file, and the line and value that cannot be used.
    """
    try:
        return _parse(read_text(path), labelled)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error
