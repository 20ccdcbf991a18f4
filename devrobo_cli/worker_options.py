"""The options of the commands that can use many simulated robots."""

from typing import Annotated

import typer

PANEL = "Many simulated robots, with no nodes"
DEFAULT_BATCH = 4

Workers = Annotated[
    int | None, typer.Option(help="Use so many processes of this machine.", rich_help_panel=PANEL)
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use a Dask cluster's workers.", rich_help_panel=PANEL),
]
Batch = Annotated[
    int,
    typer.Option(
        min=1,
        max=256,
        help="Episodes of play under way at once. More use more workers, and more robot actions.",
        rich_help_panel=PANEL,
    ),
]
