"""`devrobo play`: widen a skill by playing."""

import sys
from contextlib import ExitStack
from typing import Annotated

import typer

from devrobo.errors import BadInputError
from devrobo_cli import options, worker_options
from devrobo_cli.output import JsonFlag, print_ending
from devrobo_cli.progress import progress
from devrobo_cli.terminal import attended

FOR_WORKERS = ("scenario", "rig", "backend", "memory", "seed")


def play(
    context: typer.Context,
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
    workers: worker_options.Workers = None,
    scheduler: worker_options.Scheduler = None,
    scenario: Annotated[
        str, typer.Option(help="With workers: a shipped scenario's name, or a scenario file.")
    ] = "book",
    rig: options.Rig = "",
    backend: options.Backend = "mujoco",
    memory: options.Memory = None,
    seed: options.Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Play with a skill until nothing is left to learn. Ctrl-C stops the arms.

    It asks the running nodes, or with --workers or --scheduler, simulated robots of its own.
    """
    with ExitStack() as stack:
        if workers is None and scheduler is None:
            _refuse_given(context)
            robot = stack.enter_context(attended(namespace, network)).play
        else:
            from devrobo.cell import Cell
            from devrobo.life.keys import SURPRISE
            from devrobo.life.living import EVERYTHING
            from devrobo.stacking.settings import OBJECTS
            from devrobo_cli.demo.crew import open_crew

            cell = Cell(backend, rig, scenario, memory, seed)
            if skill not in (OBJECTS, EVERYTHING, SURPRISE):
                cell.scenario.skill(skill)  # An unknown one is refused before a memory is made.
            robot = stack.enter_context(open_crew(cell, workers, scheduler)).play
            print(f"The memory is in {cell.folder}", file=sys.stderr)
        ending = robot(
            skill,
            max_actions or 0,
            stack.enter_context(progress("Playing", max_actions)),
            max_seconds=max_seconds or 0,
            max_failures=max_failures or 0,
            rollouts=rollouts or 0,
            unattended=unattended,
            method=method,
        )
    print_ending(as_json, ending)


def _refuse_given(context: typer.Context) -> None:
    """Running nodes have a cell of their own, perhaps a real one, and would ignore these."""
    for name in FOR_WORKERS:
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
            raise BadInputError(
                f"--{name} goes with --workers or --scheduler. Without them, the running nodes "
                "play, as `devrobo up` set them up."
            )
