"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_NAMESPACE = "/devrobo"

Skill = Annotated[str, typer.Argument(help="The skill's name, such as grasp_book.")]
Scenario = Annotated[str, typer.Argument(help="A shipped scenario's name, or a scenario file.")]
Backend = Annotated[str, typer.Option(help="The simulator: mujoco or gazebo.")]
Rig = Annotated[
    str, typer.Option(help="A shipped rig's name, or a rig file. By default the scenario's.")
]
Seed = Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Seeds all that is random.")]
View = Annotated[bool, typer.Option("--view", help="Show the simulation live, in real time.")]
Namespace = Annotated[
    str, typer.Option(envvar="DEVROBO_NAMESPACE", help="The ROS namespace of the nodes.")
]
Network = Annotated[
    bool, typer.Option("--network", help="Let ROS discovery reach beyond this machine.")
]
Memory = Annotated[
    Path | None, typer.Option(help="Keeps what is learned. By default, a folder of your own.")
]
Speed = Annotated[
    float, typer.Option(min=0, max=1e6, help="The most times real time; 0 for no limit.")
]
World = Annotated[Path | None, typer.Option(resolve_path=True, help="An SDF world for Gazebo.")]
StoredMemory = Annotated[
    Path | None,
    typer.Option("--memory", help="Read this memory folder, and not the running executor's."),
]
