"""The learning curve: the robot's own estimate along the log, beside the referee's scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Purpose
from devrobo.memory.replay import CHECKPOINT_GAP, RememberedModel
from devrobo.play import Began
from devrobo.report.drawing import ACCENT, MUTED, PALETTE, WIDTH_INCHES, inline_svg
from devrobo.report.scores import Score
from devrobo.report.summary import expected_success

EVERY_ONE = 150  # Of the first actions of play.
REPLAYED = 2 * CHECKPOINT_GAP  # Later points come from checkpoints.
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
    catalogue, counted, total = memory.catalogue(), 0, 0
    spent: list[int] = []
    expected: dict[str, list[float]] = {skill: [] for skill in skills}
    for _ in _stages(model, sum(last.id for last in memory.latest(1))):
        if model.checkpoint > counted:
            total += memory.spent_between(counted, model.checkpoint)
            counted = model.checkpoint
            spent.append(total)
            for skill, values in expected.items():
                values.append(expected_success(model.so_far(skill), catalogue))
    return Curve(spent[0] - 1 if spent else memory.count(Purpose.SAMPLE), spent, expected)


def _stages(model: RememberedModel, last: int) -> Iterator[None]:
    """Planning costs far more than replaying, so the model is shown ever more rarely."""
    shown = {*range(EVERY_ONE), *np.geomspace(1, REPLAYED, EVERY_ONE).astype(int).tolist()}
    for count, _ in enumerate(islice(model.follow(), REPLAYED), 1):
        if count in shown:
            yield
    mark = model.checkpoint
    while mark < last:
        mark += max(2 * CHECKPOINT_GAP, mark // 6)
        if not model.leap(mark):
            next((action for action in model.follow() if action.id >= mark), None)
        yield
    model.observe(Began())
    yield


@inline_svg
def draw_curve(curves: list[Curve], scores: list[Score]) -> Figure:
    """A line for each skill, coloured in the palette's order, and a mark for each score."""
    figure = Figure((WIDTH_INCHES, 3.5), layout="constrained")
    axes = figure.subplots()
    lines = [(c.robot_actions, values) for c in curves for values in c.expected.values()]
    end = max(
        [1, *(max(spent, default=0) for spent, _ in lines), *(s.robot_actions for s in scores)]
    )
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

    sampling = min(curve.sampling for curve in curves)
    axes.axvspan(0, sampling, color=MUTED, alpha=0.08, linewidth=0)
    if sampling > 0.15 * min(end, 200):
        axes.text(sampling / 2, 1.05, "haptic samples", color=MUTED, ha="center")
    for line, colour in zip(lines, cycle(PALETTE)):
        axes.plot(*line, color=colour, linewidth=2.2, drawstyle="steps-post")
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
