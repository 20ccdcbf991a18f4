"""`devrobo haptics` on generated tables, with and without drift."""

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
    result = CliRunner().invoke(app, ["score", file, "--json"])
    expected = {"accuracy": 1.0, "trials": 23, "duplicates": 3, "confounded": confounded}
    assert json.loads(result.stdout) == expected
    assert ("shuffle each" in CliRunner().invoke(app, ["score", file]).stdout) == confounded


def test_fit_then_predict_reports_unknown_and_draws(tmp_path: Path) -> None:
    file = record(tmp_path / "trials.csv", MIXED, drift=0)
    model, plot = str(tmp_path / "m.safetensors"), tmp_path / "plot.svg"
    fitted = CliRunner().invoke(app, ["fit", file, "--model", model, "--json"])
    assert json.loads(fitted.stdout)["classes"] == ["state0", "state1"]
    rng, new = np.random.default_rng(1), tmp_path / "new.csv"
    rows = [
        f"{name};{t};7;{force * (t >= 10) + rng.normal(0, 0.1)}\n".replace(".", ",")
        for name, force in (("firm", 5), ("nothing", 0))
        for t in range(20)
    ]
    new.write_text("Trial;T;other;FZ\n" + "".join(rows))
    arguments = ["predict", file, str(new), "--model", model, "--plot", str(plot), "--json"]
    result = json.loads(CliRunner().invoke(app, arguments).stdout)
    firm, nothing = result["predictions"][-2:]
    assert (result["accuracy"], result["unknown"]) == (1, 1)
    assert (firm["trial"], firm["state"], firm["label"]) == ("new.csv:firm", "state1", None)
    assert (nothing["state"], nothing["unknown"]) == (None, True)
    assert all(text in plot.read_text() for text in ("fz", "state0", "(unknown)", "(no label)"))


@pytest.mark.parametrize("option", ["--model", "--plot"])
def test_a_slip_cannot_overwrite_the_recording(tmp_path: Path, option: str) -> None:
    file = record(tmp_path / "trials.csv", MIXED, drift=0)
    arguments = ["fit", file, "--model", str(tmp_path / "m.safetensors"), option, file]
    assert "must end in" in str(CliRunner().invoke(app, arguments).exception)
    assert Path(file).read_text().startswith("trial,")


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
