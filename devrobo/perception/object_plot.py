"""A picture of seen objects, from straight above the table."""

from collections.abc import Sequence
from math import degrees
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from devrobo.errors import BadInputError
from devrobo.perception.table import Cloud
from devrobo.robot.sight import SeenObject

MOST_DOTS = 60_000
BORDER = 0.15


def plot_objects(path: Path, objects: Sequence[SeenObject], points: Cloud | None = None) -> None:
    """Draw each object's outline and name, over any points, coloured by their height."""
    figure = Figure(figsize=(7, 6), layout="constrained")
    axes = figure.add_subplot(aspect="equal", xlabel="x (m)", ylabel="y (m)")
    if points is not None:
        points = points[:, :: points.shape[1] // MOST_DOTS + 1]
        x, y, z = points[:, points[2].argsort()]
        tallest = max((each.size[2] for each in objects), default=BORDER)
        dots = axes.scatter(
            x, y, 2, z, cmap="YlGnBu", vmin=-tallest / 8, vmax=tallest, linewidths=0
        )
        figure.colorbar(dots, label="Height above the table (m)", shrink=0.7)
    for each in objects:
        (x, y, _), (length, width, _) = each.position, each.size
        corner, turn = (x - length / 2, y - width / 2), degrees(each.yaw)
        outline = Rectangle(corner, length, width, angle=turn, rotation_point="center")
        axes.add_patch(outline).set(fill=False, color="crimson")
        top = outline.get_corners()[:, 1].max()
        axes.text(x, top, each.name, color="crimson", ha="center", va="bottom")
        axes.update_datalim([(x - BORDER, y - BORDER), (x + BORDER, y + BORDER)])
    axes.autoscale_view()
    try:
        figure.savefig(path, dpi=120)
    except (OSError, ValueError) as error:
        raise BadInputError(f"The plot cannot be written to {path}: {error}") from None
