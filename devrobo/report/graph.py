"""The environment model as a graph: states on a ring, and behaviours as arrows between them."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from devrobo.arrays import Array
from devrobo.play import Knowledge, frozen_policy
from devrobo.report.drawing import ACCENT, INK, MUTED, SUCCESS, WIDTH_INCHES, inline_svg, shorten

MOST_STATES = 16
MOST_ARROWS = 16  # With more, only those that the robot uses are drawn.
LIKELY = 0.5
BEND = 0.13  # Keeps the arrows there and back apart.


@dataclass(frozen=True)
class Arrow:
    """A behaviour's likely effect, and whether a performance uses it."""

    start: str
    end: str
    behaviour: str
    probability: float
    used: bool


@dataclass(frozen=True)
class Graph:
    """As much of the model as can be read at a glance.

    Attributes:
        success: For each state drawn, the chance that the basic behaviour alone succeeds.
        left_out: How many likely effects are not drawn.
    """

    success: dict[str, float]
    arrows: list[Arrow]
    left_out: int


def model_graph(knowledge: Knowledge) -> Graph:
    """The states nearest to success, with at most one arrow from each to each other."""
    states, policy = knowledge.states, frozen_policy(knowledge)
    success = dict(zip(states, knowledge.success.tolist(), strict=True))
    nearest = sorted(states, key=lambda s: (len(policy[s].behaviours), -success[s]))[:MOST_STATES]

    elsewhere = knowledge.transitions * (1 - np.eye(len(states)))[:, None, :]
    effects = []
    for (row, column), end in np.ndenumerate(elsewhere.argmax(axis=2)):
        start, behaviour = states[row], knowledge.behaviours[column]
        probability = float(elsewhere[row, column, end])
        used = policy[start].behaviours[:1] == (behaviour,)
        if used or probability >= LIKELY:
            effects.append(Arrow(start, states[end], behaviour, probability, used))

    effects.sort(key=lambda arrow: (arrow.used, arrow.probability))
    best = {(a.start, a.end): a for a in effects if a.start in nearest and a.end in nearest}
    arrows = [arrow for arrow in best.values() if arrow.used or len(best) <= MOST_ARROWS]
    shown = {state: chance for state, chance in success.items() if state in nearest}
    return Graph(shown, arrows, len(effects) - len(arrows))


@inline_svg
def draw_graph(graph: Graph) -> Figure:
    """States filled by the skill's success in them, and the arrows that it uses in bold."""
    count = len(graph.success)
    figure = Figure((WIDTH_INCHES, 4.6 if count <= 6 else 6.4))
    axes = figure.add_axes((0, 0, 1, 1))
    # Inches as units keep angles true, and the ring is wider than high to leave room for labels.
    half = figure.get_size_inches() / 2
    axes.set(xlim=(-half[0], half[0]), ylim=(-half[1], half[1]))
    axes.set_axis_off()
    angles = np.pi / 2 * (count == 3) + 2 * np.pi * np.arange(count) / count
    outward = np.column_stack([np.cos(angles), np.sin(angles)])
    places = dict(zip(graph.success, outward * (half - [1.95, 0.62]), strict=True))
    diameter = 44 if count <= 8 else 34

    for arrow in graph.arrows:
        _draw_arrow(axes, arrow, places[arrow.start], places[arrow.end], diameter / 2 + 3)
    fill = LinearSegmentedColormap.from_list("success", ["#f1f3f5", SUCCESS])
    for (state, chance), (x, y) in zip(graph.success.items(), outward, strict=True):
        place = tuple(places[state])
        axes.plot(*place, "o", markersize=diameter, color=fill(chance), markeredgecolor=MUTED)
        colour = "white" if chance > 0.6 else INK
        axes.annotate(f"{chance:.0%}", place, ha="center", va="center_baseline", color=colour)
        axes.annotate(
            shorten(state),
            place,
            (x * (diameter / 2 + 6), y * (diameter / 2 + 11)),
            textcoords="offset points",
            ha="left" if x > 0.1 else "right" if x < -0.1 else "center",
            va="center",
            fontweight="bold",
        )
    return figure


def _draw_arrow(axes: Axes, arrow: Arrow, start: Array, end: Array, gap: float) -> None:
    axes.add_patch(
        FancyArrowPatch(
            tuple(start),
            tuple(end),
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={BEND}",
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
    along = 0.5 if np.linalg.norm(start + end) > 1 else 0.3
    place = start + along * (end - start) + 2 * along * (1 - along) * BEND * np.array([y, -x])
    axes.annotate(
        f"{shorten(arrow.behaviour)} · {arrow.probability:.0%}",
        tuple(place),
        ha="center",
        va="center",
        rotation=(np.degrees(np.arctan2(y, x)) + 90) % 180 - 90,
        fontsize=8.5,
        fontweight="bold" if arrow.used else "normal",
        color=ACCENT if arrow.used else MUTED,
        bbox={"facecolor": "white", "linewidth": 0, "pad": 1.5},
    )
