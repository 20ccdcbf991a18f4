"""The `real` backend, attached to a simulator that stands in for a cell's drivers."""

import itertools
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import WrenchStamped
from graphs import Witness, attached, devrobo, devrobo_json, new_namespace, running, wait_until
from parcels import SKILL, scenario_file
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.latch import Latch
from devrobo_msgs.msg import Heartbeat
from devrobo_msgs.srv import PlaceObject, Push
from devrobo_nodes.client import Client
from devrobo_nodes.conversions import JointGatherer, to_seconds
from devrobo_nodes.specs import Graph, own_node
from devrobo_nodes.supervisor import Supervisor

MORE = {
    "rest": {"function": "devrobo.skills.parking:rise_and_go_home", "contact": False},
    "press_on": {"function": "pressing:press_on"},
}
PRESSING = """
import os, signal
from parcel_moves import at

def press_on(arms):
    def die(felt):
        if abs(felt[1][1, 2]) > 12:
            os.kill(os.getpid(), signal.SIGKILL)

    arms.move(at(arms, 0.44, 0, 0.06))
    with arms.watched_by(die):  # Left alone, this would go on past the force limit.
        arms.touch(at(arms, 0.44, 0, 0.011), force=50, speed=0.015)
"""


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cell")
    (folder / "pressing.py").write_text(PRESSING)
    with attached(folder, scenario=scenario_file(folder, {"behaviours": MORE})) as (cell, drivers):
        cell.drivers = drivers
        yield cell


def in_background(real, call):
    def run():
        with Client(real.graph.namespace) as client:
            return call(client)

    return ThreadPoolExecutor(1).submit(run)


def asked(real, words):
    return wait_until(lambda: words in real.client.status().prompt)


def show_compliance(real):
    checking = in_background(real, Client.check_compliance)
    for arm in ("left", "right"):
        asked(real, f"Push the {arm} hand")
        real.client.call(
            Push, "sim/push", link=f"{arm}_sdh_palm_link", force={"x": 20}, seconds=0.8
        )
    assert checking.result(60).success
    wait_until(real.witness.arms_rest)


@pytest.fixture
def ready(real):
    real.client.clear_stop()
    if not real.client.status().compliant:
        show_compliance(real)
    real.client.arm(1.0)
    return real


def test_it_starts_disarmed_and_touches_nothing_until_it_is_shown_compliant(real):
    where = "--namespace", real.graph.namespace
    assert real.client.do(SKILL).code is ErrorCode.DISARMED
    assert devrobo_json("arm", *where)["message"] == "Armed, at 25% speed."
    for ending in (real.client.do(SKILL), real.client.play(SKILL), real.client.calibrate()):
        assert (ending.code, ending.robot_actions) == (ErrorCode.UNCHECKED, 0)
    assert real.client.do("rest").success

    levels = {f["subject"]: f["level"] for f in devrobo_json("doctor", *where)["findings"]}
    assert (levels["compliance"], levels["left wrench"], levels["joint states"]) == (
        "warning",
        "ok",
        "ok",
    )

    show_compliance(real)
    status = real.client.status()
    assert (status.compliant, status.speed) == (True, 0)  # Someone has been in the cell.


def test_a_stop_is_latched_until_it_is_cleared(ready):
    ready.client.stop()
    assert ready.client.do("rest").code is ErrorCode.FAULTED
    with pytest.raises(DevroboError, match="devrobo clear"):
        ready.client.arm()
    assert "stopped on request" in devrobo("clear", "--namespace", ready.graph.namespace).stdout
    assert ready.client.do("rest").code is ErrorCode.DISARMED
    ready.client.arm()
    assert ready.client.do("rest").success


def test_the_arms_hold_still_while_a_person_is_asked_in(ready):
    with pytest.raises(DevroboError, match="Nothing is waiting"):
        ready.client.confirm()
    playing = in_background(ready, lambda client: client.play(SKILL))
    asked(ready, "Lay the scene out in the state")

    assert ready.witness.arms_rest(0.5)
    assert ready.client.do("rest").code is ErrorCode.BUSY
    first = ready.client.status().prompt
    devrobo_json("confirm", "--namespace", ready.graph.namespace)
    wait_until(lambda: ready.client.status().prompt not in ("", first))

    ready.client.call(CancelGoal, "play/_action/cancel_goal")
    assert (playing.result(60).code, playing.result().robot_actions) == (ErrorCode.CANCELLED, 1)
    assert "has not confirmed" in ready.client.do("rest").message


def test_a_stop_reaches_the_executor_though_the_watchdog_has_hung(ready):
    watchdog = ready.nodes.processes["watchdog"].pid
    os.kill(watchdog, signal.SIGSTOP)
    try:
        stopping = in_background(ready, Client.stop)
        wait_until(lambda: ready.client.status().latched)
    finally:
        os.kill(watchdog, signal.SIGCONT)
    assert stopping.result(60) == "The arms are holding still."


def test_a_driver_that_falls_silent_between_goals_disarms(ready):
    drivers = ready.drivers.nodes.processes["simulator"].pid
    os.kill(drivers, signal.SIGSTOP)
    try:
        wait_until(lambda: not ready.client.status().speed)
        with pytest.raises(DevroboError, match="Nothing arrives"):
            ready.client.arm()
    finally:
        os.kill(drivers, signal.SIGCONT)
    assert "Nothing arrives" in ready.client.do("rest").message
    assert not ready.client.status().compliant


def test_killing_the_executor_in_mid_press_leaves_the_arm_near_and_within_its_force(ready, rig):
    witness, joints, wrenches = ready.witness, [], []
    ready.client.call(PlaceObject, "place_object_for_play", state="in_lane")
    topic = "sim/right_wrench_broadcaster/wrench"
    witness.node.create_subscription(WrenchStamped, topic, wrenches.append, 2000)
    witness.node.create_subscription(JointState, "sim/joint_states", joints.append, 2000)
    in_background(ready, lambda client: client.do("press_on"))
    witness.spin_until(lambda: ready.nodes.processes["skill_executor"].poll() is not None)
    end = to_seconds(witness.listen(JointState, "sim/joint_states", bool)[-1].header.stamp) + 2
    witness.spin_until(lambda: to_seconds(joints[-1].header.stamp) > end)

    killed = next(to_seconds(m.header.stamp) for m in wrenches if abs(m.wrench.force.z) > 12)
    forces = [message.wrench.force for message in wrenches]
    gatherer, kinematics, tips = JointGatherer(rig.joints), Kinematics(rig), []
    for message in (m for m in joints if to_seconds(m.header.stamp) >= killed):
        gatherer.take(message)
        tips.append(kinematics.pose(gatherer.positions, "right", "fingers")[0])
    assert np.linalg.norm(tips - tips[0], axis=1).max() < 0.01
    assert max(np.linalg.norm([f.x, f.y, f.z]) for f in forces) < rig.limits.force
    assert abs(forces[-1].z) < 25


def test_an_executor_that_is_restarted_is_disarmed_and_knows_of_the_stop(real):
    real.nodes.processes["skill_executor"].kill()
    real.client.stop()
    real.nodes.processes["skill_executor"].wait()
    real.nodes.check()
    assert real.client.do("rest").code is ErrorCode.FAULTED
    status = real.client.status()
    assert (status.speed, status.compliant) == (0, False)
    assert real.witness.arms_rest()


def test_the_watchdog_holds_arms_whose_drivers_publish_apart_though_a_hand_is_silent(rig, tmp_path):
    with running(Cell(memory=tmp_path), only=["watchdog"]) as graph:
        node, held = graph.witness.node, {}
        publisher = node.create_publisher(JointState, "sim/joint_states", 10)
        for name, arm in rig.arms.items():
            topic = f"sim/{arm.controller}/joint_trajectory"
            node.create_subscription(JointTrajectory, topic, partial(held.__setitem__, name), 10)

        def publish():
            for arm in rig.arms.values():
                publisher.publish(JointState(name=arm.joints, position=arm.home))

        node.create_timer(0.01, publish)
        stop = node.create_client(Trigger, "stop")
        graph.witness.spin_until(stop.service_is_ready)
        stop.call_async(Trigger.Request())
        graph.witness.spin_until(lambda: len(held) == 2)

    assert all(list(held[name].points[0].positions) == arm.home for name, arm in rig.arms.items())


def test_the_watchdog_latches_a_stop_before_its_lapse_if_a_force_builds_up(rig, tmp_path):
    watchdog = own_node("watchdog", {"backend": "real", "memory": str(tmp_path)})
    graph = Graph(new_namespace(), tmp_path, [watchdog], [], {})
    with Supervisor(graph), Witness(graph.namespace) as witness:
        node, arm, stalled = witness.node, rig.arms["right"], Heartbeat(moving=True)
        joints, wrench = JointState(name=rig.joints, position=rig.home), WrenchStamped()
        topics = {rig.joint_states: joints, arm.wrench: wrench, "executor_heartbeat": stalled}
        publishers = {node.create_publisher(type(m), t, 1): m for t, m in topics.items()}

        def publish():
            for publisher, message in publishers.items():
                publisher.publish(message)

        def press():
            joints.header.stamp.nanosec = stalled.seen.nanosec + 50_000_000
            wrench.wrench.force.z += 10

        def progress():
            stalled.seen.nanosec = joints.header.stamp.nanosec = stalled.seen.nanosec + 1

        node.create_timer(0.01, publish)
        for step in itertools.cycle([progress, press]):  # Until the watchdog has seen both in turn.
            step()
            end = time.monotonic() + 0.2
            witness.spin_until(lambda: time.monotonic() > end)  # noqa: B023
            if reason := Latch(tmp_path).reason:
                break
            assert wrench.wrench.force.z < 1500
    assert "heartbeat lapsed" in reason
