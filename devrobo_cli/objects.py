"""`devrobo objects`: what the camera sees on the table."""

from dataclasses import replace
from math import degrees
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result

if TYPE_CHECKING:
    from devrobo.arrays import Array
    from devrobo.perception.table import Cloud
    from devrobo.robot.sight import SeenObject


def objects(
    file: Annotated[
        Path | None,
        typer.Argument(help="A .pcd file, in place of the running robot's view."),
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw them into this picture file.")] = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """List the objects on the table, with their poses, sizes and shapes."""
    table, seen, points = _from_file(file) if file else _from_robot(namespace, network)
    if plot:
        from devrobo.perception.object_plot import plot_objects

        plot_objects(plot, seen, points)
    entries = [
        vars(each) | {"position": each.position.tolist(), "size": each.size.tolist()}
        for each in seen
    ]
    hint = " Only the side that faces the file's VIEWPOINT is searched: is that the camera's place?"
    text = "\n".join(map(_line, seen)) or f"Nothing is on the table.{hint * bool(file)}"
    print_result(as_json, {"table": table.tolist(), "objects": entries}, text)


def _from_robot(namespace: str, network: bool) -> "tuple[Array, list[SeenObject], None]":
    from devrobo_msgs.srv import FindObjects
    from devrobo_nodes import names
    from devrobo_nodes.client import Client
    from devrobo_nodes.eyes import seen_objects

    with Client(namespace, network=network) as client:
        scene = client.call(FindObjects, names.FIND_OBJECTS).scene
    return scene.table, seen_objects(scene), None


def _from_file(file: Path) -> "tuple[Array, list[SeenObject], Cloud]":
    """A file has no world frame, so its objects are given in the table's."""
    import numpy as np

    from devrobo.errors import BadInputError, DevroboError
    from devrobo.perception.pcd import read_pcd
    from devrobo.perception.tabletop import segment
    from devrobo.perception.tracking import Tracker

    try:
        view = segment(*read_pcd(file))
    except BadInputError:
        raise
    except DevroboError:
        raise BadInputError(
            f"{file} shows no table. Give a cloud in metres, with one within 4 m of its VIEWPOINT."
        ) from None
    table = view.table
    seen = [
        replace(each, position=table.axes @ (each.position - table.origin))
        for each in Tracker().name(view)
    ]
    return table.plane, seen, np.hstack([view.surface.points, *view.points])


def _line(seen: "SeenObject") -> str:
    x, y, z = seen.position
    size = " × ".join(f"{1000 * side:.0f}" for side in seen.size)
    shape = ", ".join(f"{name} {value:z.1f}" for name, value in seen.features.items())
    place = f"({x:z.3f}, {y:z.3f}, {z:z.3f}) m, yaw {degrees(seen.yaw):z.0f}°"
    return f"{seen.name}: {size} mm at {place}; {shape}"
