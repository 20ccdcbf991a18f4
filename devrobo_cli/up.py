"""`devrobo up`: run the node graph."""

import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result

Drivers = Annotated[
    bool, typer.Option(help="--no-drivers attaches to a real cell whose drivers are running.")
]


def up(
    scenario: options.Scenario,
    backend: Annotated[
        str, typer.Option(help="mujoco, gazebo, or real with --no-drivers.")
    ] = "mujoco",
    rig: options.Rig = "",
    memory: options.Memory = None,
    seed: options.Seed = 0,
    view: options.View = False,
    speed: options.Speed = 0,
    world: options.World = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    drivers: Drivers = True,
    as_json: JsonFlag = False,
) -> None:
    """Run the nodes until Ctrl-C, and restart any that dies."""
    from devrobo.cell import Cell
    from devrobo.stacking.settings import OBJECTS
    from devrobo_nodes.client import Client
    from devrobo_nodes.graph import describe
    from devrobo_nodes.supervisor import Supervisor

    cell = Cell(backend, rig, scenario, memory, seed, speed, view, world)
    with (
        suppress(KeyboardInterrupt),
        TemporaryDirectory(prefix="devrobo-up-") as files,
        Supervisor(graph := describe(cell, namespace, network, (), Path(files), drivers)) as nodes,
    ):
        with Client(graph.namespace, network=network, check=nodes.check) as client:
            skills = client.status().skills
        playable = [*skills, OBJECTS] if cell.scenario.interactions else skills
        hint = f"play {playable[0]}" if playable else "status"
        print_result(
            as_json,
            {"namespace": graph.namespace, "memory": str(graph.memory), "skills": skills},
            f"Ready in {graph.namespace}, with the memory in {graph.memory}.\n"
            f"In another terminal, try `devrobo {hint}`. Ctrl-C ends the nodes.",
        )
        while True:
            nodes.check()
            time.sleep(0.05)
