"""The main job from end to end, in its short form. `benchmarks/book.py` has the long one."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from graphs import devrobo, devrobo_json, running

from devrobo.cell import Cell
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Purpose
from devrobo_msgs.srv import FindPath

SKILL = "grasp_book"
pytestmark = pytest.mark.long


def degrees(turns):
    """Timing between the nodes varies the sensor noise, and with it which turns are tried."""
    return sum(int(turn.removeprefix("turn_")) for turn in turns) % 360


@pytest.fixture(scope="module")
def demo():
    """Through the nodes, on a machine with no GL library."""
    return devrobo_json("demo", "--trials", 4, timeout=600, MUJOCO_GL="disable")


def test_play_widens_the_skill_within_a_hundred_robot_actions(demo):
    assert (demo["before"], demo["after"], demo["agreement"]) == (0.25, 1, 1)
    assert demo["robot_actions"] <= 100
    assert "turn_90" in Path(demo["report"]).read_text()


def test_the_robot_stops_paying_for_sensing_actions_that_tell_little(demo):
    with MemoryReader(Path(demo["memory"])) as memory:
        samples = memory.actions(purpose=Purpose.SAMPLE)
        assert list(memory.sensing()) == ["slide"]
    counts = Counter(action.name for action in samples)
    assert counts["slide"] > max(counts["poke"], counts["press"])
    rounds = [action.prepared for action in samples if action.name == "slide"]
    assert len({tuple(rounds[first : first + 4]) for first in range(0, len(rounds), 4)}) > 1


def test_status_and_report_read_a_memory_with_no_nodes_running(demo, tmp_path):
    status = devrobo_json("status", "--memory", demo["memory"])
    ways = status["skills"][SKILL]["preparations"]
    assert {state: degrees(way["behaviours"]) for state, way in ways.items()} == {
        "spine_right": 0,
        "spine_far": 270,
        "spine_left": 180,
        "spine_near": 90,
    }
    assert status["robot_actions"] == demo["robot_actions"]
    devrobo_json("report", "--memory", demo["memory"], "--output", tmp_path / "page.html")
    assert (tmp_path / "page.html").is_file()


def test_a_restarted_graph_knows_what_was_learned_and_performing_teaches_nothing(demo):
    with running(Cell(memory=Path(demo["memory"]), seed=5), "/devrobo") as graph:
        restored = devrobo_json("status")
        assert (restored["goal"], restored["robot_actions"]) == ("", demo["robot_actions"])
        path = graph.client.call(FindPath, "find_path", start="spine_near", goal="spine_right")
        assert degrees(path.behaviours) == 90
        assert devrobo_json("play", SKILL, "--rollouts", 1)["rollouts"] == 1
        learned = devrobo_json("status")
        devrobo_json("place", "spine_left")
        assert devrobo_json("do", SKILL)["success"]
        assert devrobo("stop").stdout == "The arms are holding still.\n"
        record = learned["skills"][SKILL]
        record["performances"] += 1
        record["successes"] += 1
        assert devrobo_json("status") == learned

        example = Path(__file__).parents[1] / "examples/play_and_do.py"
        output = subprocess.check_output([sys.executable, example], text=True, timeout=200)
        assert output.count("grasp_book succeeded.") == 3


def test_the_demo_runs_in_one_process(tmp_path):
    arguments = "--in-process", "--trials", 4, "--seed", 3, "--memory", tmp_path
    finished = devrobo("demo", *arguments, "--json", timeout=600, MUJOCO_GL="disable")
    result = json.loads(finished.stdout)
    assert "apt install" in finished.stderr
    assert (result["before"], result["after"]) == (0.25, 1)
    assert result["robot_actions"] <= 100
