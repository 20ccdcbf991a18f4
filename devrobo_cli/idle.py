"""`devrobo idle`: allow the robot to play with its surprises whenever it has nothing to do."""

import sys
from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.terminal import attended


def idle(
    after: Annotated[float, typer.Option(min=0, help="Seconds without a goal.")] = 60,
    max_actions: Annotated[int, typer.Option(min=1, help="For each surprise.")] = 40,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
) -> None:
    """While this runs, an idle robot plays with whatever last surprised it. Any stop ends it."""
    from devrobo_nodes.idling import play_when_idle

    with attended(namespace, network) as client:
        print("The arms may now move by themselves. Ctrl-C ends that.", file=sys.stderr)
        for ending in play_when_idle(client, after, max_actions):
            print(ending.message, flush=True)
