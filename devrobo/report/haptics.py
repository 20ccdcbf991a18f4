"""A figure of recorded trials: their most telling channels, and the confusion matrix."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from devrobo.errors import BadInputError
from devrobo.perception.haptic_features import spaced
from devrobo.perception.haptic_recording import Trial
from devrobo.perception.haptic_traces import check_traces
from devrobo.report.drawing import INK, MUTED, PALETTE, shorten, styled
from devrobo.report.touch import telling_channels
from devrobo.robot.trace import Trace

_MOST_TRACES = 8  # For each class.
_MOST_POINTS = 400
_MOST_NAMED = 16  # Beyond this many classes, the matrix has no room for names and counts.
_UNLABELLED, _UNKNOWN = "(no label)", "(unknown)"


def plot_trials(
    path: Path,
    title: str,
    channels: Sequence[str],
    trials: Sequence[Trial],
    predictions: Sequence[str | None],
) -> None:
    """Write the figure in the format of `path`. A prediction of None is unknown."""
    said = [prediction or _UNKNOWN for prediction in predictions]
    groups: dict[str, list[Trace]] = defaultdict(list)
    for trial, state in zip(trials, said, strict=True):
        groups[trial.label or f"read as {state}"].append(trial.trace)
    with styled():
        figure = Figure((11.5, 5.6), layout="constrained")
        figure.suptitle(title, x=0.01, ha="left")
        left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(4, 3))[0]
        shown = {name: groups[name][:_MOST_TRACES] for name in sorted(groups)[: len(PALETTE)]}
        telling = telling_channels({name: _even(traces) for name, traces in shown.items()})
        panels = left.subplots(len(telling), 1, sharex=True, squeeze=False)[:, 0]
        for axes, channel in zip(panels, telling, strict=True):
            _draw_traces(axes, shown, channel)
            axes.set_title(shorten(channels[channel], 60), loc="left", fontsize=10, color=MUTED)
        panels[-1].set_xlabel("Time since the trial began")
        keys = [Line2D([], [], color=colour) for colour in PALETTE[: len(shown)]]
        names = [shorten(name, 26) for name in shown]
        left.legend(keys, names, loc="outside lower center", ncols=3, frameon=False)
        _draw_confusion(right.subplots(), [trial.label or _UNLABELLED for trial in trials], said)
        try:
            figure.savefig(path, dpi=130)
        except OSError as error:
            raise BadInputError(f"{path} cannot be written: {error.strerror}.") from error


def _even(traces: list[Trace]) -> list[Trace]:
    times = np.linspace(0, 1, _MOST_POINTS)
    return [Trace(times, each[spaced(len(each), _MOST_POINTS)]) for each in check_traces(traces)]


def _draw_traces(axes: Axes, groups: dict[str, list[Trace]], channel: int) -> None:
    for traces, colour in zip(groups.values(), PALETTE, strict=False):
        for trace in traces:
            times, readings = trace.times - trace.times[0], trace.wrenches[:, channel]
            axes.plot(times, readings, color=colour, linewidth=1, alpha=0.7)
    axes.set_xmargin(0)
    axes.grid(axis="y")


def _draw_confusion(axes: Axes, labels: list[str], said: list[str]) -> None:
    classes = sorted({*labels, *said} - {_UNLABELLED, _UNKNOWN})
    rows = [name for name in (*classes, _UNLABELLED) if name in labels]
    columns = classes + [_UNKNOWN] * (_UNKNOWN in said)
    pairs = Counter(zip(labels, said, strict=True))
    counts = np.array([[pairs[row, column] for column in columns] for row in rows])
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set(xlabel="Read as", ylabel="Label")
    axes.spines[:].set_visible(False)
    if len(columns) <= _MOST_NAMED:
        names = [shorten(name) for name in columns]
        axes.set_xticks(range(len(columns)), names, rotation=35, ha="right")
        axes.set_yticks(range(len(rows)), [shorten(name) for name in rows])
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.6 else INK
            axes.text(column, row, counts[row, column], ha="center", va="center", color=colour)
