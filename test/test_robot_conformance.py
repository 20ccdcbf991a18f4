"""What behaviours may rely on from any `Robot`: each rig and engine, in process and over ROS."""

import shutil
import time
from dataclasses import replace

import numpy as np
import pytest
import yaml
from graphs import Witness, launched, new_namespace, rig_file, running, wait_until

from devrobo.cell import Cell
from devrobo.config import find_config
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory
from devrobo.scenarios.book.hands import UP
from devrobo.sim.startup import simulate
from devrobo.skills.scenario import Scenario
from devrobo_nodes.ros_robot import RosRobot

GAZEBO, LONG = pytest.mark.gazebo, pytest.mark.long
UPSTREAM = [f"mock {rig} {way}" for rig in ("lwr4", "iiwa14") for way in ("topics", "actions")]
BOTH_ARMS = {"controller": "arms_controller"}


@pytest.fixture(
    scope="module",
    params=[
        "mujoco lwr4 library",
        "mujoco lwr4 topics",
        "mujoco iiwa14 library",
        pytest.param("mujoco lwr4 actions", marks=LONG),
        pytest.param("mujoco iiwa14 actions", marks=LONG),
        pytest.param("gazebo lwr4 library", marks=GAZEBO),
        pytest.param("gazebo lwr4 topics", marks=GAZEBO),
        *UPSTREAM * bool(shutil.which("ros2")),
    ],
)
def setting(request):
    return request.param.split()


def centred_book(folder):
    """The book scenario, with the book where these tests touch it unseen."""
    keys = yaml.safe_load(find_config("scenario", "book").read_text())
    keys["objects"]["book"] |= {"position": [0.44, 0, 0], "position_scatter": 0.01}
    (folder / "centred.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    return str(folder / "centred.yaml")


@pytest.fixture(scope="module")
def robot(setting, tmp_path_factory):
    (backend, name, way), folder = setting, tmp_path_factory.mktemp("cell")
    changes = {"simulated": {"actions": way == "actions"}}
    if setting == ["mujoco", "lwr4", "actions"]:
        changes["arms"] = {"left": BOTH_ARMS, "right": BOTH_ARMS}
    cell = Cell(backend, rig_file(folder, changes, name), centred_book(folder), folder / "memory")
    if way == "library":
        with simulate(cell) as simulation:
            simulation.partner.place("spine_right")
            yield simulation.robot
    elif backend == "mock":
        # From a namespace of its own, where the idle executor's heartbeat does not mix with ours.
        with (
            launched(backend=backend, rig=name, memory=cell.memory) as namespace,
            Witness(new_namespace()) as witness,
        ):
            rig = Rig.load(rig_file(folder, changes, name, prefix=f"{namespace}/sim/"))
            yield connected(RosRobot(witness.node, rig, "real"), way)
    else:
        with running(cell, only=["simulator"]) as graph:
            graph.client.place("spine_right")
            yield connected(RosRobot(graph.witness.node, cell.rig, backend), way)


def connected(robot, way):
    robot.connect(60)
    for arm in robot.rig.arms.values():
        for group in [arm] if arm.hand.gripper else [arm, arm.hand]:
            action = robot.controllers[group.controller].action
            if way == "actions":
                wait_until(action.is_served)
            else:
                action.is_served = lambda: False  # Upstream's controller always offers it.
    return robot


@pytest.fixture
def scenario(robot):
    return Scenario.load("book", robot.rig.name)


@pytest.fixture
def contact(setting):
    if setting[0] == "mock":
        pytest.skip("needs contact, and mock_components feel nothing")


@pytest.fixture
def arms(robot, scenario):
    arms = Arms(robot)
    scenario.park(arms)
    arms.tare()
    return arms


def above_table(arms, height=0.04):
    """Bring the right hand down over bare table."""
    pose = arms.pose("right").shifted([0, -0.1, 0])
    low = pose.shifted((height - pose.position[2]) * UP)
    arms.move({"right": [pose, low]})
    return low


def failure(code, action, *arguments):
    with pytest.raises(DevroboError) as caught:
        action(*arguments)
    assert caught.value.code is code, caught.value
    return str(caught.value)


def rests(arms):
    before = arms.guard.look()
    arms.wait(0.3)
    return np.abs(arms.guard.reading.positions - before.positions).max() < 0.01


def test_readings_come_once_a_period_in_the_rigs_order(robot, arms):
    with arms.recording() as trace:
        arms.wait(0.5)
    assert np.median(np.diff(trace().times)) == pytest.approx(robot.rig.period, rel=0.05)
    assert np.allclose(arms.guard.reading.positions, robot.rig.home, atol=0.01)


def test_a_trace_keeps_the_readings_between_its_motions_and_none_from_before(robot, arms):
    arms.wait(0.1)
    began, ends = arms.guard.look().time, []
    with arms.recording() as recorded:
        for _ in range(5):
            arms.wait(0.1)
            ends.append(arms.guard.reading.time)
    times = recorded().times
    assert (np.diff([began, *times]) > 0).all()
    # The least, since a machine that stalls loses readings.
    assert min(times[times > end][0] - end for end in ends[:-1]) < 1.5 * robot.rig.period


def test_a_free_hand_feels_nothing_whichever_way_it_points(arms):
    pose = arms.pose("left").shifted(0.1 * UP)
    tilt = np.array([[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]])
    arms.move({"left": replace(pose, rotation=tilt @ pose.rotation)})
    arms.wait(0.3)
    assert np.linalg.norm(arms.feel("left")) < 0.8


def test_fingertips_reach_their_targets_within_the_speed_limits(robot, arms):
    targets = {arm: arms.pose(arm).shifted([0.1, 0, 0.15]) for arm in robot.rig.arms}
    start = arms.guard.look()
    arms.move(targets, speed=100)
    end = arms.guard.reading
    arms.wait(0.3)

    top_speeds = [robot.rig.model.limits[joint].velocity for joint in robot.rig.joints]
    assert (np.abs(end.positions - start.positions) / (end.time - start.time) < top_speeds).all()
    for arm, target in targets.items():
        assert np.allclose(arms.pose(arm).position, target.position, atol=0.002)


def test_a_hand_takes_its_postures(robot, arms):
    hand = robot.rig.arm("right").hand
    arms.move({"right": replace(arms.pose("right").shifted(0.1 * UP), posture="open")})
    arms.wait(0.3)
    reached = arms.guard.reading.positions[robot.rig.span(hand)]
    assert np.allclose(reached, hand.posture("open"), atol=0.02)


def touch_book_from_above(arms):
    over = replace(arms.pose("right"), position=np.array([0.44, -0.02, 0.08]))
    arms.move({"right": over})
    assert arms.touch({"right": over.shifted(-0.06 * UP)}, force=5, speed=0.03)
    return replace(over, position=arms.pose("right").position)


@pytest.mark.usefixtures("contact")
def test_contact_ends_a_guarded_touch_and_an_offset_sets_the_force(arms):
    contact = touch_book_from_above(arms)
    hand = arms.rig.arm("right").hand
    lowest = min(arms.pose("right", tip).position[2] for tip in hand.tips)
    assert 0.036 < lowest - hand.tip_radius + 0.001 < 0.046

    arms.move({"right": contact.pressing(-15 * UP)})
    arms.wait(0.2)
    assert arms.feel("right")[2] == pytest.approx(15, abs=4)


@pytest.mark.usefixtures("contact")
def test_contact_is_felt_as_soon_by_a_slow_reader_as_by_a_quick_one(
    robot, arms, scenario, monkeypatch
):
    def overshoot():
        with arms.recording() as trace:
            touch_book_from_above(arms)
            arms.wait(0.2)
        scenario.park(arms)
        return np.abs(trace().wrenches[:, 8]).max()

    def slow_read():
        if arms.pose("right").position[2] < 0.065:
            time.sleep(0.015)  # Slower than real time, as on a machine that is overloaded.
        return read()

    quick, read = overshoot(), robot.read
    monkeypatch.setattr(robot, "read", slow_read)
    assert overshoot() == pytest.approx(quick, abs=6)


@pytest.mark.usefixtures("contact")
def test_excess_contact_force_stops_the_arm_and_relieves_it(arms):
    contact = touch_book_from_above(arms)
    crushing = contact.shifted(-0.025 * UP).pressing(-arms.rig.limits.force * UP)

    message = failure(ErrorCode.EXCESS_FORCE, arms.move, {"right": crushing}, 0.01)

    assert "right wrist" in message
    assert rests(arms)
    assert np.linalg.norm(arms.feel("right")) < arms.rig.limits.force / 2


def test_a_touch_that_meets_nothing_says_so(arms):
    assert not arms.touch({"right": above_table(arms).shifted(-0.015 * UP)}, force=5)


def test_an_interrupt_stops_the_arm_short(robot, arms, monkeypatch):
    start, read = arms.pose("left"), robot.read
    moment = arms.guard.look().time + 0.7

    def read_and_interrupt():
        if (reading := read()).time > moment:
            arms.guard.interrupt(DevroboError(ErrorCode.CANCELLED, "Enough."))
        return reading

    monkeypatch.setattr(robot, "read", read_and_interrupt)
    failure(ErrorCode.CANCELLED, arms.move, {"left": start.shifted(0.3 * UP)}, 0.15)
    monkeypatch.undo()
    arms.guard.resume()

    assert rests(arms)
    assert 0.03 < arms.pose("left").position[2] - start.position[2] < 0.12


@pytest.mark.parametrize(
    ("offset", "expected"),
    [
        ([0, 0, -0.2], "table"),
        ([1, 0, 0], "cannot reach"),
        ([np.nan, 0, 0], "not finite"),
    ],
)
def test_an_unsafe_motion_is_never_started(robot, arms, offset, expected):
    target = arms.pose("right").shifted(offset)
    assert expected in failure(ErrorCode.UNSAFE_MOTION, arms.move, {"right": target})
    assert np.allclose(arms.guard.look().positions, robot.rig.home, atol=0.01)


def test_the_hands_are_never_sent_into_each_other(arms):
    middle = (arms.pose("left").position + arms.pose("right").position) / 2
    targets = {arm: replace(arms.pose(arm), position=middle) for arm in arms.rig.arms}
    assert "left_" in failure(ErrorCode.UNSAFE_MOTION, arms.move, targets)


def test_a_trajectory_that_starts_elsewhere_is_never_sent(robot, arms):
    elsewhere = np.tile(robot.rig.home + 0.3, (2, 1))
    jump = Trajectory(robot.rig.joints, np.array([0.0, 1.0]), elsewhere)
    assert "not at the start" in failure(ErrorCode.CONTROLLER_FAULT, arms.guard.run, jump)
    assert rests(arms)
