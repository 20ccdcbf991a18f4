"""Puts a lab's recordings into a memory, as haptic samples of a sensing action."""

from dataclasses import dataclass

import numpy as np

from devrobo.cell import Cell
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.memory.records import Kind, Outcome, Purpose
from devrobo.perception.haptic_recording import Recording, Trial, fold
from devrobo.perception.haptic_samples import SampleLog
from devrobo.perception.haptic_traces import Floats, check_traces
from devrobo.robot.rig import Rig
from devrobo.robot.trace import WRENCH_CHANNELS, Trace

LONGEST_SECONDS = 600.0

_TARED_SHARE = 0.02  # Of a trace, from its start.
_NO_ROBOT_TIME = Trace(np.empty(0), np.empty((0, 0)))


@dataclass(frozen=True)
class Imported:
    """What an import did.

    Attributes:
        skipped: The trials that the memory already held, and copies among the new ones.
        confounded: Whether the estimator sets aside imported samples of this action.
        samples: How many samples of each state the estimator now uses.
    """

    added: int
    skipped: int
    confounded: bool
    samples: dict[str, int]


def rig_channels(rig: Rig) -> list[str]:
    """The names of the columns of a rig's traces."""
    return [f"{arm}_{channel}" for arm in rig.arms for channel in WRENCH_CHANNELS]


def import_recording(cell: Cell, action: str, recording: Recording, tare: bool = False) -> Imported:
    """Add the trials that the cell's memory lacks. If any cannot be used, none is added.

    Args:
        tare: Subtract each trial's opening readings, as the robot does before it moves.
    """
    if action not in cell.scenario.sensing:
        raise UnknownNameError("sensing action", action, cell.scenario.sensing)
    trials = recording.select(rig_channels(cell.rig)).trials
    check_traces(trial.trace for trial in trials)
    states = [_state_of(trial, list(cell.scenario.states)) for trial in trials]
    for trial in trials:
        _check_duration(trial)
    with cell.open_memory() as memory:
        log = SampleLog(memory)
        log.catch_up()
        known = {_fingerprint(s.trace.wrenches): s.state for s in log.on_record(action)}
        new = []
        for trial, state in zip(trials, states, strict=True):
            raw = trial.trace.wrenches
            tared = raw - raw[: max(1, int(_TARED_SHARE * len(raw)))].mean(axis=0)
            readings = tared if tare else raw
            earlier = known.get(_fingerprint(raw)) or known.get(_fingerprint(tared))
            if earlier and _fingerprint(readings) not in known:
                raise BadInputError(
                    f"Trial {trial.name!r} was imported {'without' if tare else 'with'} --tare. To "
                    "change that, first retract the import with `devrobo forget --episode N`; "
                    "`devrobo log` has the number."
                )
            if earlier is None:
                known[_fingerprint(readings)] = state
                new.append((state, Trace(trial.trace.times, readings)))
            elif earlier != state:
                raise BadInputError(
                    f"Trial {trial.name!r} is labelled {state!r}, but has the same readings as a "
                    f"sample of {earlier!r}. Correct the label, or leave the trial out."
                )
        episode = memory.next_episode()
        for state, trace in new:
            noted = memory.note(episode, Purpose.SAMPLE, Kind.SENSE, action, state)
            memory.commit(noted, Outcome(haptic=trace), _NO_ROBOT_TIME)
        log.catch_up()
        used = log.trusted(action)
        confounded = sum(map(len, used.values())) < len(log.on_record(action))
    counts = {state: len(samples) for state, samples in used.items()}
    return Imported(len(new), len(trials) - len(new), confounded, counts)


def _state_of(trial: Trial, states: list[str]) -> str:
    for state in states:
        if fold(state) == trial.label:
            return state
    raise BadInputError(
        f"Trial {trial.name!r} is labelled {trial.label!r}, which is no state of the scenario. "
        f"Its states: {', '.join(states) or 'none, as the robot finds its own'}."
    )


def _check_duration(trial: Trial) -> None:
    if not 0 < (duration := np.ptp(trial.trace.times)) <= LONGEST_SECONDS:
        raise BadInputError(
            f"Trial {trial.name!r} lasts {duration:g} s. A sensing action takes some time, and "
            f"at most {LONGEST_SECONDS:g} s. Give times in seconds."
        )


def _fingerprint(readings: Floats) -> bytes:
    """In single precision, as a memory stores them."""
    return (readings.astype(np.float32) + 0.0).tobytes()
