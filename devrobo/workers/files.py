"""How a worker finds a cell's files, and tells that they are the same as the sender's."""

import hashlib
import inspect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from devrobo.cell import Cell
from devrobo.config import find_config

SAME_FILES = (
    "Each worker needs the files of the scenario and the rig at the same paths as here, "
    "and a restart after their Python has changed."
)

Digests = tuple[tuple[str, str], ...]


def portable(cell: Cell) -> Cell:
    """The cell without its memory and seed, named so that any working directory will do."""

    def named(kind: str, name: str) -> str:
        path = find_config(kind, name)
        return str(path) if path == Path(name).expanduser().resolve() else name

    rig, scenario = named("rig", cell.rig_name), named("scenario", cell.scenario_name)
    return replace(cell, rig_name=rig, scenario_name=scenario, memory=None, seed=0)


def digests(cell: Cell) -> Digests:
    """Of the two config files, and of the files and modules that they name, by file name."""
    configs = [find_config("scenario", cell.scenario_name), find_config("rig", cell.rig_name)]
    found = dict.fromkeys(_named([configs, cell.scenario.model_dump(), cell.rig.model_dump()]))
    by_name = defaultdict(list)  # Files in different folders may share one.
    for name, digest in found:
        by_name[name].append(digest)
    return tuple((name, "+".join(each)) for name, each in by_name.items())


def _named(value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, Path):
        yield value.name, _digest(value)
    elif inspect.isfunction(value):
        yield f"module {value.__module__}", _as_first_seen(Path(inspect.getfile(value)))
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _named(part)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8] if path.is_file() else "missing"


_as_first_seen = cache(_digest)  # A process keeps the module that it imported, whatever is on disk.
