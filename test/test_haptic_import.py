"""Recordings go into a memory once, and the estimator uses those that it can trust."""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from devrobo.cell import Cell
from devrobo.errors import BadInputError
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Kind, Outcome, Purpose
from devrobo.perception.estimator import StateEstimator
from devrobo.perception.haptic_import import import_recording, rig_channels
from devrobo.perception.haptic_recording import Recording, Trial
from devrobo.robot.trace import Trace
from devrobo_cli.haptics import app

STATES = list(Cell().scenario.states)
IN_BLOCKS = [state for state in STATES for _ in range(4)]


@pytest.fixture
def cell(tmp_path):
    return Cell(memory=tmp_path / "memory")


def feel(state, random, offset=0.0):
    wrenches = random.normal(offset, 0.1, (20, 12))
    wrenches[10:, STATES.index(state)] += 20
    return Trace(np.arange(20) / 10, wrenches)


def record(cell, states, drift=0.0, seed=0):
    random = np.random.default_rng(seed)
    trials = [Trial(str(n), s, feel(s, random, drift * n)) for n, s in enumerate(states)]
    return Recording(rig_channels(cell.rig), trials)


def survey(cell):
    with MemoryReader(cell.folder) as memory:
        return StateEstimator(memory).survey()


def test_an_import_replaces_collecting_and_a_second_one_adds_nothing(cell, tmp_path):
    recording, table = record(cell, STATES * 8), tmp_path / "slides.csv"
    rows = [
        [trial.name, trial.label.upper(), t, *row[::-1]]
        for trial in recording.trials
        for t, row in zip(trial.trace.times, trial.trace.wrenches, strict=True)
    ]
    rows.insert(0, ["trial", "label", "t", *recording.channels[::-1]])
    table.write_text("\n".join(",".join(map(str, row)) for row in rows))
    arguments = ["import", str(table), "--action", "slide", "--memory", str(cell.folder), "--json"]
    first, second = (json.loads(CliRunner().invoke(app, arguments).stdout) for _ in range(2))
    assert (first["added"], second["added"], second["skipped"]) == (32, 0, 32)
    assert second["samples"] == dict.fromkeys(STATES, 8)
    with MemoryReader(cell.folder) as memory:
        estimator = StateEstimator(memory)
        result = estimator.survey()
        assert (result.wanted, result.chosen) == ([], {"slide": 32.5 / 33})
        reading = estimator.estimate("slide", feel(STATES[2], np.random.default_rng(9)))
        assert reading[STATES[2]] > 0.9
        assert memory.spent_learning() == 0


@pytest.mark.parametrize("trials_a_file", [16, 4])
def test_a_confounded_import_chooses_nothing_and_fresh_samples_do(cell, trials_a_file):
    recording = record(cell, IN_BLOCKS, drift=0.3)
    for start in range(0, 16, trials_a_file):
        part = replace(recording, trials=recording.trials[start : start + trials_a_file])
        imported = import_recording(cell, "slide", part)
    assert imported.confounded
    first = survey(cell)
    assert (first.chosen, first.accuracy) == ({}, {})
    assert [state for action, state in first.wanted if action == "slide"] == STATES
    random = np.random.default_rng(1)
    with cell.open_memory() as memory:
        estimator = StateEstimator(memory)
        while (result := estimator.survey()).wanted:
            for action, state in result.wanted:
                trace = feel(state if action == "slide" else STATES[0], random)
                noted = memory.note(
                    memory.next_episode(), Purpose.SAMPLE, Kind.SENSE, action, state
                )
                memory.commit(noted, Outcome(haptic=trace), trace)
    assert result.chosen == {"slide": 16.5 / 17}


def test_a_shuffled_import_counts_beside_a_confounded_one(cell):
    import_recording(cell, "slide", record(cell, IN_BLOCKS, drift=0.3))
    imported = import_recording(cell, "slide", record(cell, STATES * 5, seed=1))
    assert imported.samples == dict.fromkeys(STATES, 5)
    assert survey(cell).chosen == {"slide": 20.5 / 21}


def test_blocks_without_drift_count_and_play_asks_only_for_what_lacks(cell):
    assert not import_recording(cell, "slide", record(cell, IN_BLOCKS[:12])).confounded
    assert [state for action, state in survey(cell).wanted if action == "slide"] == STATES[3:]


def test_taring_removes_the_offset_and_does_not_double_the_trials(cell):
    recording = record(cell, STATES, drift=5)
    import_recording(cell, "slide", recording, tare=True)
    assert import_recording(cell, "slide", recording, tare=True).added == 0
    with pytest.raises(BadInputError, match="imported with --tare"):
        import_recording(cell, "slide", recording)
    with MemoryReader(cell.folder) as memory:
        assert np.abs(memory.trace(4, "haptic").wrenches[:10]).max() < 1


def test_an_unusable_recording_adds_nothing(cell):
    good = record(cell, STATES)
    first = good.trials[0]
    in_milliseconds = Trace(1e3 * first.trace.times, first.trace.wrenches)
    for action, trial, channels, cause in [
        ("sniff", first, good.channels, "Unknown sensing action 'sniff'"),
        ("slide", first, ["fx", *good.channels[1:]], "no channel 'left_fx'"),
        ("slide", replace(first, label="up"), good.channels, "'up', which is no state"),
        ("slide", replace(first, trace=in_milliseconds), good.channels, "times in seconds"),
        ("slide", replace(first, label=STATES[1]), good.channels, "same readings"),
    ]:
        with pytest.raises(BadInputError, match=cause):
            import_recording(cell, action, Recording(channels, [*good.trials, trial]))
    assert import_recording(cell, "slide", good).added == 4
