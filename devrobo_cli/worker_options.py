"""The options of the commands that can use many simulated robots."""

from typing import Annotated

import typer

PANEL = "Many simulated robots, with no nodes"

Workers = Annotated[
    int | None, typer.Option(help="Use so many processes of this machine.", rich_help_panel=PANEL)
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use a Dask cluster's workers.", rich_help_panel=PANEL),
]
