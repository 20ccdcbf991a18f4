"""What the haptics commands share."""

from pathlib import Path
from typing import Annotated

import typer

from devrobo.errors import BadInputError


def check_output(path: Path | None, *suffixes: str) -> Path | None:
    """Refuse before any work is done, and so that a slip cannot overwrite a recording."""
    if path and path.suffix.lower() not in suffixes:
        raise BadInputError(f"The name {path} must end in {' or '.join(suffixes)}.")
    if path and not path.parent.is_dir():
        raise BadInputError(f"There is no folder {path.parent} to write {path.name} in.")
    return path


def _check_plot(path: Path | None) -> Path | None:
    return check_output(path, ".png", ".svg", ".pdf")


Recordings = Annotated[
    list[Path],
    typer.Argument(
        metavar="RECORDING...",
        help="CSV tables (trial,label,t,<channel>...), ROS 2 bags with a label topic, or folders "
        "with a folder for each class and a bag for each trial.",
    ),
]
Topics = Annotated[
    list[str] | None,
    typer.Option("--topic", help="A bag's wrench topic. Repeat it for each sensor, in order."),
]
LabelTopic = Annotated[
    str | None,
    typer.Option(help="A std_msgs/String topic that marks trials. By default, one named *label."),
]
Plot = Annotated[
    Path | None,
    typer.Option(
        callback=_check_plot, help="Draw the traces and the confusion matrix: .png, .svg or .pdf."
    ),
]
