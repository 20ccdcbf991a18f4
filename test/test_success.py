"""The learned success predicate, on made-up runs whose timing varies and whose faults are known."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from graphs import running
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from devrobo.cell import Cell
from devrobo.errors import BadInputError
from devrobo.memory.records import Kind, Outcome, Purpose
from devrobo.perception.success_model import SuccessModel
from devrobo.robot.trace import Trace
from devrobo_cli import success
from devrobo_msgs.srv import JudgeRun
from devrobo_nodes import names

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not find_spec("torch"), reason="torch is missing: see `make test-long`"),
]
SEEDS = st.integers(100, 10**6)


def run(seed, drop_after=np.inf, rate=100, touch=None):
    """A hand closes in until it touches, presses for a second, and bears a weight for two."""
    random = np.random.default_rng(seed)
    touch = touch or random.uniform(0.7, 1.8)
    times = np.arange(0, touch + 3, 1 / rate)
    since = times - touch
    wrenches = np.random.default_rng(seed + 1).normal(0, 0.3, (len(times), 6))
    wrenches[:, 0] += 10 * ((since > 0) & (since < 1))
    wrenches[:, 2] -= random.uniform(4.5, 5.5) * ((since > 1) & (since < drop_after))
    positions = np.column_stack([0.2 * times.clip(0, touch), 0.3 * (since - 1).clip(0)])
    return Trace(50 + times, wrenches, positions)


def until(trace, seconds):
    kept = trace.times - trace.times[0] <= seconds
    return Trace(trace.times[kept], trace.wrenches[kept], trace.positions[kept])


@pytest.fixture(scope="module")
def model():
    return SuccessModel().fit([run(2 * seed) for seed in range(20)])


@settings(max_examples=20, phases=[Phase.generate])
@given(SEEDS, st.floats(0, 5), st.sampled_from([50, 100, 500]))
def test_a_good_run_succeeds_at_any_rate_and_is_never_stopped(model, seed, seconds, rate):
    trace = run(seed, rate=rate)
    assert model.judge(trace).success
    assert model.judge(until(trace, seconds), finished=False).success


@settings(max_examples=20, phases=[Phase.generate])
@given(SEEDS, st.floats(0.8, 1.7), st.floats(1.3, 2.4))
def test_a_drop_is_dated_and_noticed_within_half_a_second(model, seed, touch, drop):
    trace, when = run(seed, drop, touch=touch), touch + drop
    assert model.judge(until(trace, when), finished=False).success
    for verdict in model.judge(trace), model.judge(until(trace, when + 0.5), finished=False):
        assert not verdict.success
        assert verdict.failed_at == pytest.approx(when, abs=0.2)


@settings(max_examples=10, phases=[Phase.generate])
@given(SEEDS, st.floats(1, 3))
def test_the_score_of_a_run_under_way_never_falls(model, seed, drop):
    trace = run(seed, drop)
    scores = [
        model.judge(until(trace, time), finished=False).score for time in np.arange(0, 5, 0.5)
    ]
    assert (np.diff(scores) > -1e-6).all()


def test_a_drop_in_the_last_moment_fails(model):
    assert not model.judge(run(101, drop_after=2.8)).success


@pytest.mark.parametrize("seconds", [-1, 0, 0.5, 1.5, 3])
def test_a_run_that_ends_early_fails(model, seconds):
    verdict = model.judge(until(run(101, touch=1), seconds))
    assert not verdict.success
    assert verdict.failed_at == pytest.approx(max(seconds, 0), abs=0.1)


def test_a_run_that_never_ends_is_stopped(model):
    trace, rows = run(101), np.arange(100_000)
    kept = rows.clip(0, len(trace.times) - 1)
    endless = Trace(rows / 100, trace.wrenches[kept], trace.positions[kept])
    assert not model.judge(endless, finished=False).success


def test_a_bump_that_it_recovers_from_would_stop_a_run_but_is_no_failure(model):
    trace = run(101, touch=1)
    trace.wrenches[130:180, 1] += 5
    assert not model.judge(trace, finished=False).success
    assert model.judge(trace).success


def test_a_saved_model_judges_alike_and_a_damaged_one_is_refused(model, tmp_path):
    path = tmp_path / "model.safetensors"
    model.save(path)
    assert SuccessModel.load(path).judge(run(101, 2)) == model.judge(run(101, 2))
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(BadInputError, match="not a success model"):
        SuccessModel.load(path)


def test_unusable_runs_say_why(model):
    good = run(101)
    for trace, cause in [
        (Trace(good.times, good.wrenches), "2 joint positions"),
        (Trace(good.times, good.wrenches[:, :3], good.positions), "6 wrench values"),
        (Trace(good.times, good.wrenches * np.nan, good.positions), "not finite"),
        (Trace(good.times[::-1], good.wrenches, good.positions), "go back"),
    ]:
        with pytest.raises(BadInputError, match=cause):
            model.judge(trace)
    with pytest.raises(BadInputError, match="there are 2"):
        SuccessModel().fit([good] * 2)
    with pytest.raises(BadInputError, match=r"Run 6 takes 0\.5 s"):
        SuccessModel().fit([*[good] * 5, until(good, 0.5)])


def test_without_torch_the_remedy_is_named():
    script = (
        "import sys; sys.modules['torch'] = None\n"
        "from devrobo.perception.success_model import SuccessModel; SuccessModel()"
    )
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install torch" in finished.stderr.splitlines()[-1]


def test_the_commands_learn_from_a_table_and_match_its_columns_by_name(tmp_path, capsys):
    def table(name, order):
        rows = [
            f"{seed},{label},{time},{','.join(map(str, wrench[order]))}"
            for seed, (label, drop) in enumerate([("Good", 9)] * 8 + [("dropped", 2)] * 2)
            for trace in [run(2 * seed, drop, rate=5)]
            for time, wrench in zip(trace.times, trace.wrenches, strict=True)
        ]
        header = ",".join(["trial,label,t", *np.array(["fx", "fy", "fz"])[order]])
        (tmp_path / name).write_text("\n".join([header, *rows]))
        return [tmp_path / name]

    path = tmp_path / "model.safetensors"
    with pytest.raises(BadInputError, match=r"dropped, good\. Say with --label"):
        success.fit(path, table("runs.csv", [0, 1, 2]))
    success.fit(path, table("runs.csv", [0, 1, 2]), label="good", as_json=True)
    success.judge(path, table("other.csv", [2, 0, 1]), label="good", as_json=True)
    fitted, judged = map(json.loads, capsys.readouterr().out.splitlines())
    assert (fitted["runs"], judged["agreement"]) == (8, 1)


def test_the_commands_learn_from_a_memorys_successes(tmp_path, capsys):
    cell, path = Cell(memory=tmp_path / "memory"), tmp_path / "model.safetensors"
    with cell.open_memory() as memory:
        for seed in range(8):
            trace = run(2 * seed, 9 if seed else 2)
            both = Trace(trace.times, np.tile(trace.wrenches, 2), trace.positions)
            action = memory.note(seed, Purpose.PLAY, Kind.ATTEMPT, "grasp_book", None)
            memory.commit(action, Outcome(success=bool(seed), basic=both), both)
    for command in success.fit, success.judge:
        command(path, skill="grasp_book", memory=cell.folder, as_json=True)
    fitted, judged = map(json.loads, capsys.readouterr().out.splitlines())
    assert (fitted["runs"], len(judged["runs"]), judged["agreement"]) == (7, 8, 1)


def test_the_node_judges_runs_and_reads_a_changed_file_anew(model, tmp_path):
    path = tmp_path / "model.safetensors"
    model.save(path)
    with running(Cell(memory=tmp_path / "memory"), only=["state_estimator"]) as graph:

        def ask(trace, finished=True):
            fields = {name: values.ravel().tolist() for name, values in vars(trace).items()}
            return graph.client.call(
                JudgeRun, names.JUDGE_RUN, model=str(path), finished=finished, **fields
            )

        assert ask(until(run(101), -1), finished=False).success
        assert ask(run(101)).success
        assert ask(run(101, 2, touch=1)).failed_at == pytest.approx(3, abs=0.2)
        path.write_text("no model")
        os.utime(path, (0, 0))
        with pytest.raises(BadInputError, match="not a success model"):
            ask(run(101))
