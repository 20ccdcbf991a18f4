"""`devrobo teach`: record a motion by guiding the arms, or take it from a bag."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from devrobo.errors import BadInputError, ErrorCode
from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_done, print_ending
from devrobo_cli.terminal import attended

REPLAY_SPEED = 0.25


def teach(
    name: Annotated[str, typer.Argument(help="A behaviour or skill declared as a `motion`.")],
    seconds: Annotated[float, typer.Option(min=0, help="End after this long, not on Enter.")] = 0,
    replay: Annotated[
        bool | None, typer.Option(help="Replay it slowly afterwards. By default, ask.")
    ] = None,
    bag: Annotated[Path | None, typer.Option(help="Read the motion from this ROS bag.")] = None,
    topic: Annotated[str | None, typer.Option(help="With --bag: its joint states.")] = None,
    scenario: Annotated[str | None, typer.Option(help="With --bag: the scenario file.")] = None,
    rig: Annotated[str, typer.Option(help="With --bag: the rig that was recorded.")] = "",
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Teach a motion. While you guide, type an arm and a posture, as in `right open`."""
    if bool(bag) != bool(scenario) or (topic and not bag):
        raise BadInputError("--bag and --scenario go together, and --topic goes with them.")
    if bag and scenario:
        message = _from_bag(name, bag, topic, scenario, rig)
    else:
        with attended(namespace, network) as client:
            ending = client.teach(name, seconds)
        ending.raise_if_failed()
        message = ending.message
    if replay is None and not bag and sys.stdin.isatty() and not as_json:
        print(message, file=sys.stderr)
        replay = typer.confirm("Put the scene back and step clear. Replay it slowly?", err=True)
        message = f"Taught {name}."
    if not replay:
        print_done(
            as_json, f"{message} `devrobo do {name} --speed {REPLAY_SPEED}` replays it slowly."
        )
        return
    print(message, file=sys.stderr)
    with attended(namespace, network) as client:
        ending = client.do(name, speed=REPLAY_SPEED)
    if ending.code is ErrorCode.UNTRAINED:
        print_done(as_json, f"{name} was replayed, and its success predicate did not hold.")
    else:
        print_ending(as_json, ending)


def _from_bag(name: str, bag: Path, topic: str | None, scenario: str, rig: str) -> str:
    from devrobo.cell import Cell
    from devrobo.skills.teaching.from_bag import motion_from_bag

    cell = Cell(rig_name=rig, scenario_name=scenario)
    path = cell.scenario.motion_file(name)
    return f"Taught {name}. {motion_from_bag(cell.rig, bag, topic).save(path)}"
