"""Play and performance in physics: limits, hierarchies, creativity, surprise and forgetting."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from graphs import devrobo, devrobo_json
from parcels import SKILL, judged_by, parcel_robot, push, scenario_file

from devrobo.cell import Cell
from devrobo.errors import BadInputError, ErrorCode
from devrobo.memory.records import Kind, Purpose
from devrobo.report.summary import summarise


def is_parked(robot):
    return np.allclose(robot.simulation.robot.latest.positions, robot.arms.rig.home, atol=0.03)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with parcel_robot(folder) as robot:
        assert "Nothing is left to learn" in robot.learner.play(SKILL).message
    return folder / "memory"


@pytest.fixture
def folder(trained, tmp_path):
    shutil.copytree(trained, tmp_path / "memory")
    return tmp_path


def test_play_ends_by_itself_and_the_skill_then_works_from_every_state(folder):
    with parcel_robot(folder) as robot:
        assert robot.learner.play(SKILL).details == {"rollouts": 1}
        assert robot.succeeds_from("too_near")
        assert robot.succeeds_from("in_lane")
        assert robot.memory.performances(SKILL) == (2, 2)


def test_play_keeps_to_its_limits_and_ends_parked(tmp_path):
    with parcel_robot(tmp_path) as robot:
        assert robot.learner.play(SKILL, 3).robot_actions == 3
        start = robot.simulation.robot.latest.time
        ending = robot.learner.play(SKILL, max_seconds=10)
        assert (ending.success, "Play again" in ending.message) == (True, True)
        assert 10 < robot.simulation.robot.latest.time - start < 18
        assert is_parked(robot)
        assert robot.learner.play(SKILL, max_seconds=-1).code is ErrorCode.BAD_INPUT
        assert robot.learner.play(SKILL, method="luck").code is ErrorCode.UNKNOWN_NAME
        assert "no `unattended` key" in robot.learner.play(SKILL, unattended=True).message


def test_play_gives_up_after_failures_in_a_row(folder):
    with parcel_robot(folder, {"objects": {"dock": None}, "states": {}}) as robot:
        ending = robot.learner.play(SKILL, rollouts=50, max_failures=3)
        assert (ending.code, ending.details) == (ErrorCode.FAILED, {"rollouts": 3})
        assert "3 times in a row" in ending.message
        assert is_parked(robot)


def test_a_performance_keeps_to_its_timeout_and_its_attempts(folder):
    with parcel_robot(folder, {"objects": {"dock": None}}) as robot:
        start = robot.simulation.robot.latest.time
        assert robot.learner.perform(SKILL, timeout=1.5).code is ErrorCode.TIMED_OUT
        assert robot.simulation.robot.latest.time - start < 2
        assert robot.learner.perform(SKILL, max_attempts=3).code is ErrorCode.FAILED
        assert robot.memory.performances(SKILL) == (3, 0)


@pytest.mark.long
def test_when_a_behaviour_stops_working_the_robot_notices_and_finds_another_way(
    folder, monkeypatch
):
    spare = {"behaviours": {"shove": push([0.215, 0], [0.358, 0])}}
    with parcel_robot(folder, spare) as robot:
        robot.learner.play(SKILL)
        [relied_on] = summarise(robot.memory).skills[SKILL].preparations["too_near"].behaviours
        monkeypatch.setitem(robot.cell.scenario.behaviours[relied_on]._checked, "end", (0.225, 0))
        assert not robot.succeeds_from("too_near") or robot.learner.pursuit.spent > 4

        assert robot.learner.play(SKILL, rollouts=16).success
        robot.learner.play(SKILL)

        ways = summarise(robot.memory).skills[SKILL].preparations["too_near"].behaviours
        assert set(ways) == {"nudge_away", "shove"} - {relied_on}
        assert robot.succeeds_from("too_near")


def test_a_failed_performance_reopens_play(folder):
    with parcel_robot(folder) as robot:
        robot.simulation.physics.put({})
        assert robot.learner.perform(SKILL).code is ErrorCode.FAILED
        assert not summarise(robot.memory).skills[SKILL].finished
        assert robot.learner.play(SKILL).details["rollouts"] >= 4
        assert summarise(robot.memory).skills[SKILL].finished


def test_a_skill_prepares_another_and_its_actions_count(folder):
    hierarchy = {
        "behaviours": {"nudge_away": None},
        "skills": {
            SKILL: {"uses": ["line_up"]},
            "line_up": {
                "basic": push([0.22, 0], [0.358, 0]),
                "success": {"sensor": "right.x", "above": 0.35},
            },
        },
    }
    with parcel_robot(folder, hierarchy) as robot:
        before = robot.memory.spent_learning()
        ending = robot.learner.play(SKILL)
        actions = robot.memory.actions()[before:]

        assert ending.robot_actions == robot.memory.spent_learning() - before
        assert ending.robot_actions == sum(action.kind is not Kind.SKILL for action in actions)
        assert {a.name for a in actions if a.purpose is Purpose.PREPARE} >= {"line_up"}
        skills = summarise(robot.memory).skills
        assert skills[SKILL].preparations["too_near"].behaviours == ("line_up",)
        assert skills["line_up"].trained
        assert robot.succeeds_from("too_near")


@pytest.mark.long
def test_projective_simulation_learns_too_and_is_remembered(tmp_path):
    with parcel_robot(tmp_path) as robot:
        robot.learner.play(SKILL, 90, method="projective")
    with parcel_robot(tmp_path) as robot:
        assert robot.memory.method(SKILL) == "projective"
        assert robot.succeeds_from("too_near")


def test_forgetting_retracts_from_the_model_and_keeps_the_record(folder):
    def status():
        return devrobo_json("status", "--memory", folder / "memory")

    before = status()
    log = devrobo_json("log", "--memory", folder / "memory", "--last", 1000)["actions"]
    missing = devrobo("forget", "--memory", folder / "memory", "--action", 1, "--episode", 10**30)
    assert (missing.returncode, "no episode" in missing.stderr) == (2, True)
    attempts = [word for a in log if a["kind"] == "attempt" for word in ("--action", a["id"])]

    devrobo_json("forget", "--memory", folder / "memory", *attempts[:-2], "--last-reward")

    after = status()
    assert (before["skills"][SKILL]["trained"], after["skills"][SKILL]["trained"]) == (True, False)
    assert (after["robot_actions"], after["sensing"]) == (
        before["robot_actions"],
        before["sensing"],
    )


@pytest.mark.parametrize(("typed", "verdict"), [("what\nY\n", True), ("n\n", False)])
def test_a_person_rewards_at_the_terminal(tmp_path, monkeypatch, typed, verdict):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    with parcel_robot(tmp_path, judged_by(reward="person")) as robot:
        assert robot.learner.perform(SKILL).success == verdict


MISBEHAVING = """
from devrobo.errors import DevroboError, ErrorCode

def give_up(arms, **options):
    raise DevroboError(ErrorCode.FAILED, "It is jammed.")

def explain(arms):
    return False, "not docked"
"""


def test_what_users_functions_get_wrong_is_never_taken_for_success(tmp_path):
    (tmp_path / "misbehaving.py").write_text(MISBEHAVING)
    feeding = {"feed": {"function": "misbehaving:give_up"}}
    prepare = {state: {"run": ["feed"]} for state in ("in_lane", "too_near")}
    changes = judged_by(function="misbehaving:explain") | {
        "unattended": {"behaviours": feeding, "prepare": prepare}
    }
    with parcel_robot(tmp_path, changes) as robot:
        ending = robot.learner.play(SKILL, unattended=True)
        assert (ending.code, robot.memory.count(Purpose.SAMPLE)) == (ErrorCode.FAILED, 0)
        assert "It is jammed" in ending.message
        assert "must return a bool" in robot.learner.perform(SKILL).message
        ending = robot.learner.perform("tap", object="nonsense")
        assert (ending.code, ending.robot_actions) == (ErrorCode.OBJECT_NOT_FOUND, 0)


def test_a_state_may_be_named_as_yaml_names_a_bool(tmp_path):
    path = Path(scenario_file(tmp_path))
    path.write_text(path.read_text().replace("in_lane:", "on:"))
    assert list(Cell(scenario_name=str(path)).scenario.states) == ["on", "too_near"]


def test_a_lone_process_refuses_to_call_other_nodes(tmp_path):
    with parcel_robot(tmp_path, judged_by(service="is_docked")) as robot:
        assert "run it on nodes" in robot.learner.perform(SKILL).message


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"skills": {SKILL: {"uses": [SKILL]}}}, f"uses goes in a circle: {SKILL} needs {SKILL}"),
        ({"skills": {SKILL: {"uses": ["fly"]}}}, f"{SKILL}.uses: Unknown skill 'fly'. Known: dock"),
        ({"behaviours": {"tap": push([0, 0], [1, 1])}}, "'tap' names 2 skills, behaviours"),
        (
            {"sensing": {"tap": {"motion": "tap.json"}}},
            "tap: give exactly one of .* motion, action",
        ),
        ({"sensing": {"tap": {"follow": "pose"}}}, "sensing.tap: follow goes with motion"),
        (judged_by(sensor="right.fz", above=1), "success.sensor: Unknown .* Known: left.force_x"),
        (judged_by(sensor="right.z"), "success: a sensor needs a threshold"),
        ({"behaviours": {"own": {"motion": "parcel_moves.py"}}}, r"must end in \.json"),
        (judged_by(reward="robot"), "success.reward: .*'person'"),
        ({"unattended": {"reset": ["sweep"]}}, "unattended.reset: Unknown behaviour 'sweep'"),
        ({"unattended": {"prepare": {"in_lane": {"run": [], "after": "in_lane"}}}}, "circle"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_choices(tmp_path, changes, expected):
    with pytest.raises(BadInputError, match=f"(?s)parcel.yaml.*{expected}"):
        _ = Cell(scenario_name=scenario_file(tmp_path, changes)).scenario
