"""What each sensing action felt in each state, in the channels that tell the most."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from devrobo.errors import BadInputError
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Purpose
from devrobo.perception.estimator import StateEstimator
from devrobo.report.drawing import MUTED, PALETTE, WIDTH_INCHES, inline_svg, shorten
from devrobo.robot.trace import WRENCH_CHANNELS, Trace
from devrobo.states.found import Found
from devrobo.states.readings import Rereader

CHANNELS_SHOWN = 3
MOST_TRACES = 6  # For each state.
POINTS = 70


@dataclass(frozen=True)
class Touch:
    """One sensing action's haptic samples.

    Attributes:
        accuracy: Cross-validated, or None while the samples are too few.
        traces: Some of the samples, thinned, for as many states as there are colours.
    """

    name: str
    chosen: bool
    accuracy: float | None
    samples: int
    traces: dict[str, list[Trace]]


def state_colours(states: list[str]) -> dict[str, str]:
    """The states whose traces are drawn, and the colour of each."""
    return dict(zip(states, PALETTE, strict=False))


def read_touches(memory: MemoryReader) -> list[Touch]:
    """Every sensing action, the chosen and the accurate first."""
    if found := (read := Rereader(memory)).found():
        return [_found_touch(found, read.samples())]
    catalogue, chosen = memory.catalogue(), memory.sensing()
    try:
        accuracy = StateEstimator(memory).survey().accuracy
    except BadInputError:  # Samples that cannot be scored, such as copies, are worth a look.
        accuracy = {}
    samples: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for action in memory.stream(purpose=Purpose.SAMPLE):
        if action.counts_in(catalogue):
            samples[action.name, action.prepared].append(action.id)

    def touch(name: str) -> Touch:
        traces = {
            state: [_thinned(memory.trace(number, "haptic")) for number in numbers[:MOST_TRACES]]
            for state in state_colours(catalogue.states)
            if (numbers := samples[name, state])
        }
        count = sum(len(samples[name, state]) for state in catalogue.states)
        return Touch(name, name in chosen, accuracy.get(name), count, traces)

    return sorted(map(touch, catalogue.sensing), key=lambda t: (-t.chosen, -(t.accuracy or 0)))


def _found_touch(found: Found, samples: dict[str, list[Trace]]) -> Touch:
    drawn = [state for state in state_colours(list(found.samples)) if state in samples]
    traces = {state: list(map(_thinned, samples[state][:MOST_TRACES])) for state in drawn}
    return Touch(found.action, True, found.accuracy, sum(map(len, samples.values())), traces)


def telling_channels(traces: dict[str, list[Trace]]) -> list[int]:
    """The channels in which the state explains the most of how the samples differ."""
    groups = [np.array([trace.wrenches for trace in group]) for group in traces.values()]
    between = np.var([group.mean(axis=0) for group in groups], axis=0).mean(axis=0)
    within = np.mean([group.var(axis=0) for group in groups], axis=(0, 1))
    # With one sample a state all channels explain everything, so the strongest goes first.
    order = np.lexsort([-between, -(between / (between + within + 1e-12)).round(3)])
    return [int(channel) for channel in order[:CHANNELS_SHOWN]]


@inline_svg
def draw_touch(touch: Touch, states: list[str], arms: list[str]) -> Figure:
    """A panel for each telling channel, with a line for each sample."""
    figure = Figure((WIDTH_INCHES, 2.15), layout="constrained")
    channels, colours = telling_channels(touch.traces), state_colours(states)
    for axes, channel in zip(figure.subplots(1, CHANNELS_SHOWN), channels, strict=False):
        for state, traces in touch.traces.items():
            for trace in traces:
                felt = trace.wrenches[:, channel]
                axes.plot(trace.times, felt, color=colours[state], linewidth=1.1, alpha=0.8)
        axes.set_title(_channel_name(channel, arms), loc="left", fontsize=10, color=MUTED)
        axes.set(xlabel="Seconds", xmargin=0)
        axes.yaxis.set_major_locator(MaxNLocator(4))
        axes.grid(axis="y")
    return figure


def _channel_name(channel: int, arms: list[str]) -> str:
    arm, component = divmod(channel, len(WRENCH_CHANNELS))
    if arm >= len(arms):
        return f"channel {channel}"
    kind, axis = tuple(WRENCH_CHANNELS[component])
    quantity = f"force along {axis} (N)" if kind == "f" else f"torque about {axis} (N m)"
    return f"{shorten(arms[arm])} wrist, {quantity}"


def _thinned(trace: Trace) -> Trace:
    """Means over `POINTS` equal spans, so that traces of any length can be compared."""
    table = np.column_stack([trace.times - trace.times[0], trace.wrenches])
    table = np.repeat(table, -(-POINTS // len(table)), axis=0)
    means = np.array([span.mean(axis=0) for span in np.array_split(table, POINTS)])
    return Trace(means[:, 0], means[:, 1:])
