"""A user's own domain on the tutorial's parcel, in one process and through the nodes."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from graphs import devrobo_json, running, wait_until
from parcels import EXAMPLES, SKILL, parcel_robot, scenario_file

from devrobo.cell import Cell
from devrobo.config import merged
from devrobo.errors import BadInputError, ErrorCode
from devrobo.skills.achieving import achieve
from devrobo_nodes.client import Client

EXAMPLE = yaml.safe_load((EXAMPLES / "planning/planning.yaml").read_text())
BRING, DOCK = "(bring-to-lane parcel)", "(dock parcel)"
LISTED = "too-near", "in-lane"
wanted = []


def too_near(arms):
    return [seen.name for seen in arms.look() if seen.position[0] < 0.38]


def in_lane(arms):
    return [seen.name for seen in arms.look() if abs(seen.position[0] - 0.44) < 0.04]


def note_object(arms):
    wanted.append(arms.find())


def planning(folder, **changes):
    for path in (EXAMPLES / "planning").glob("*.pddl"):
        shutil.copy(path, folder)
    return merged(EXAMPLE, {"planning": changes})


def blind(folder, **changes):
    """Nothing is perceived but what the changes say."""
    keys = planning(folder, **changes)
    return {"planning": keys["planning"] | {"states": {}}}


def test_facts_are_felt_steps_are_skipped_and_what_is_undone_is_done_again(tmp_path):
    with parcel_robot(tmp_path, planning(tmp_path)) as robot:
        partner = robot.simulation.partner

        def reach(state, goal="default", listener=None):
            partner.place(state)
            ending = achieve(robot.learner, goal, listener)
            assert ending.success, ending.message
            return ending

        assert achieve(robot.learner, "ready").code is ErrorCode.UNTRAINED
        robot.learner.play(SKILL)
        learned = robot.memory.spent_learning()
        assert reach("too_near").details == {"steps": [BRING, DOCK], "replans": 0}
        assert robot.simulation.referee.judge(SKILL).success
        assert reach("in_lane", "(DOCKED parcel)").details["steps"] == [DOCK]
        assert reach("in_lane", "ready").message == "The goal holds already."

        actions = []

        def put_back_once(action, _):
            if actions[-1:] == ["nudge_away"] and actions.count("nudge_away") == 1:
                partner.place("too_near")
            actions.append(action)

        disturbed = reach("too_near", listener=put_back_once)
        assert disturbed.details == {"steps": [BRING, BRING, DOCK], "replans": 0}
        assert robot.simulation.referee.judge(SKILL).success
        assert (disturbed.robot_actions, robot.memory.spent_learning()) == (len(actions), learned)

        partner.place("in_lane")
        stuck = achieve(robot.learner, "(too-near parcel)")
        assert stuck.code is ErrorCode.UNSOLVABLE
        assert stuck.message.endswith("The robot finds: (in-lane parcel).")


def test_the_cameras_objects_are_planned_with_and_handed_to_behaviours(tmp_path):
    keys = blind(
        tmp_path,
        seen="item",
        lists={name: {"function": f"{__name__}:{name.replace('-', '_')}"} for name in LISTED},
        operators={"bring-to-lane": {"run": ["note", "nudge_away"], "object": "?i"}},
    )
    keys["behaviours"] = {"note": {"function": f"{__name__}:note_object"}}
    keys["objects"] = {"dock": {"box": [0.2, 0.1, 0.05], "position": [0.58, 0.15, 0]}}
    with parcel_robot(tmp_path, keys) as robot:
        robot.simulation.partner.place("too_near")
        ending = achieve(robot.learner, "(exists (?i - item) (in-lane ?i))")
        assert ending.success, ending.message
        [parcel] = wanted  # And not the dock, which is larger.
        assert ending.details["steps"] == [f"(bring-to-lane {parcel.name})"]
        assert parcel.position[0] == pytest.approx(0.32, abs=0.02)


def test_a_skill_that_fails_is_not_believed_and_bad_goals_move_nothing(tmp_path):
    with parcel_robot(tmp_path, blind(tmp_path, operators={"bring-to-lane": []})) as robot:
        robot.simulation.partner.place("too_near")
        for goal, code, said in [
            ("tallest", ErrorCode.UNKNOWN_NAME, "Known: ready, default"),
            ("(docked crate)", ErrorCode.BAD_INPUT, "goal:1: at 'crate'"),
        ]:
            ending = achieve(robot.learner, goal)
            assert (ending.code, said in ending.message, ending.robot_actions) == (code, True, 0)
        assert achieve(robot.learner, "default", timeout=0.5).code is ErrorCode.TIMED_OUT
        ending = achieve(robot.learner, "default")
        assert (ending.code, ending.details["steps"]) == (ErrorCode.FAILED, [BRING] + [DOCK] * 4)


def test_a_hand_that_keeps_its_place_can_be_asked_what_it_feels(tmp_path):
    keys = blind(
        tmp_path,
        operators={"dock": {"run": SKILL, "keep": True}},
        tests={"(docked parcel)": {"sensor": "right.force_y", "below": -6}},
    )
    with parcel_robot(tmp_path, keys) as robot:
        robot.simulation.partner.place("too_near")
        assert achieve(robot.learner, "default").details["steps"] == [BRING, DOCK]
        assert robot.arms.feel("right")[1] < -6


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"domain": "nowhere.pddl"}, "nowhere.pddl cannot be read"),
        ({"operators": {"dock": "dok"}}, "planning.operators.dock: Unknown skill or behaviour"),
        ({"operators": {"lift": "nudge_away"}}, "Unknown action 'lift'"),
        ({"operators": {"dock": None}}, "bind dock to a skill"),
        ({"operators": {"dock": {"run": SKILL, "object": "?x"}}}, "Unknown parameter '?x'"),
        ({"states": {"(docked parcel)": "gone"}}, "Unknown state 'gone'"),
        ({"states": {"(docked crate)": "in_lane"}}, "at 'crate': no such object"),
        ({"tests": {"(in-lane parcel)": {"reward": "person"}}}, "perceived in two ways"),
        ({"tests": {"(docked parcel)": {"sensor": "nose", "above": 1}}}, "Unknown sensor 'nose'"),
        ({"goals": {"done": "(doked parcel)"}}, "goals.done:1: at 'doked'"),
        ({"seen": "crate"}, "Unknown type 'crate'"),
    ],
)
def test_a_mistake_in_the_key_is_told_when_the_scenario_is_loaded(tmp_path, changes, said):
    with pytest.raises(BadInputError) as caught:
        _ = Cell(scenario_name=scenario_file(tmp_path, planning(tmp_path, **changes))).scenario
    assert said in str(caught.value)


@pytest.mark.long
def test_through_the_nodes_a_goal_takes_the_arms_from_play(tmp_path):
    keys = blind(tmp_path, operators={"dock": "nudge_left"})
    cell = Cell(scenario_name=scenario_file(tmp_path, keys), memory=tmp_path / "memory")
    with running(cell) as graph, Client(graph.graph.namespace) as other:
        graph.client.place("too_near")
        result = devrobo_json("achieve", "ready", "--namespace", graph.graph.namespace)
        assert (result["steps"], result["robot_actions"]) == ([BRING], 1)
        assert graph.client.do(SKILL).success
        assert (tmp_path / "memory/macros.jsonl").is_file()
        impossible = graph.client.achieve("(and (docked parcel) (in-lane parcel))")
        assert impossible.code is ErrorCode.UNSOLVABLE

        with ThreadPoolExecutor() as pool:
            playing = pool.submit(other.play, SKILL)
            wait_until(lambda: graph.client.status().goal)
            assert graph.client.achieve("default").details["steps"] == [BRING, DOCK]
            assert playing.result().code is ErrorCode.PREEMPTED
