"""The picture of a life: what the robot spent its actions on, and what it knew meanwhile."""

from dataclasses import dataclass
from itertools import groupby

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from devrobo.life.development import Milestone
from devrobo.report.drawing import PALETTE, WIDTH_INCHES, inline_svg, shorten

STAGE_COLOURS = dict(zip(("sensing", "play", "symbols", "planning"), PALETTE, strict=False))
KNOWN = {
    "states": "perceptual states",
    "operators": "operators from skills",
    "categories": "object categories",
    "rules": "stacking rules",
}


@dataclass(frozen=True)
class Period:
    """A stretch of one stage on one topic, with the milestone that ended it."""

    start: int
    last: Milestone


def periods(milestones: list[Milestone]) -> list[Period]:
    """In order."""
    ends = [list(each)[-1] for _, each in groupby(milestones, key=lambda m: (m.stage, m.topic))]
    starts = [0, *(end.robot_actions for end in ends)]
    return [Period(start, end) for start, end in zip(starts, ends, strict=False)]


@inline_svg
def draw_development(milestones: list[Milestone]) -> Figure:
    """A band for each topic, coloured by stage, above a line for each kind of knowledge."""
    topics = list(dict.fromkeys(milestone.topic for milestone in milestones))
    heights = 0.32 * len(topics), 2.6
    figure = Figure(figsize=(WIDTH_INCHES, sum(heights) + 0.7), layout="constrained")
    bands, lines = figure.subplots(2, sharex=True, height_ratios=heights)
    for period in periods(milestones):
        end, row = period.last, topics.index(period.last.topic)
        width = end.robot_actions - period.start
        bands.barh(row, width, left=period.start, height=0.7, color=STAGE_COLOURS[end.stage])
    bands.set_yticks(range(len(topics)), [shorten(topic, 24) for topic in topics])
    bands.invert_yaxis()
    spent = [0, *(milestone.robot_actions for milestone in milestones)]
    for (key, label), style in zip(KNOWN.items(), ("-", "--", ":", "-."), strict=True):
        counts = [0, *(getattr(milestone, key) for milestone in milestones)]
        lines.plot(spent, counts, style, color="#222222", drawstyle="steps-post", label=label)
    lines.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(KNOWN))
    lines.yaxis.set_major_locator(MaxNLocator(integer=True))
    lines.set(xlabel="Robot actions of learning", ylabel="How many it knows", ylim=(0, None))
    lines.grid(axis="y")
    return figure
