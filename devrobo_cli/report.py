"""`devrobo report`: a page on what the robot has learned."""

from pathlib import Path
from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result
from devrobo_cli.status import find_memory


def report(
    memory: options.StoredMemory = None,
    output: Annotated[
        Path | None, typer.Option(help="By default, report.html in the memory folder.")
    ] = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a self-contained HTML report on a memory."""
    from devrobo.report.page import write_report

    folder, _ = find_memory(memory, namespace, network)
    page = write_report(folder, output)
    print_result(as_json, {"report": str(page)}, f"Report: {page}")
