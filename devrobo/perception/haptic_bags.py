"""Reads trials from ROS 2 bags: one a bag, or many that a label topic marks."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from devrobo.bags import TEXT_TYPES, WRENCH_TYPES, Bag, is_bag, storage_files
from devrobo.errors import BadInputError
from devrobo.perception.haptic_recording import Recording, Trial, fold
from devrobo.perception.haptic_traces import Floats, nearest_samples
from devrobo.robot.trace import WRENCH_CHANNELS, Trace

_Stream = tuple[Floats, Floats, Floats]  # As `Bag.recorded_wrenches` gives it.


def find_bags(path: Path, depth: int = 2) -> list[Path]:
    """The bag at `path`, or those in that folder and in the folders directly in it."""
    if is_bag(path):
        return [path]
    if not path.is_dir():
        return []
    # What a recorder leaves when it is killed: the first file of a bag, and no metadata.
    if [file.stem for file in storage_files(path)] == [f"{path.name}_0"]:
        return [path]
    try:
        children = sorted(child for child in path.iterdir() if not child.name.startswith("."))
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from error
    return [bag for child in children for bag in find_bags(child, depth - 1)] if depth else []


def read_bag(path: Path, topics: Sequence[str], label_topic: str | None) -> tuple[float, Recording]:
    """Return when a bag was recorded, and its trials.

    Args:
        topics: The wrench topics. If empty, all of them, by name.
        label_topic: By default, the text topic whose name ends in `label`. Without one, the bag
            is one trial, labelled with the name of the folder that holds it.
    """
    with Bag(path) as bag:
        topics = topics or bag.topics_of(WRENCH_TYPES)
        streams = {topic: bag.recorded_wrenches(topic) for topic in topics}
        trials = [
            Trial(name, fold(label), _cut(streams, start, end, name))
            for name, label, start, end in _spans(bag, label_topic)
        ]
    channels = [fold(f"{topic}/{channel}") for topic in streams for channel in WRENCH_CHANNELS]
    return min(recorded[0] for recorded, _, _ in streams.values()), Recording(channels, trials)


def _spans(bag: Bag, label_topic: str | None) -> Iterator[tuple[str, str, float, float]]:
    """A label opens a trial. The next message ends it, and an empty one opens no other."""
    found = [n for n, kind in bag.topics.items() if kind in TEXT_TYPES and n.endswith("label")]
    if not label_topic and len(found) > 1:
        raise BadInputError(f"{bag.path} has {' and '.join(found)}. Choose with --label-topic.")
    if not (topic := label_topic or next(iter(found), None)):
        yield str(bag.path), _folder_holding(bag.path).name, -math.inf, math.inf
        return
    marks = bag.texts(topic)
    ends = [time for time, _ in marks[1:]] + [math.inf]
    spans = [(text, t, end) for (t, text), end in zip(marks, ends, strict=True) if text.strip()]
    if not spans:
        raise BadInputError(f"{bag.path}: every label on {topic} is empty, so no trial begins.")
    for number, (label, start, end) in enumerate(spans, start=1):
        yield f"{bag.path}#{number}", label, start, end


def _folder_holding(bag: Path) -> Path:
    folder = bag.absolute().parent
    return folder.parent if bag.is_file() and is_bag(folder) else folder


def _cut(streams: dict[str, _Stream], start: float, end: float, name: str) -> Trace:
    """The readings of all topics within a span, at the times of the first topic."""
    parts = []
    for topic, (recorded, times, wrenches) in streams.items():
        within = np.flatnonzero((start <= recorded) & (recorded < end))
        if len(within) < 2:
            raise BadInputError(
                f"Trial {name} has {len(within)} message(s) on {topic}. Keep the sensor publishing "
                "throughout, and publish a label once, before its trial."
            )
        within = within[np.argsort(times[within], kind="stable")]
        parts.append((recorded[within], times[within], wrenches[within]))
    (clock, times, first), *others = parts
    # Two sensors may stamp by different clocks, so they are matched by the recorder's.
    matched = [rows[nearest_samples(np.sort(recorded), clock)] for recorded, _, rows in others]
    return Trace(times, np.hstack([first, *matched]))
