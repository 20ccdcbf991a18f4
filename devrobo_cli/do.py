"""`devrobo do`: perform a skill."""

from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_ending
from devrobo_cli.progress import progress
from devrobo_cli.terminal import attended


def do(
    skill: Annotated[str, typer.Argument(help="A skill, such as grasp_book, or a behaviour.")],
    object: Annotated[str, typer.Option(help="One of those that `devrobo objects` lists.")] = "",
    timeout: Annotated[float, typer.Option(min=0, help="Seconds of robot time; 0 for none.")] = 0,
    attempts: Annotated[int, typer.Option(min=1, help="The most attempts.")] = 1,
    speed: Annotated[float, typer.Option(min=0.01, max=1, help="A share of the armed speed.")] = 1,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Perform a skill in the best known way, or run a behaviour. Ctrl-C stops the arms."""
    with attended(namespace, network) as client, progress("Performing") as show:
        ending = client.do(
            skill, show, object=object, timeout=timeout, max_attempts=attempts, speed=speed
        )
    print_ending(as_json, ending)
