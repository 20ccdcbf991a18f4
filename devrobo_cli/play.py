"""`devrobo play`: widen a skill by playing."""

from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_ending
from devrobo_cli.progress import progress
from devrobo_cli.terminal import attended


def play(
    skill: options.Skill,
    max_actions: Annotated[
        int | None, typer.Option(min=1, help="The most robot actions. By default, the scenario's.")
    ] = None,
    max_seconds: Annotated[
        float | None, typer.Option(min=0.001, help="The most robot time. By default, no limit.")
    ] = None,
    max_failures: Annotated[
        int | None, typer.Option(min=1, help="End after this many failed attempts in a row.")
    ] = None,
    rollouts: Annotated[
        int | None, typer.Option(min=1, help="Play this many, even with nothing left to learn.")
    ] = None,
    unattended: Annotated[
        bool, typer.Option("--unattended", help="The robot resets the scene, with no partner.")
    ] = False,
    method: Annotated[
        str, typer.Option(help="belief, or the paper's projective. By default, the last used.")
    ] = "",
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Play with a skill until nothing is left to learn. Ctrl-C stops the arms."""
    with attended(namespace, network) as client, progress("Playing", max_actions) as show:
        ending = client.play(
            skill,
            max_actions or 0,
            show,
            max_seconds=max_seconds or 0,
            max_failures=max_failures or 0,
            rollouts=rollouts or 0,
            unattended=unattended,
            method=method,
        )
    print_ending(as_json, ending)
