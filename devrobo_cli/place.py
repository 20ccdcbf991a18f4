"""`devrobo place`: have the playing partner place the object."""

from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_done


def place(
    state: Annotated[str | None, typer.Argument(help="By default, one drawn at random.")] = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Have the playing partner place the object anew."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client:
        message = client.place(state)
    print_done(as_json, message)
