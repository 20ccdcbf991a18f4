"""`devrobo export`: experience as CSV tables or as a ROS 2 bag."""

from collections.abc import Iterator
from enum import StrEnum
from math import inf
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated

import typer

from devrobo.errors import BadInputError
from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result
from devrobo_cli.progress import progress
from devrobo_cli.status import find_memory

if TYPE_CHECKING:
    from devrobo.export.entries import Entry

PROGRESS_GAP = 1000  # Actions.


class Format(StrEnum):
    """What an export is written as."""

    CSV = "csv"
    MCAP = "mcap"


WRITERS = {
    Format.CSV: "devrobo.export.tables:write_tables",
    Format.MCAP: "devrobo.export.bag:write_bag",
}


def export(
    format: Annotated[Format, typer.Argument(case_sensitive=False)],
    folder: Annotated[Path, typer.Argument(help="The folder to make. It must not exist.")],
    first: Annotated[int, typer.Option("--from", min=1, max=2**62, help="The first action.")] = 1,
    last: Annotated[
        int | None, typer.Option("--to", min=1, help="The last, as `devrobo log` numbers it.")
    ] = None,
    traces: Annotated[bool, typer.Option(help="Include wrenches and joint positions.")] = True,
    rig: Annotated[
        str, typer.Option(help="The rig file, if it is your own. It names joints and frames.")
    ] = "",
    memory: options.StoredMemory = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Write experience as CSV tables, or as a ROS 2 bag in MCAP."""
    from devrobo.export.entries import entries, recorded_rig
    from devrobo.export.folder import drafted
    from devrobo.memory.reader import MemoryReader

    count = 0

    def counted() -> Iterator["Entry"]:
        nonlocal count
        for count, entry in enumerate(entries(reader, described, first, last or inf), 1):
            if count % PROGRESS_GAP == 0:
                show(f"action {entry.action.id}", count)
            yield entry
        if not count:
            raise BadInputError(
                f"The memory in {reader.folder} has no such actions. `devrobo log` lists them."
            )

    with MemoryReader(find_memory(memory, namespace, network)[0]) as reader:
        described = recorded_rig(reader, rig) if traces else None
        with drafted(folder) as draft, progress("Exporting") as show:
            resolve_name(WRITERS[format])(draft, counted(), described)
    fields = {"folder": str(folder), "actions": count}
    print_result(as_json, fields, f"Actions exported to {folder}: {count:,}.")
