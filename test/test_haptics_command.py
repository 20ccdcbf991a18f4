"""`devrobo haptics score` on generated recordings, with and without drift."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from devrobo.perception.haptic_confound import is_confounded
from devrobo_cli.haptics import app

BLOCKS = [0] * 10 + [1] * 10
MIXED = [0, 1, 1, 0] * 5


def record(path: Path, states: list[int], drift: float, copies: int = 0) -> str:
    """Write trials in which the state shows only after contact, halfway through."""
    rng = np.random.default_rng(0)
    contact = np.arange(20) >= 10
    trials = [
        (state, contact * (2 + 3 * state) + drift * index + rng.normal(0, 0.1, 20))
        for index, state in enumerate(states)
    ]
    rows = [
        f"{index},state{state},{t},{force}\n"
        for index, (state, forces) in enumerate(trials + trials[:copies])
        for t, force in enumerate(forces)
    ]
    path.write_text("trial,label,t,fz\n" + "".join(rows))
    return str(path)


@pytest.mark.parametrize(
    ("states", "drift", "confounded"),
    [(BLOCKS, 0.1, True), (BLOCKS, 0, False), (MIXED, 0.1, False)],
)
def test_only_blocks_with_drift_are_confounded(
    tmp_path: Path, states: list[int], drift: float, confounded: bool
) -> None:
    file = record(tmp_path / "trials.csv", states, drift, copies=3)
    result = CliRunner().invoke(app, [file, "--json"])
    expected = {"accuracy": 1.0, "trials": 23, "duplicates": 3, "confounded": confounded}
    assert json.loads(result.stdout) == expected
    assert ("shuffled order" in CliRunner().invoke(app, [file]).stdout) == confounded


def test_one_class_is_bad_input(tmp_path: Path) -> None:
    file = record(tmp_path / "trials.csv", [0] * 4, drift=0)
    command = [sys.executable, "-m", "devrobo_cli", "haptics", "score", file]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 2
    assert "only one class, 'state0'" in result.stderr


def test_trials_that_all_start_at_zero_are_not_confounded() -> None:
    traces = [np.array([[0.0], [0.0], [state + trial / 100]]) for trial, state in enumerate(BLOCKS)]
    assert not is_confounded(traces, BLOCKS)


def test_drift_that_shows_only_over_the_whole_approach_is_found() -> None:
    rng = np.random.default_rng(0)
    contact = 50.0 * (np.arange(400) >= 200)
    traces = [(contact + state + rng.normal(size=400))[:, None] for state in BLOCKS]
    assert is_confounded(traces, BLOCKS)
