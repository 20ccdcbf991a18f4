"""Draws the environment model's graph. Places are in inches, which keeps angles true."""

from itertools import count

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from devrobo.arrays import Array
from devrobo.report.drawing import ACCENT, INK, MUTED, SUCCESS, WIDTH_INCHES, inline_svg, shorten
from devrobo.report.graph import Arrow, Graph

RING_RADII = (2.7, 1.75)  # Wider than high, to leave room for the arrows' labels.
ROW, COLUMN = 0.76, 1.95
MARGIN = 0.62
BEND = 0.13  # Keeps the arrows there and back apart.
FILL = LinearSegmentedColormap.from_list("success", ["#f1f3f5", SUCCESS])


@inline_svg
def draw_graph(graph: Graph) -> Figure:
    """States filled by the skill's success in them, and the arrows that it uses in bold."""
    places = _ring(graph) if graph.is_ring else _trees(graph)
    corners = np.array(list(places.values()) or [np.zeros(2)])
    (left, bottom), (right, top) = corners.min(axis=0) - MARGIN, corners.max(axis=0) + MARGIN
    figure, spare = Figure((WIDTH_INCHES, top - bottom)), (WIDTH_INCHES - right + left) / 2
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left - spare, right + spare), ylim=(bottom, top))
    axes.set_axis_off()

    radius, bend = (22, BEND) if graph.is_ring else (16, 0)
    for arrow in graph.arrows:
        _draw_arrow(axes, arrow, places[arrow.start], places[arrow.end], radius + 3, bend)
    for state, chance in graph.success.items():
        place = tuple(places[state])
        axes.plot(*place, "o", markersize=2 * radius, color=FILL(chance), markeredgecolor=MUTED)
        colour = "white" if chance > 0.6 else INK
        axes.annotate(f"{chance:.0%}", place, ha="center", va="center_baseline", color=colour)
        x, y = places[state] / RING_RADII if graph.is_ring else (0, -1)
        axes.annotate(
            shorten(state),
            place,
            (x * (radius + 6), y * (radius + 9)),
            textcoords="offset points",
            ha="left" if x > 0.1 else "right" if x < -0.1 else "center",
            va="center",
            fontsize=10 if graph.is_ring else 8.5,
            fontweight="bold",
        )
    return figure


def _ring(graph: Graph) -> dict[str, Array]:
    angles = np.linspace(0, 2 * np.pi, len(graph.success), endpoint=False)
    places = np.column_stack([np.cos(angles), np.sin(angles)]) * RING_RADII
    return dict(zip(graph.success, places, strict=True))


def _trees(graph: Graph) -> dict[str, Array]:
    """The states that need no preparation on the right, and a row for each leaf."""
    places: dict[str, Array] = {}
    rows = count()

    def place(state: str, depth: int) -> float:
        before = [place(arrow.start, depth + 1) for arrow in graph.arrows if arrow.end == state]
        row = sum(before) / len(before) if before else next(rows)
        places[state] = np.array([-depth * COLUMN, -row * ROW])
        return row

    prepared = {arrow.start for arrow in graph.arrows}
    for state in graph.success:
        if state not in prepared:
            place(state, 0)
    return places


def _draw_arrow(
    axes: Axes, arrow: Arrow, start: Array, end: Array, gap: float, bend: float
) -> None:
    axes.add_patch(
        FancyArrowPatch(
            tuple(start),
            tuple(end),
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={bend}",
            mutation_scale=18 if arrow.used else 13,
            shrinkA=gap,
            shrinkB=gap,
            color=ACCENT if arrow.used else "#aab3bd",
            linewidth=2.2 if arrow.used else 1,
            zorder=2 if arrow.used else 1,
        )
    )
    # Long arrows cross in the middle of the ring, so their labels sit nearer the start.
    x, y = end - start
    along = 0.3 if bend and np.linalg.norm(start + end) < 1 else 0.5
    place = start + along * (end - start) + 2 * along * (1 - along) * bend * np.array([y, -x])
    axes.annotate(
        f"{shorten(arrow.behaviour, 18 if bend else 12)} · {arrow.probability:.0%}",
        tuple(place),
        ha="center",
        va="center",
        rotation=(np.degrees(np.arctan2(y, x)) + 90) % 180 - 90,
        fontsize=8.5 if bend else 7.5,
        fontweight="bold" if arrow.used and bend else "normal",
        color=ACCENT if arrow.used else MUTED,
        bbox={"facecolor": "white", "linewidth": 0, "pad": 1.5},
    )
