"""Nodes that die, signals and bad input: a clear error, stopped arms and nothing left running."""

import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from graphs import (
    DEVROBO,
    NODES,
    devrobo,
    new_namespace,
    processes_in,
    require_namespaces,
    running,
    wait_until,
)
from parcels import scenario_file
from rclpy.action import ActionClient

from devrobo.cell import Cell
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo_msgs.action import ExecuteSkill
from devrobo_nodes.client import Client

SKILL = "grasp_book"
pytestmark = pytest.mark.long


@contextmanager
def command(*arguments):
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        [*DEVROBO, *map(str, arguments)], stdout=pipe, stderr=pipe, text=True
    )
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


@contextmanager
def up(memory):
    namespace = new_namespace()
    with command("up", "book", "--memory", memory, "--namespace", namespace, "--json") as process:
        assert json.loads(process.stdout.readline())["skills"] == [SKILL]
        assert set(processes_in(namespace)) == set(NODES)
        yield process, namespace


def interrupted(process):
    process.send_signal(signal.SIGINT)
    return process.poll() is not None


def finished_actions(folder):
    with MemoryReader(folder) as memory:
        return [action for action in memory.actions() if action.seconds and not action.error]


@pytest.mark.parametrize(
    ("scenario", "first"), [("tower", "objects"), ("drawer", "fill_and_close")]
)
def test_the_other_scenarios_come_up_and_play_what_they_suggest(tmp_path, scenario, first):
    namespace = new_namespace()
    with command("up", scenario, "--memory", tmp_path, "--namespace", namespace) as graph:
        assert "Ready" in graph.stdout.readline()
        assert f"`devrobo play {first}`" in graph.stdout.readline()
        devrobo("play", first, "--max-actions", 1, "--namespace", namespace)
        assert finished_actions(tmp_path)
        wait_until(lambda: interrupted(graph))
    assert graph.returncode == 0


def test_a_node_rejoins_whether_up_restarts_it_or_a_person_does(tmp_path):
    with up(tmp_path) as (graph, namespace), Client(namespace) as client:
        with command("play", SKILL, "--namespace", namespace, "--json") as play:
            assert "Playing 1" in play.stderr.readline()
            os.kill(processes_in(namespace)["skill_executor"], signal.SIGKILL)
            assert play.wait(60) == 1
            assert json.loads(play.stdout.read())["error"] == "PEER_LOST"
        assert client.status().goal == ""

        os.kill(processes_in(namespace)["state_estimator"], signal.SIGTERM)
        told = next(line for line in graph.stderr if line.startswith("To start it: "))
        with subprocess.Popen(shlex.split(told.partition(": ")[2])) as by_hand:
            try:
                assert client.play(SKILL, max_actions=1).success
            finally:
                by_hand.terminate()


def test_a_restart_that_is_refused_ends_the_graph_with_the_reason(tmp_path):
    scenario = scenario_file(tmp_path)
    with running(Cell(scenario_name=scenario, memory=tmp_path), only=["simulator"]) as graph:
        graph.witness.joints(0)
        Path(scenario).unlink()
        graph.nodes.processes["simulator"].kill()
        with pytest.raises(BadInputError, match="simulator node could not start"):
            wait_until(graph.nodes.check)


def test_repeated_ctrl_c_in_play_gives_a_result_and_a_clean_exit(tmp_path):
    with (
        up(tmp_path) as (graph, namespace),
        command("play", SKILL, "--namespace", namespace) as play,
    ):
        play.stderr.readline()
        wait_until(lambda: interrupted(graph))

        assert (graph.returncode, graph.stderr.read()) == (0, "")
        assert processes_in(namespace) == {}
        assert play.wait(60) == 1
        assert "STOPPED: The executor is shutting down" in play.stderr.read()


def test_ctrl_c_cancels_a_goal_and_says_so(tmp_path):
    with running(Cell(memory=tmp_path)) as graph:
        with command("play", SKILL, "--namespace", graph.graph.namespace, "--json") as play:
            play.stderr.readline()
            play.send_signal(signal.SIGINT)
            assert play.wait(60) == 130
            assert json.loads(play.stdout.read())["error"] == "CANCELLED"
        assert graph.client.status().goal == ""
        assert graph.witness.arms_rest()


def test_each_node_exits_cleanly_on_repeated_sigint(tmp_path):
    with running(Cell(memory=tmp_path)) as graph:
        processes = graph.nodes.processes
        wait_until(lambda: sum(map(interrupted, processes.values())) == len(NODES))
    assert {name: process.returncode for name, process in processes.items()} == dict.fromkeys(
        NODES, 0
    )


def test_killed_play_leaves_no_process_and_resumes_with_every_finished_action(tmp_path):
    with (
        up(tmp_path) as (graph, namespace),
        command("play", SKILL, "--namespace", namespace) as play,
    ):
        while "Playing 4" not in play.stderr.readline():
            assert play.poll() is None
        executor = processes_in(namespace)["skill_executor"]
        graph.send_signal(signal.SIGSTOP)  # Or it would start another.
        os.kill(executor, signal.SIGKILL)
        graph.kill()
        wait_until(lambda: not processes_in(namespace))
    before = finished_actions(tmp_path)
    assert len(before) >= 3

    with running(Cell(memory=tmp_path)) as again:
        assert again.client.play(SKILL, max_actions=3).robot_actions == 3
    after = finished_actions(tmp_path)
    assert after[: len(before)] == before
    assert len({(action.name, action.prepared) for action in after}) == len(before) + 3


@pytest.mark.parametrize("ending", [False, True])
def test_the_watchdog_holds_arms_that_a_dead_executor_left_moving(tmp_path, ending):
    with running(Cell(memory=tmp_path, speed=1)) as graph:
        client = ActionClient(graph.witness.node, ExecuteSkill, "execute_skill")
        assert client.wait_for_server(30)
        home = graph.witness.joints(0)[-1]
        graph.witness.answer(client.send_goal_async(ExecuteSkill.Goal(skill=SKILL)))
        wait_until(lambda: np.abs(graph.witness.joints(0)[-1] - home).max() > 0.015)

        graph.nodes.processes["skill_executor"].kill()
        if ending:  # As a launch file does, before the heartbeat has had time to lapse.
            graph.nodes.processes["watchdog"].terminate()

        travel = np.ptp(graph.witness.joints(1.0), axis=0).max()
        assert travel < 0.15  # Left alone, the descent would take a joint further than 0.2 rad.
        assert graph.witness.arms_rest()


def test_the_arms_do_not_move_without_the_watchdog(tmp_path):
    with running(Cell(memory=tmp_path)) as graph:
        graph.nodes.processes["watchdog"].kill()
        ending = graph.client.play(SKILL)
        assert ending.code is ErrorCode.PEER_LOST
        assert "watchdog" in ending.message
        assert graph.witness.arms_rest()


def test_a_silent_simulator_ends_the_goal(tmp_path):
    with running(Cell(memory=tmp_path)) as graph:
        ending = graph.client.do(SKILL, lambda *_: graph.nodes.processes["simulator"].kill())
        assert ending.code is ErrorCode.SENSOR_FAULT
        assert "sim/joint_states" in ending.message


@pytest.mark.parametrize("name", ["up", "demo"])
def test_bad_input_is_refused_before_any_node_starts(tmp_path, name):
    (tmp_path / "rig.yaml").write_text("name: mine\narms: 2\n")
    for option, value, expected in [
        ("--rig", tmp_path / "rig.yaml", "rig.yaml:\n  description: Field required"),
        ("--memory", tmp_path / "rig.yaml" / "memory", "cannot be written"),
        ("--backend", "bullet", "Unknown backend 'bullet'. Known: mujoco, gazebo"),
    ]:
        finished = devrobo(name, "book", option, value)
        assert finished.returncode == 2
        assert expected in finished.stderr
        assert "Traceback" not in finished.stderr


def test_a_bad_namespace_is_refused():
    with pytest.raises(DevroboError, match="no namespace"):
        Client("my robot")


def test_a_teardown_that_hangs_with_the_gil_still_ends_with_its_status():
    script = (
        "import ctypes, devrobo_nodes.teardown as t; t.exit_soon(7); ctypes.PyDLL(None).pause()"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 7


def test_the_campaign_finds_no_violation_in_one_fault_of_each_kind(tmp_path):
    require_namespaces()
    campaign, results = Path(__file__).parents[1] / "benchmarks/faults.py", tmp_path / "results"
    subprocess.run([sys.executable, campaign, results, "0", "--short"], timeout=600)
    result = json.loads(results.read_text())
    assert result["violations"] == []
    assert {f"kill {node}" for node in NODES} < set(result["faults"])
