"""Runs for a success model to learn from or to judge: a memory's attempts, or recordings."""

from collections import deque
from dataclasses import dataclass

from devrobo.errors import BadInputError, UnknownNameError
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Kind
from devrobo.perception.haptic_recording import Recording, fold
from devrobo.robot.trace import Trace, wrench_columns

BASIC_VERSION = slice(12)  # The rest of a skill's version is its predicate's, which may change.


@dataclass(frozen=True)
class Run:
    """`success` is what its source says of it, or None if that says nothing."""

    name: str
    success: bool | None
    trace: Trace


def attempts(memory: MemoryReader, skill: str, most: int, only_successes: bool) -> list[Run]:
    """The latest attempts that ran to their end, with the basic behaviour as it now is."""
    versions = memory.catalogue().skills
    if skill not in versions:
        raise UnknownNameError("skill", skill, versions)
    fitting = (
        action
        for action in memory.stream()
        if (action.kind, action.name, action.error) == (Kind.ATTEMPT, skill, None)
        and action.version[BASIC_VERSION] == versions[skill][BASIC_VERSION]
        and (action.success if only_successes else action.success is not None)
    )
    return [
        Run(f"action {action.id}", action.success, memory.trace(action.id, "basic"))
        for action in deque(fitting, most)
    ]


def channels_of(memory: MemoryReader) -> list[str]:
    """The names of the wrench columns of its traces."""
    return wrench_columns(memory.catalogue().arms)


def recorded(recording: Recording, label: str | None) -> list[Run]:
    """The trials, of which those with this label are the successes."""
    if label is not None and fold(label) not in recording.labels:
        raise UnknownNameError("label", label, sorted(set(recording.labels)))
    return [
        Run(trial.name, None if label is None else trial.label == fold(label), trial.trace)
        for trial in recording.trials
    ]


def successes(recording: Recording, label: str | None) -> list[Run]:
    """The trials with this label; without one, all, which must then be of one kind."""
    if label is None and len(labels := sorted(set(recording.labels))) > 1:
        raise BadInputError(
            f"The trials are labelled {', '.join(labels)}. Say with --label which are successes."
        )
    return [run for run in recorded(recording, label) if run.success is not False]
