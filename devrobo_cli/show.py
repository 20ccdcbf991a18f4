"""`devrobo show`: give a goal by showing it."""

from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_ending
from devrobo_cli.progress import progress
from devrobo_cli.terminal import attended


def show(
    name: Annotated[str, typer.Argument(help="What `devrobo achieve` is to know it by.")],
    subject: Annotated[
        list[str] | None,
        typer.Option(help="One that matters, or more. By default, all."),
    ] = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Have the robot sense the scene as it is now, and keep that as a goal. The arms will move."""
    with attended(namespace, network) as client, progress("Sensing") as listener:
        ending = client.show(name, subject or [], listener)
    print_ending(as_json, ending)
