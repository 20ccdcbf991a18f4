"""`devrobo play`: widen a skill by playing."""

from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_ending
from devrobo_cli.progress import progress


def play(
    skill: options.Skill,
    max_actions: Annotated[
        int | None, typer.Option(min=1, help="The most robot actions. By default, the scenario's.")
    ] = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Play with a skill until nothing is left to learn. Ctrl-C stops the arms."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client, progress("Playing", max_actions) as show:
        ending = client.play(skill, max_actions or 0, show)
    print_ending(as_json, ending)
