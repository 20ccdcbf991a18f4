"""`devrobo arm`, `disarm` and `clear`: whether the arms may move."""

from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_done


def arm(
    speed: Annotated[
        float | None,
        typer.Option(
            min=0.01, max=1, help="A share of full speed. By default, the rig's reduced one."
        ),
    ] = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Allow the arms to move. The cell must be clear of people."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client:
        print_done(as_json, client.arm(speed or 0))


def disarm(
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """End any goal, and forbid motion until `devrobo arm`."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client:
        print_done(as_json, client.disarm())


def clear(
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Release a latched stop."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client:
        print_done(as_json, client.clear_stop())
