"""`devrobo graph`: the node graph as JSON, for launch files."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.up import Drivers


def graph(
    scenario: options.Scenario,
    files: Annotated[
        Path,
        typer.Option(exists=True, file_okay=False, resolve_path=True, help="Gets config files."),
    ],
    package: Annotated[
        list[str] | None, typer.Option(help="A ROS package that the graph may use. Repeat it.")
    ] = None,
    backend: Annotated[str, typer.Option(help="mujoco, gazebo, mock or real.")] = "mujoco",
    rig: options.Rig = "",
    memory: options.Memory = None,
    seed: options.Seed = 0,
    view: options.View = False,
    speed: options.Speed = 0,
    world: options.World = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    drivers: Drivers = True,
) -> None:
    """Print the processes that a launch file should start, as JSON."""
    from devrobo.cell import Cell
    from devrobo_nodes.graph import describe

    cell = Cell(backend, rig, scenario, memory, seed, speed, view, world)
    described = describe(cell, namespace, network, package or (), files, drivers)
    print(json.dumps(asdict(described), default=str))
