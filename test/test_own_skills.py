"""The tutorial's files on the nodes, and a scenario that calls other nodes and asks a person."""

import os
import pty
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from graphs import DEVROBO, Witness, devrobo, devrobo_json, new_namespace, running, wait_until
from parcels import EXAMPLES, SKILL, push, scenario_file
from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future
from std_srvs.srv import Trigger

from devrobo.cell import Cell
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo_msgs.action import Play, Teach
from devrobo_msgs.srv import Push
from devrobo_nodes.client import Client
from devrobo_nodes.fields import filled


def python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, text=True, timeout=200)


def test_the_tutorial_shows_its_files_as_they_are():
    page = (Path(__file__).parents[1] / "docs/tutorial.md").read_text()
    blocks = re.findall(r"```(?:yaml|python)\n(.*?)```", page, re.DOTALL)
    assert {path.read_text() for path in (EXAMPLES / "parcel").glob("*.*")} <= set(blocks)


@pytest.mark.long
def test_the_tutorials_skill_is_learned_and_called_from_a_node_and_from_a_tree(tmp_path):
    cell = Cell(scenario_name=str(EXAMPLES / "parcel/parcel.yaml"), memory=tmp_path)
    with running(cell, "/devrobo") as graph:
        assert [(s.name, s.trained) for s in graph.client.skills()] == [(SKILL, False)]
        graph.client.place("too_near")
        tree = python(EXAMPLES / "behaviour_tree.py", SKILL)
        assert "is not trained yet" in tree
        assert "Nothing is left to learn" in tree

        devrobo_json("place", "too_near")
        graph.client.do("nudge_left")
        assert python(EXAMPLES / "parcel/caller.py") == f"{SKILL} succeeded.\n"
        [skill] = graph.client.skills()
        assert (skill.finished, skill.performances, skill.successes) == (True, 3, 2)
        assert skill.expected_success > 0.85

        assert "retracted: 1" in devrobo_json("forget", "--last-reward")["message"]
        assert graph.client.skills()[0].performances == 2


class Conveyor:
    """Another lab's node. Any action type will do, so it borrows one of ours."""

    def __init__(self, node):
        self.goals, self.is_docked, self.cancelled = [], False, Future()
        self.server = ActionServer(node, Teach, "conveyor", self.run, cancel_callback=self.cancel)
        node.create_service(
            Trigger, "is_docked", lambda *_: Trigger.Response(success=self.is_docked)
        )

    def cancel(self, _):
        self.cancelled.set_result(True)
        return CancelResponse.ACCEPT

    async def run(self, handle):
        self.goals.append((handle.request.behaviour, handle.request.seconds))
        if handle.request.behaviour == "for ever":
            await self.cancelled
        handle.succeed() if handle.request.behaviour == "on" else handle.abort()
        return Teach.Result(success=True)


def conveying(behaviour, **more):
    goal = {"behaviour": behaviour, "seconds": 2}
    return {
        "action": {"name": "conveyor", "type": "devrobo_msgs/action/Teach", "goal": goal, **more}
    }


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder, namespace = tmp_path_factory.mktemp("lab"), new_namespace()
    more = {
        "behaviours": {
            "convey": conveying("on"),
            "jam": conveying("jam"),
            "dawdle": conveying("for ever", timeout=0.5),
            "wave": {"motion": "wave.json"},
        },
        "skills": {
            "feed": {"basic": conveying("on"), "success": {"service": "is_docked"}},
            "please": {"basic": push([0.4, -0.2], [0.41, -0.2]), "success": {"reward": "person"}},
        },
    }
    cell = Cell(scenario_name=scenario_file(folder, more), memory=folder / "memory")
    with Witness(namespace) as other, running(cell, namespace) as graph:
        graph.conveyor, graph.folder, done = Conveyor(other.node), folder, threading.Event()
        graph.where = "--namespace", namespace
        spinning = threading.Thread(target=other.spin_until, args=(done.is_set, 600))
        spinning.start()
        yield graph
        done.set()
        spinning.join()
        graph.conveyor.server.destroy()


def in_background(lab, call):
    def run():
        with Client(lab.graph.namespace) as client:
            return call(client)

    return ThreadPoolExecutor(1).submit(run)


def test_a_behaviour_may_be_another_nodes_action_and_success_its_service(lab):
    assert lab.client.do("convey").success
    assert lab.conveyor.goals == [("on", 2.0)]
    assert lab.client.do("jam").message == "jam failed. conveyor did not succeed."
    assert lab.client.do("dawdle").code is ErrorCode.TIMED_OUT
    wait_until(lab.conveyor.cancelled.done)

    assert lab.client.do("feed").code is ErrorCode.UNTRAINED
    lab.conveyor.is_docked = True
    assert lab.client.do("feed").success


def test_a_person_rewards_on_a_topic_or_at_the_terminal(lab):
    with pytest.raises(DevroboError, match="not waiting for a reward"):
        lab.client.reward(True)
    doing = in_background(lab, lambda client: client.do("please"))
    wait_until(lambda: lab.client.status().prompt == "Did please succeed?")
    devrobo_json("reward", "No", *lab.where)
    assert doing.result(60).code is ErrorCode.UNTRAINED

    keyboard, terminal = pty.openpty()
    command, pipe = [*DEVROBO, "do", "please", *lab.where], subprocess.PIPE
    with subprocess.Popen(command, stdin=terminal, stdout=pipe, stderr=pipe, text=True) as do:
        os.write(keyboard, b"n\n")  # Typed before the question, so it is no answer to it.
        while "[y/n]" not in do.stderr.readline():
            assert do.poll() is None
        os.write(keyboard, b"y\n")
        assert do.communicate(timeout=60)[0] == "please succeeded.\n"


def test_a_motion_is_taught_by_pushing_the_simulated_arm_and_replayed_slowly(lab):
    home = lab.witness.joints(0)[-1]
    teaching = ThreadPoolExecutor(1).submit(devrobo, "teach", "wave", "--replay", *lab.where)
    wait_until(lambda: "Guide the arms" in lab.client.status().prompt)
    lab.client.call(Push, "sim/push", link="left_arm_6_link", force={"z": 25}, seconds=0.8)
    lab.client.set_posture("left", "open")
    assert abs(lab.witness.joints(1.2)[-1] - home).max() > 0.05
    lab.client.confirm()

    finished = teaching.result(120)
    assert finished.stdout == "wave has run.\n", finished.stderr
    assert str(lab.folder / "wave.json") in finished.stderr


def test_a_skill_interrupts_play_between_two_robot_actions(lab):
    playing = in_background(lab, lambda client: client.play(SKILL, rollouts=1000))
    wait_until(lambda: lab.client.status().goal)
    time.sleep(0.3)
    assert lab.client.play(SKILL).code is lab.client.do("misspelt").code is ErrorCode.BUSY

    assert lab.client.do("convey").success

    assert playing.result(60).code is ErrorCode.PREEMPTED
    log = devrobo_json("log", *lab.where, "--last", playing.result().robot_actions + 1)["actions"]
    assert not any(action["error"] for action in log)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"skil": "x"}, "Unknown field 'skil'. Known: skill, max_actions"),
        ({"max_actions": -1}, "max_actions"),
        ({"max_actions": "many"}, "max_actions takes a uint32"),
        ({"unattended": "yes"}, "unattended takes a boolean"),
    ],
)
def test_a_goal_that_does_not_fit_its_type_is_refused(values, expected):
    with pytest.raises(BadInputError, match=expected):
        filled(Play.Goal, values)
