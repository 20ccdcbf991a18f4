"""Experience as CSV: a table of the actions, and one for each role of trace."""

import csv
import json
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from typing import TextIO, get_args

import numpy as np

from devrobo.export.entries import Entry
from devrobo.memory.reader import TraceRole
from devrobo.memory.records import Action
from devrobo.robot.rig import Rig
from devrobo.robot.trace import Trace, wrench_columns

COLUMNS = [*(field.name for field in fields(Action)), "began"]
USERS_TEXT = ("name", "prepared", "error")


def write_tables(folder: Path, entries: Iterable[Entry], rig: Rig | None) -> None:
    """Make a folder of tables. Without a rig there are none of traces."""
    folder.mkdir()
    with ExitStack() as files:

        def table(name: str, columns: list[str]) -> TextIO:
            # Without the byte order mark, Excel takes the text for a legacy encoding.
            file = (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="")
            csv.writer(files.enter_context(file)).writerow(map(as_text, columns))
            return file

        actions = csv.DictWriter(table("actions", COLUMNS), COLUMNS)
        traces = {role: table(role, _columns(role, rig)) for role in get_args(TraceRole) if rig}
        for entry in entries:
            row = entry.fields
            row["reading"] = row["reading"] and json.dumps(row["reading"], ensure_ascii=False)
            actions.writerow(row | {key: as_text(row[key]) for key in USERS_TEXT if row[key]})
            for role, trace in entry.traces.items():
                traces[role].write(_lines(entry.action.id, trace))


def as_text(text: str) -> str:
    """A spreadsheet runs `=…` as a formula and turns `007` into 7, unless an apostrophe leads."""
    return text if text[0].isalpha() else f"'{text}"


def _columns(role: TraceRole, rig: Rig) -> list[str]:
    return ["action", "t", *wrench_columns(rig.arms), *(rig.joints if role == "basic" else ())]


def _lines(action: int, trace: Trace) -> str:
    """Nine digits give every float32 back exactly."""
    positions = [] if trace.positions is None else [trace.positions]
    table = np.column_stack([trace.times, trace.wrenches, *positions])
    line = f"{action},%.6f{',%.9g' * (table.shape[1] - 1)}\r\n"
    return (line * len(table)) % tuple(table.ravel().tolist())
