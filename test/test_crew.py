"""Play and trials on workers, into one memory: real processes, and a real Dask cluster."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import psutil
import pytest
from graphs import DEVROBO, devrobo_json, wait_until
from parcels import SKILL, judged_by, parcel_robot, scenario_file

from devrobo.cell import Cell
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.memory.format import LOG_FILE
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Kind, Outcome, Purpose
from devrobo.memory.replica import Replica, excerpt
from devrobo.robot.trace import Trace
from devrobo.workers import open_workers
from devrobo.workers.files import digests
from devrobo_cli.demo.crew import open_crew
from devrobo_cli.demo.experiment import run_experiment

long = pytest.mark.long
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
ROLLOUTS = 8  # Enough for two to be under way from the start.
PREPARE = {"in_lane": {"run": ["nudge_away"]}, "too_near": {"run": ["nudge_left"]}}


def parcel_cell(folder, changes=None, memory="memory"):
    return Cell("mujoco", "", scenario_file(folder, changes), folder / memory, seed=7)


def contents(folder):
    """All that a memory holds but the dates, with its traces bit for bit."""
    with MemoryReader(folder) as memory, closing(sqlite3.connect(folder / LOG_FILE)) as log:
        tables = (log.execute(f"SELECT * FROM {name}").fetchall() for name in ("facts", "traces"))
        return memory.actions(), *map(sorted, tables)


def play(cell, count, scheduler=None, midway=lambda: None):
    def listener(_, spent):
        if spent == 10:  # The samples are in, and rollouts are under way.
            midway()

    with open_crew(cell, count, scheduler) as stage:
        ending = stage.play(SKILL, 0, listener, rollouts=ROLLOUTS)
    assert ending.success and ending.details["rollouts"] == ROLLOUTS
    return contents(cell.folder)


def local_workers(parent=None):
    children = psutil.Process(parent).children()
    living = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in living if "devrobo.workers" in child.cmdline()]


@contextmanager
def dask(*arguments, prelude=""):
    script = f"import sys; {prelude}\nfrom dask.__main__ import main; main()"
    with subprocess.Popen([sys.executable, "-c", script, *arguments, *LOOPBACK]) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def cluster(folder, *preludes):
    """A scheduler and a worker for each prelude. Yields the address and the processes."""
    from distributed import Client

    file = folder / "scheduler.json"
    with ExitStack() as stack:
        scheduler = stack.enter_context(dask("scheduler", "--port=0", f"--scheduler-file={file}"))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        options = "--nthreads=1", "--no-nanny", f"--local-directory={folder}"
        workers = [
            stack.enter_context(dask("worker", address, *options, prelude=p)) for p in preludes
        ]
        with Client(address) as client:
            client.wait_for_workers(len(workers), 120)
        yield address, scheduler, workers


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parcel")


@pytest.fixture(scope="module")
def by_one_worker(folder):
    return play(parcel_cell(folder), 1)


@long
def test_two_workers_leave_the_same_memory_as_one_even_if_one_is_killed(folder, by_one_worker):
    killed = []

    def kill():
        killed.append(local_workers()[0])
        killed[0].kill()

    assert play(parcel_cell(folder, memory="two"), 2, midway=kill) == by_one_worker
    assert killed and not local_workers()


@long
def test_so_does_a_dask_cluster_that_loses_a_worker_midway(folder, by_one_worker, tmp_path):
    from distributed import Client

    with cluster(tmp_path, "", "") as (address, scheduler, workers):
        cell = parcel_cell(folder, memory="dask")
        assert play(cell, None, address, workers[0].kill) == by_one_worker
        assert workers[0].wait(60) == -signal.SIGKILL
        with Client(address) as client:
            assert len(client.nthreads()) == 1

        with open_workers(scheduler=address) as left, pytest.raises(DevroboError, match="was lost"):
            list(left.run([partial(os.kill, scheduler.pid, signal.SIGKILL)]))


@long
@pytest.mark.parametrize(
    ("prelude", "complaint"),
    [
        ("sys.modules['devrobo'] = None", "cannot import devrobo"),
        ("from devrobo.workers.jobs import software; software()['devrobo'] = '0'", "devrobo: 0,"),
    ],
)
def test_a_dask_worker_with_other_software_is_refused_at_once(prelude, complaint, tmp_path):
    with (
        cluster(tmp_path, prelude) as (address, *_),
        pytest.raises(BadInputError, match=f"The worker tcp://127.0.0.1.*{complaint}"),
        open_workers(scheduler=address),
    ):
        pass


@long
def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr("devrobo.workers.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(DevroboError, match=address) as raised, open_workers(scheduler=address):
            pass
    assert raised.value.code is ErrorCode.PEER_LOST


def test_a_scenario_file_is_not_hidden_by_a_rig_file_of_the_same_name(tmp_path):
    scenario, rig = Path(scenario_file(tmp_path)), tmp_path / "rigs/parcel.yaml"
    rig.parent.mkdir()
    rig.write_text("like: lwr4")
    cell = Cell("mujoco", str(rig), str(scenario))
    before = digests(cell)
    scenario.write_text(f"{scenario.read_text()}budget: 9\n")
    assert digests(cell) != before


@long
def test_a_worker_that_lacks_the_users_files_or_has_others_says_which(tmp_path):
    cell = parcel_cell(tmp_path)
    with open_crew(cell, 1) as stage:
        file = Path(cell.scenario_name)
        text = file.read_text()
        file.unlink()
        assert "same paths" in stage.play(SKILL).message
        file.write_text(f"{text}budget: 9\n")
        assert "another parcel.yaml" in stage.play(SKILL).message
    assert contents(cell.folder)[0] == []


@long
def test_ctrl_c_keeps_what_was_committed_and_leaves_no_process(folder, by_one_worker):
    cell = parcel_cell(folder, memory="interrupted")
    arguments = "play", SKILL, "--scenario", cell.scenario_name, "--memory", str(cell.folder)
    command = [*DEVROBO, *arguments, "--seed=7", "--workers=2", "--rollouts=80"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        next(line for line in process.stderr if line.startswith("Playing 10:"))
        workers = local_workers(process.pid)
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert len(workers) == 2 and not any(worker.is_running() for worker in workers)
    assert contents(cell.folder)[0][:8] == by_one_worker[0][:8]
    assert contents(cell.folder)[0][9].error is None
    assert devrobo_json(*arguments, "--workers=1", "--max-actions=3")["robot_actions"] == 3


@long
def test_the_demo_learns_and_is_scored_on_workers(tmp_path):
    cell = parcel_cell(tmp_path)
    with open_crew(cell, 2) as stage:
        trials = run_experiment(stage, cell, 2).trials
    assert sorted(trial.success for trial in trials.before) == [False, True]
    assert [trial.success for trial in trials.after] == [True, True]
    with MemoryReader(cell.folder) as memory:
        assert memory.spent_learning() == trials.actions_after
        assert memory.performances(SKILL) == (4, 3)
        played = {a.episode for a in memory.actions() if a.purpose is not Purpose.PERFORM}
    assert trials.placements == len(played) + 1  # The partner tidies up at the end.


@long
def test_objects_are_played_with_on_workers_within_the_budget(tmp_path, capsys):
    cell = Cell(scenario_name="tower", memory=tmp_path)
    with open_crew(cell, 1) as stage:
        assert stage.play("objects", 5).robot_actions == 5
    actions = contents(tmp_path)[0]
    assert "in turn" not in capsys.readouterr().err
    assert len(actions) == 5 and len({action.episode for action in actions}) > 1
    assert all(action.kind is Kind.INTERACT and action.reading for action in actions)


@long
def test_states_that_one_robot_has_found_serve_the_workers(tmp_path, capsys):
    cell = parcel_cell(tmp_path, {"unlabelled": True})
    with open_crew(cell, 1) as stage:
        assert stage.play(SKILL, rollouts=2).success
        assert local_workers()
    assert "one robot does it in turn" in capsys.readouterr().err
    actions = contents(cell.folder)[0]
    first = next(action for action in actions if action.episode == actions[-1].episode)
    assert first.kind is Kind.SENSE and first.reading


def test_a_replica_has_the_samples_and_hands_back_what_is_new(tmp_path):
    (copy := tmp_path / "copy").mkdir()
    with parcel_robot(tmp_path) as robot:
        robot.learner.play(SKILL, 2)
        memory, nothing = robot.memory, Trace.of([])
        with Replica(copy, robot.cell.catalogue, excerpt(memory)) as replica:
            assert replica.actions() == memory.actions()
            assert (replica.trace(2, "haptic").wrenches == memory.trace(2, "haptic").wrenches).all()

            episode = replica.next_episode()
            head = replica.note(episode, Purpose.PLAY, Kind.SKILL, SKILL)
            for kind, name in (Kind.RUN, "nudge_left"), (Kind.ATTEMPT, SKILL):
                inner = replica.note(episode, Purpose.PREPARE, kind, name)
                replica.commit(inner, Outcome(success=True), memory.trace(1, "whole"))
            replica.commit(head, Outcome(), nothing)
            assert [entry.cost for entry in replica.added.values()] == [2, 1, 1]
            for entry in replica.added.values():
                entry.copy_to(memory, episode)
            assert replica.actions() == memory.actions()


@pytest.mark.parametrize("backend", ["real", "mock"])
def test_workers_are_for_simulators_alone(backend, tmp_path):
    cell = Cell(backend, memory=tmp_path / "memory")
    with pytest.raises(BadInputError, match="simulated"), open_crew(cell, 2):
        pass
    assert not cell.folder.exists()


@long
def test_an_unknown_skill_is_refused_before_a_memory_is_made(tmp_path):
    memory = tmp_path / "memory"
    refusal = devrobo_json("play", SKILL, "--workers", "2", "--memory", str(memory), status=2)
    assert (refusal["error"], memory.exists()) == ("UNKNOWN_NAME", False)


def test_options_that_running_nodes_would_ignore_are_refused():
    refusal = devrobo_json("play", "grasp_book", "--backend", "mujoco", status=2)
    assert "--backend goes with --workers" in refusal["message"]


@pytest.mark.parametrize(
    ("changes", "options"),
    [
        (judged_by(reward="person"), {}),
        ({"unattended": {"prepare": PREPARE}}, {"unattended": True}),
    ],
)
def test_what_cannot_be_spread_is_played_in_turn_and_said(changes, options, tmp_path, capsys):
    with open_crew(parcel_cell(tmp_path, changes), 2) as stage:
        assert stage.play(SKILL, 2, **options).robot_actions == 2
        assert not local_workers()
    assert "one robot does it in turn" in capsys.readouterr().err
