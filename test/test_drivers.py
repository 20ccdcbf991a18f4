"""The ROS `Robot` and its guard against drivers that misbehave, over real DDS."""

import threading
import time
from contextlib import closing
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

import numpy as np
import pytest
from geometry_msgs.msg import WrenchStamped
from graphs import Witness, new_namespace, wait_until
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.rig import Rig
from devrobo_nodes.conversions import floats, to_stamp
from devrobo_nodes.ros_robot import RosRobot
from devrobo_nodes.streams import Stream


class FrozenDriver:
    """A robot that stays at home whatever it is told. Its joints come shuffled, with no speeds."""

    def __init__(self, node, rig):
        self.rig, self.force, self.positions = rig, 0.0, rig.home.copy()
        self.pause = 0
        self.frames, self.wrench_clock, self.is_split = {}, 0.0, False
        self.has_wrenches = self.has_joints = True
        self.commands = {
            name: Stream(node, JointTrajectory, f"sim/{name}/joint_trajectory", 100)
            for name in rig.controllers
        }
        self._joints = node.create_publisher(JointState, f"sim/{rig.joint_states}", 10)
        self._wrenches = [
            (node.create_publisher(WrenchStamped, f"sim/{arm.wrench}", 10), arm.hand.frame)
            for arm in rig.arms.values()
        ]
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._publish)
        self._thread.start()

    def close(self):
        self._done.set()
        self._thread.join()

    def last_command(self, controller):
        return list(iter(self.commands[controller].take, None))[-1:]

    def _publish(self):
        order, ticks = np.random.default_rng(0).permutation(len(self.rig.joints)), 0
        names = ["someone_elses_joint", *(self.rig.joints[index] for index in order)]
        while not self._done.wait(self.rig.period / 2):
            pause, self.pause = self.pause, 0
            ticks += 1 + pause
            joints = JointState(name=names, position=floats([9, *self.positions[order]]))
            wrench = WrenchStamped()
            joints.header.stamp = to_stamp(1e9 + ticks * self.rig.period)
            wrench.wrench.force.z = self.force
            wrench.header.stamp = to_stamp(1e9 + ticks * self.rig.period + self.wrench_clock)
            if pause:
                self._joints.publish(joints)
                time.sleep(0.003)
            for publisher, frame in self._wrenches * self.has_wrenches:
                wrench.header.frame_id = self.frames.get(frame, frame)
                publisher.publish(wrench)
            if self.is_split:  # As if from a second driver, a little behind the first.
                rest = JointState(name=names[15:], position=joints.position[15:])
                rest.header.stamp = to_stamp(1e9 + (ticks - 2.5) * self.rig.period)
                joints.name, joints.position = names[:15], joints.position[:15]
                self._joints.publish(rest)
            if self.has_joints:
                self._joints.publish(joints)


@pytest.fixture
def cell(rig):
    with Witness(new_namespace()) as witness, closing(FrozenDriver(witness.node, rig)) as driver:
        robot = RosRobot(witness.node, rig, "mock")
        robot.connect(30)
        robot.patience = 1
        yield driver, Arms(robot)


def test_joints_are_read_by_name(cell, rig):
    _, arms = cell
    assert (arms.guard.look().positions == rig.home).all()


def test_joint_states_from_two_publishers_never_turn_time_back(cell):
    driver, arms = cell
    driver.is_split = True
    arms.wait(0.1)
    with arms.recording() as trace:
        arms.wait(0.2)
    assert (np.diff(trace().times) > 0).all()


def test_a_wrench_that_follows_its_joint_state_after_a_pause_is_not_missed(cell):
    driver, arms = cell
    start = arms.guard.look().time
    with arms.watched_by(lambda felt: felt[0] < start + 0.2 and setattr(driver, "pause", 20)):
        arms.wait(0.6)
    assert arms.guard.reading.time > start + 0.6


def test_a_bias_is_tared_away_and_a_load_is_not(cell):
    driver, arms = cell
    driver.force = 8.0
    arms.tare()
    assert np.allclose(arms.feel("left"), 0)
    driver.force = 25.0
    with pytest.raises(DevroboError, match="reads 25 N while its hand should be free"):
        arms.tare()


@pytest.mark.parametrize(
    ("defect", "code", "expected"),
    [
        ({"force": float("nan")}, ErrorCode.SENSOR_FAULT, "A wrench is not a number"),
        ({"positions": np.full(28, np.nan)}, ErrorCode.SENSOR_FAULT, "A joint position is not"),
        ({"has_wrenches": False}, ErrorCode.SENSOR_FAULT, "left_wrench_broadcaster/wrench"),
        ({"has_joints": False}, ErrorCode.SENSOR_FAULT, "sim/joint_states"),
        ({"force": 61.0}, ErrorCode.EXCESS_FORCE, "left wrist felt 61 N"),
        ({"wrench_clock": -5}, ErrorCode.SENSOR_FAULT, "stamps lag"),
        ({"frames": {"left_sdh_palm_link": "world"}}, ErrorCode.SENSOR_FAULT, "frame 'world'"),
        ({"frames": {"left_sdh_palm_link": ""}}, ErrorCode.SENSOR_FAULT, "no link fixed to"),
        ({}, ErrorCode.CONTROLLER_FAULT, "did not follow"),
    ],
)
def test_a_defect_in_mid_motion_is_named_and_the_arms_are_held(cell, rig, defect, code, expected):
    driver, arms = cell

    def spoil():
        wait_until(lambda: driver.last_command("right_arm_controller"))
        vars(driver).update(defect)

    spoiler = threading.Thread(target=spoil)
    spoiler.start()
    with pytest.raises(DevroboError, match=expected) as caught:
        arms.move({"left": arms.pose("left").shifted([0, 0, 0.3])}, speed=0.05)
    spoiler.join()

    assert caught.value.code is code
    time.sleep(0.1)
    [holding] = driver.last_command("left_arm_controller")
    assert [list(point.positions) for point in holding.points] == [rig.arm("left").home]


def test_a_wrench_whose_clock_is_ahead_is_still_felt_at_once_and_missed(cell):
    driver, arms = cell
    driver.wrench_clock = 60.0
    arms.wait(0.1)
    driver.force = 9.0
    arms.wait(0.1)
    assert arms.guard.reading.wrenches[0, 2] == 9.0
    driver.has_wrenches = False
    with pytest.raises(DevroboError, match="Nothing arrives"):
        arms.wait(30)


def test_a_wrench_in_another_frame_of_the_wrist_is_moved_into_the_hands(tmp_path):
    urdf = ElementTree.fromstring(Rig.load().model.urdf)
    SubElement(urdf, "link", name="sensor")
    mount = SubElement(urdf, "joint", name="sensor_joint", type="fixed")
    SubElement(mount, "parent", link="left_sdh_palm_link")
    SubElement(mount, "child", link="sensor")
    SubElement(mount, "origin", xyz="0 0 -0.1", rpy=f"0 {np.pi / 2} 0")  # Its z is the hand's x.
    ElementTree.ElementTree(urdf).write(tmp_path / "cell.urdf")
    rig = Rig.load(description=tmp_path / "cell.urdf")

    with Witness(new_namespace()) as witness, closing(FrozenDriver(witness.node, rig)) as driver:
        driver.frames, driver.force = {"left_sdh_palm_link": "sensor"}, 10.0
        robot = RosRobot(witness.node, rig, "mujoco")
        robot.connect(30)
        felt = Arms(robot).guard.look().wrenches
    assert np.allclose(felt, [[10, 0, 0, 0, -1, 0], [0, 0, 10, 0, 0, 0]], atol=1e-4)


def test_an_absent_driver_is_named(rig):
    with Witness(new_namespace()) as witness, pytest.raises(DevroboError, match="sim/joint_states"):
        RosRobot(witness.node, rig, "mock").connect(0.2)


@pytest.mark.parametrize("sensor", ["has_joints", "has_wrenches"])
def test_a_driver_that_goes_silent_between_goals_is_noticed(cell, sensor):
    driver, arms = cell
    robot = arms.guard._robot
    assert robot.idle_fault() is None
    setattr(driver, sensor, False)
    assert wait_until(robot.idle_fault).code is ErrorCode.SENSOR_FAULT
