"""`devrobo log`: the last robot actions on record."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result
from devrobo_cli.status import find_memory

if TYPE_CHECKING:
    from devrobo.memory.records import Action


def log(
    last: Annotated[int, typer.Option(min=1, max=10**9, help="How many to show.")] = 20,
    memory: options.StoredMemory = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """List the last robot actions, with the numbers that `devrobo forget` takes."""
    from devrobo.memory.reader import MemoryReader

    with MemoryReader(find_memory(memory, namespace, network)[0]) as reader:
        actions = reader.latest(last)
    rows = [("Action", "Episode", "Purpose", "Name", "Outcome")]
    rows += [(str(a.id), str(a.episode), a.purpose, a.name, _outcome(a)) for a in actions]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    print_result(as_json, {"actions": [asdict(action) for action in actions]}, "\n".join(lines))


def _outcome(action: "Action") -> str:
    if action.error or action.seconds is None:
        return (action.error or "under way").partition(":")[0].lower()
    if action.success is not None:
        return "success" if action.success else "failure"
    if reading := action.reading:
        likeliest = max(reading, key=reading.__getitem__)
        return f"{likeliest} {reading[likeliest]:.0%}"
    return f"in {action.prepared}" if action.prepared else ""
