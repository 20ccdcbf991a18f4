"""The learning curve: the robot's own estimate along the log, beside the referee's scores."""

from bisect import bisect
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Kind, Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.report.drawing import ACCENT, MUTED, PALETTE, WIDTH_INCHES, inline_svg
from devrobo.report.scores import Score
from devrobo.report.summary import expected_success

MOST_POINTS = 300
LONGEST_LINEAR_AXIS = 2000  # Beyond it, the learning itself would be a sliver at the left.


@dataclass(frozen=True)
class Curve:
    """Each skill's expected success after so many robot actions of learning.

    Attributes:
        sampling: How many haptic samples were taken before play began.
    """

    sampling: int
    robot_actions: list[int]
    expected: dict[str, list[float]]


def replay_curve(memory: MemoryReader, model: RememberedModel, skills: list[str]) -> Curve:
    """Lead a fresh model through the log, and ask it along the way what it expects."""
    others = [*memory.actions(purpose=Purpose.SAMPLE), *memory.actions(purpose=Purpose.PREPARE)]
    samples = sorted(a.id for a in others if a.kind is not Kind.SKILL and not a.imported)
    total = max(memory.count(Purpose.PLAY), 1)
    # Planning costs far more than replaying, so the model is asked ever more rarely.
    asked = {*np.geomspace(1, total, MOST_POINTS).round().astype(int).tolist(), total - 1}
    asked |= set(range(MOST_POINTS // 2))
    spent: list[int] = []
    expected: dict[str, list[float]] = {skill: [] for skill in skills}
    played, catalogue = 0, memory.catalogue()
    for action in model.follow():
        played += action.kind is not Kind.SKILL
        if played in asked:
            spent.append(played + bisect(samples, action.id))
            for skill, values in expected.items():
                values.append(expected_success(model.so_far(skill), catalogue))
    return Curve(spent[0] - 1 if spent else len(samples), spent, expected)


@inline_svg
def draw_curve(curve: Curve, scores: list[Score]) -> Figure:
    """A line for each skill, coloured in the palette's order, and a mark for each score."""
    figure = Figure((WIDTH_INCHES, 3.5), layout="constrained")
    axes = figure.subplots()
    end = max([1, *curve.robot_actions, *(score.robot_actions for score in scores)])
    if end > LONGEST_LINEAR_AXIS:
        axes.set_xscale("symlog", linthresh=100, linscale=1.5)
        axes.set(xlim=(-3, 1.2 * end), xlabel="Robot actions of learning (logarithmic above 100)")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.set(xlim=(-0.02 * end, 1.02 * end), xlabel="Robot actions of learning")
    axes.set(ylim=(0, 1.12), ylabel="Success", yticks=np.linspace(0, 1, 5))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")

    axes.axvspan(0, curve.sampling, color=MUTED, alpha=0.08, linewidth=0)
    if curve.sampling > 0.15 * min(end, 200):
        axes.text(curve.sampling / 2, 1.05, "haptic samples", color=MUTED, ha="center")
    for values, colour in zip(curve.expected.values(), cycle(PALETTE)):
        axes.plot(curve.robot_actions, values, color=colour, linewidth=2.2, drawstyle="steps-post")
    for score in scores:
        _mark(axes, score)
    return figure


def _mark(axes: Axes, score: Score) -> None:
    point, (low, high) = (score.robot_actions, score.rate), score.interval
    axes.vlines(score.robot_actions, low, high, color=ACCENT, linewidth=1.2, alpha=0.6)
    axes.plot(*point, "D", color=ACCENT, markersize=8, markeredgecolor="white")
    axes.annotate(
        f"referee: {score.passed} of {score.trials}",
        point,
        (-6, 8) if score.robot_actions else (9, 5),
        textcoords="offset points",
        ha="right" if score.robot_actions else "left",
        color=ACCENT,
        fontweight="bold",
    )
