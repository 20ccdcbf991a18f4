"""The node graph as callers meet it: real processes, real DDS, real physics."""

import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from diagnostic_msgs.msg import DiagnosticArray
from graphs import NODES, devrobo, devrobo_json, running
from rcl_interfaces.srv import DescribeParameters, ListParameters
from rclpy.action import ActionClient
from rclpy.qos import qos_profile_action_status_default
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image
from visualization_msgs.msg import MarkerArray

from devrobo.cell import Cell
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo_msgs import msg
from devrobo_msgs.action import ExecuteSkill, Play
from devrobo_msgs.srv import FindPath, Judge
from devrobo_nodes.client import Client
from devrobo_nodes.parameters import PARAMETERS

SKILL = "grasp_book"
FINAL = {GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_CANCELED, GoalStatus.STATUS_ABORTED}


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    """Untrained, and in the usual namespace."""
    with running(Cell(memory=tmp_path_factory.mktemp("it's a: memory #é")), "/devrobo") as graph:
        yield graph


@pytest.fixture(scope="module")
def execute(up):
    client = ActionClient(up.witness.node, ExecuteSkill, "execute_skill")
    assert client.wait_for_server(30)
    return client


def start_moving(up, client, goal):
    feedback = []
    handle = up.witness.answer(client.send_goal_async(goal, feedback.append))
    up.witness.spin_until(lambda: feedback)
    return handle


def test_the_error_codes_of_the_interface_are_the_librarys():
    constants = {
        name: getattr(msg.ErrorCode, name) for name in dir(msg.ErrorCode) if name.isupper()
    }
    constants.pop("SLOT_TYPES")
    public = {name: value for name, value in constants.items() if not name.startswith("_")}
    assert public == {code.name: code.value for code in ErrorCode}


def test_an_untrained_skill_works_in_the_state_that_was_taught_alone(up):
    up.client.place("spine_left")
    failed = up.client.do(SKILL)
    assert (failed.code, failed.robot_actions) == (ErrorCode.UNTRAINED, 1)
    assert "devrobo play grasp_book" in failed.message

    up.client.place("spine_right")
    assert up.client.do(SKILL).success
    assert up.client.call(Judge, "sim/judge", skill=SKILL).success


def test_a_skill_called_twice_puts_the_book_down_in_between(up):
    up.client.place("spine_right")
    assert [up.client.do(SKILL).success for _ in range(2)] == [True, True]


def test_the_plain_rclpy_example_calls_the_skill(up):
    up.client.place("spine_right")
    example = Path(__file__).parents[1] / "examples/call_skill.py"
    finished = subprocess.run(
        [sys.executable, example], capture_output=True, text=True, timeout=120
    )
    assert finished.returncode == 0, finished.stderr
    assert "grasp_book succeeded." in finished.stdout


def test_unknown_names_list_the_known_ones(up):
    assert up.client.play("juggle").message == "Unknown skill 'juggle'. Known: grasp_book."
    assert "Known: grasp_book, turn_90" in up.client.do("juggle").message
    with pytest.raises(BadInputError, match="Known: spine_right, spine_far"):
        up.client.place("upright")
    with pytest.raises(BadInputError, match="Known: spine_right, spine_far"):
        up.client.call(FindPath, "find_path", start="upright", goal="spine_far")
    assert devrobo_json("do", "juggle", status=2)["error"] == "UNKNOWN_NAME"


def test_busy_arms_refuse_a_second_goal_and_stop_ends_the_first(up):
    play = ActionClient(up.witness.node, Play, "play")
    assert play.wait_for_server(30)
    handle = start_moving(up, play, Play.Goal(skill=SKILL))

    refused = up.client.play(SKILL)
    assert refused.code is ErrorCode.BUSY
    assert "play grasp_book" in refused.message
    assert up.client.status().goal == "play grasp_book"
    with pytest.raises(DevroboError, match="would learn something false"):
        up.client.place()

    assert up.client.stop() == "The arms are holding still."
    assert up.witness.arms_rest()
    outcome = up.witness.answer(handle.get_result_async())
    assert outcome.status == GoalStatus.STATUS_ABORTED
    assert outcome.result.error_code == ErrorCode.STOPPED


def test_what_a_listener_raises_cancels_the_goal(up):
    def give_up(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        up.client.play(SKILL, listener=give_up)
    assert up.client.status().goal == ""
    assert up.witness.arms_rest()


@pytest.mark.long
def test_two_hundred_cancels_each_leave_one_final_state_and_still_arms(up, execute):
    witness, draw, finals = up.witness, random.Random(0), defaultdict(set)
    cancel = witness.node.create_client(CancelGoal, "execute_skill/_action/cancel_goal")
    assert cancel.wait_for_service(30)

    def note(update):
        for goal in update.status_list:
            finals[bytes(goal.goal_info.goal_id.uuid)] |= {goal.status} & FINAL

    topic = "execute_skill/_action/status"
    witness.node.create_subscription(
        GoalStatusArray, topic, note, qos_profile_action_status_default
    )
    endings, duration = defaultdict(int), 1.0
    for round_ in range(200):
        moment = ("unaccepted", "moving", "moving", "unaccepted", "ending")[round_ % 5]
        up.client.place("spine_left")
        began = time.monotonic()
        sent = execute.send_goal_async(ExecuteSkill.Goal(skill=SKILL))
        if moment == "unaccepted":
            # An empty request cancels all goals, and may overtake the one just sent.
            witness.answer(cancel.call_async(CancelGoal.Request()))
        handle = witness.answer(sent)
        result = handle.get_result_async()
        share = {"unaccepted": 0, "moving": draw.uniform(0, 0.3), "ending": draw.uniform(0.8, 1.2)}
        due = began + share[moment] * duration
        witness.spin_until(lambda: result.done() or time.monotonic() > due)  # noqa: B023
        handle.cancel_goal_async()
        outcome = witness.answer(result)

        if moment == "ending":  # Home in on the moment of completion.
            duration *= 1.15 if outcome.result.error_code == ErrorCode.CANCELLED else 0.87
        endings[outcome.result.error_code] += 1
        key = bytes(handle.goal_id.uuid)
        witness.spin_until(lambda: finals[key])  # noqa: B023
        assert finals[key] == {outcome.status}
        if outcome.result.error_code == ErrorCode.CANCELLED:
            assert outcome.status == GoalStatus.STATUS_CANCELED
        assert witness.arms_rest(0.08)

    assert all(len(states) == 1 for states in finals.values())
    assert set(endings) == {ErrorCode.CANCELLED, ErrorCode.UNTRAINED}


@pytest.mark.parametrize("node", NODES)
def test_each_parameter_has_a_description(up, node):
    names = up.client.call(ListParameters, f"{node}/list_parameters").result.names
    ours = [name for name in names if name in PARAMETERS]
    described = up.client.call(DescribeParameters, f"{node}/describe_parameters", names=ours)
    assert ours
    assert all(descriptor.description for descriptor in described.descriptors)


def test_the_clock_diagnostics_and_markers_are_published(up):
    def from_all(heard):
        return {report.status[0].name for report in heard} >= {f"/devrobo/{n}" for n in NODES}

    first, *_, last = up.witness.listen(Clock, "/clock", lambda heard: len(heard) > 3)
    assert (last.clock.sec, last.clock.nanosec) > (first.clock.sec, first.clock.nanosec)
    reports = up.witness.listen(DiagnosticArray, "/diagnostics", from_all)
    stamp = next(r.header.stamp for r in reports if r.status[0].name.endswith("skill_executor"))
    assert abs(stamp.sec - last.clock.sec) < 600  # Simulated time, and not the date.
    up.client.do("juggle")
    [markers, *_] = up.witness.listen(
        MarkerArray, "markers", bool, qos_profile_action_status_default
    )
    assert markers.markers[0].text


def test_the_depth_camera_sees_the_book_on_the_table(up, rig):
    up.client.place("spine_left")
    up.client.do(SKILL)
    [image, *_] = up.witness.listen(Image, f"sim/{rig.camera.depth}", bool)
    [info, *_] = up.witness.listen(CameraInfo, f"sim/{rig.camera.info}", bool)
    depth = np.frombuffer(image.data, np.float32).reshape(image.height, image.width)
    middle = np.nanmedian(depth[round(info.k[5]) - 2 :, round(info.k[2]) - 2 :][:5, :5])
    assert (image.encoding, image.header.frame_id) == ("32FC1", info.header.frame_id)
    assert np.nanmedian(depth) - middle == pytest.approx(0.04, abs=0.006)


def test_a_simulation_commands_nothing_outside_its_own_corner(up):
    topics = dict(up.witness.node.get_topic_names_and_types())
    commands = [name for name, kinds in topics.items() if "JointTrajectory" in kinds[0]]
    assert len(commands) == 4
    assert all(name.startswith("/devrobo/sim/") for name in commands)


def test_a_second_graph_needs_its_own_namespace_and_memory(up, tmp_path):
    same_namespace = devrobo("up", "book", "--memory", tmp_path)
    assert same_namespace.returncode == 1
    assert "already running in the namespace /devrobo" in same_namespace.stderr
    same_memory = devrobo("up", "book", "--memory", up.graph.memory, "--namespace", "other")
    assert same_memory.returncode == 2
    assert "locked by another `devrobo up`" in same_memory.stderr


@pytest.mark.long
def test_two_simulations_side_by_side_leave_each_other_alone(up, tmp_path):
    with running(Cell(memory=tmp_path)) as other:
        before = up.witness.joints(0.05)[-1]
        other.client.place("spine_right")
        assert other.client.do(SKILL).success
        assert abs(up.witness.joints(0.05)[-1] - before).max() < 0.005
        assert up.witness.node.count_publishers("/clock") == 1


def test_without_a_graph_a_client_says_how_to_start_one():
    with Client("/nobody") as client, pytest.raises(DevroboError, match="devrobo up") as caught:
        client.do(SKILL)
    assert caught.value.code is ErrorCode.PEER_LOST
