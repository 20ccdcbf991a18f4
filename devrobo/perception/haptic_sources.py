"""Gathers the trials of whatever a user names: tables, bags and folders of either."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from devrobo.errors import BadInputError
from devrobo.perception.haptic_recording import Recording, most_trials
from devrobo.perception.haptic_table import read_table
from devrobo.robot.trace import WRENCH_CHANNELS

_BAG_SUFFIXES = (".mcap", ".db3", ".bag")


def read_recording(
    paths: Sequence[Path],
    topics: Sequence[str] = (),
    label_topic: str | None = None,
    channels: Sequence[str] = (),
    labelled: bool = True,
) -> Recording:
    """Read tables in the order given, then bags in the order in which they were recorded.

    Args:
        topics: The wrench topics of bags, or none for all.
        channels: The channels to keep, or none for those of the first source. Named topics stand
            for them in order, whatever the sensors were called.
        labelled: Whether a table must have labels.
    """
    paths = [each for path in paths for each in _tables_in(path) or [path]]
    tables = [path for path in paths if not path.is_dir() and path.suffix not in _BAG_SUFFIXES]
    bags = [path for path in paths if path not in tables]
    if label_topic and not bags:
        raise BadInputError(f"{paths[0]} is read as a table, which has no topics.")
    sources = [(path, read_table(path, labelled)) for path in tables]
    if bags:
        sources += _read_bags(bags, topics, label_topic)
    joined = Recording(list(channels or sources[0][1].channels), [])
    for path, recording in sources:
        if topics and path not in tables and _are_wrenches(joined.channels, len(topics)):
            recording = replace(recording, channels=joined.channels)
        try:
            trials = recording.select(joined.channels).trials
            prefix = f"{path.name}:" * (path in tables and len(sources) > 1)
            joined.trials.extend(replace(each, name=prefix + each.name) for each in trials)
        except BadInputError as error:
            raise BadInputError(f"{path}: {error}") from error
    _check_size(len(joined.trials), len(joined.channels))
    return joined


def _tables_in(folder: Path) -> list[Path]:
    files = sorted(folder.glob("*"))
    if any(file.is_dir() or file.suffix in _BAG_SUFFIXES for file in files):
        return []
    return [file for file in files if file.name.lower().endswith((".csv", ".csv.gz", ".tsv"))]


def _are_wrenches(channels: Sequence[str], sensors: int) -> bool:
    return tuple(channel[-2:] for channel in channels) == WRENCH_CHANNELS * sensors


def _check_size(trials: int, channels: int) -> None:
    if trials > most_trials(channels):
        raise BadInputError(
            f"{trials} trials pass the limit of {most_trials(channels)} for {channels} "
            "channel(s). Keep fewer trials or channels."
        )


def _read_bags(
    paths: Sequence[Path], topics: Sequence[str], label_topic: str | None
) -> Iterator[tuple[Path, Recording]]:
    from devrobo.perception.haptic_bags import find_bags, read_bag  # Tables need no rosbags.

    if len({topic.strip("/") for topic in topics}) < len(topics):
        raise BadInputError(f"A topic is named twice in {', '.join(topics)}. Name each once.")
    # Where there is no bag, reading the path itself says why.
    bags = [bag for path in paths for bag in find_bags(path) or [path]]
    _check_size(len(bags), len(WRENCH_CHANNELS))
    read = [(bag, *read_bag(bag, topics, label_topic)) for bag in bags]
    return ((bag, recording) for bag, _, recording in sorted(read, key=lambda each: each[1]))
