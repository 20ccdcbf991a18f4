"""`devrobo achieve`: plan for a goal, and reach it."""

from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_ending
from devrobo_cli.progress import progress
from devrobo_cli.terminal import attended


def achieve(
    goal: Annotated[list[str], typer.Argument(help="Names or PDDL, all of which must hold.")],
    timeout: Annotated[float, typer.Option(min=0, help="Seconds of robot time; 0 for none.")] = 0,
    frozen: Annotated[bool, typer.Option("--frozen", help="Learn nothing from surprises.")] = False,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Perceive, plan, act and check each step, until a goal holds. Ctrl-C stops the arms."""
    with attended(namespace, network) as client, progress("Achieving") as show:
        ending = client.achieve(" ".join(goal), show, timeout=timeout, frozen=frozen)
    print_ending(as_json, ending)
