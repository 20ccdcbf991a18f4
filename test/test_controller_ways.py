"""The simulator's controllers and upstream's, asked the same things by a standard client."""

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from bench import bench_for
from graphs import Witness, launched, wait_until
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory
from devrobo_nodes.actions import action_type
from devrobo_nodes.conversions import to_seconds, to_stamp, trajectory_to_message

FOLLOW, GRIP = action_type("FollowJointTrajectory"), action_type("ParallelGripperCommand")
JOINT, JAW = "left_A7", "left_gripper_fingers_joint"


class Tester:
    __test__ = False

    def __init__(self, witness, rig):
        self.witness, self.arm, node = witness, rig.arm("left"), witness.node
        name = f"sim/{self.arm.controller}"
        self.follow = ActionClient(node, FOLLOW, f"{name}/follow_joint_trajectory")
        self.grip = ActionClient(node, GRIP, f"sim/{self.arm.hand.controller}/gripper_cmd")
        self.topic = node.create_publisher(JointTrajectory, f"{name}/joint_trajectory", 10)
        node.create_subscription(JointState, "sim/joint_states", self._hear, 1)
        self.joints, self.time = {}, 0.0
        wait_until(lambda: self.follow.server_is_ready() and self.grip.server_is_ready())
        witness.spin_until(lambda: self.joints and self.topic.get_subscription_count())

    def turn(self, angle, *times, speed=None):
        positions = np.tile([*self.arm.home[:6], self.angle() + angle], (len(times), 1))
        velocities = None if speed is None else np.full_like(positions, speed)
        return trajectory_to_message(
            Trajectory(self.arm.joints, np.array(times), positions, velocities)
        )

    def send(self, message):
        return self.witness.answer(self.follow.send_goal_async(FOLLOW.Goal(trajectory=message)))

    def ending(self, goal):
        return self.witness.answer(goal.get_result_async())

    def angle(self, after=0.02):
        self.witness.spinner.spin_once(0)
        due = self.time + after
        self.witness.spin_until(lambda: self.time >= due)
        return self.joints[JOINT]

    def _hear(self, message):
        self.joints = dict(zip(message.name, message.position, strict=True))
        self.time = to_seconds(message.header.stamp)


@pytest.fixture(scope="module", params=["simulator", "upstream"])
def tester(request, tmp_path_factory):
    rig = Rig.load("iiwa14")
    if request.param == "simulator":
        with bench_for(rig) as bench, Witness(bench.node.get_namespace()) as witness:
            yield Tester(witness, rig)
    else:
        memory = tmp_path_factory.mktemp("memory")
        with launched(backend="mock", rig=rig.name, memory=memory) as at, Witness(at) as witness:
            yield Tester(witness, rig)


def test_invalid_goals_are_rejected(tester):
    partial, past = tester.turn(0, 1), tester.turn(0, 0.001)
    del partial.joint_names[0], partial.points[0].positions[0]
    past.header.stamp = to_stamp(tester.time - 0.02)
    invalid = [tester.turn(0), tester.turn(0, 1, 1), tester.turn(0, 1, speed=0.1), partial, past]
    assert [tester.send(message).accepted for message in invalid] == [False] * len(invalid)


def test_a_goal_succeeds_at_its_target_however_fast_that_is(tester):
    start = tester.angle()
    ending = tester.ending(tester.send(tester.turn(1, 0.05)))
    assert (ending.status, ending.result.error_code) == (GoalStatus.STATUS_SUCCEEDED, 0)
    assert tester.angle(0.1) == pytest.approx(start + 1, abs=1e-3)


def test_a_stamp_sets_the_start(tester):
    message, start = tester.turn(0.1, 0.1), tester.time
    message.header.stamp = to_stamp(start + 0.4)
    tester.ending(tester.send(message))
    tester.angle()
    assert tester.time > start + 0.45


def test_a_newer_goal_aborts_the_old_and_a_cancel_holds_the_arm(tester):
    start = tester.angle()
    old, new = tester.send(tester.turn(-1, 20)), tester.send(tester.turn(-1, 20))
    ending = tester.ending(old)
    assert (ending.status, ending.result.error_code) == (GoalStatus.STATUS_ABORTED, -1)

    assert tester.witness.answer(new.cancel_goal_async()).goals_canceling
    ending = tester.ending(new)
    assert (ending.status, ending.result.error_code) == (GoalStatus.STATUS_CANCELED, 0)
    assert tester.angle() == pytest.approx(tester.angle(0.2), abs=1e-3)
    assert tester.angle() > start - 0.5


def test_an_empty_message_stops_nothing_and_a_hold_makes_the_goal_succeed_short(tester):
    start, goal = tester.angle(), tester.send(tester.turn(-1, 20))
    tester.topic.publish(tester.turn(0))
    assert tester.angle(0.1) > tester.angle(0.2) + 0.005

    tester.topic.publish(tester.turn(0, 0))
    assert tester.ending(goal).status == GoalStatus.STATUS_SUCCEEDED
    assert tester.angle() > start - 0.5


def test_a_gripper_takes_one_position_and_says_that_it_has_arrived(tester):
    def send(*positions):
        goal = GRIP.Goal(command=JointState(position=positions))
        return tester.witness.answer(tester.grip.send_goal_async(goal))

    assert not send(0.02, 0.02).accepted
    ending = tester.ending(send(0.02))
    assert ending.status == GoalStatus.STATUS_SUCCEEDED
    assert (ending.result.reached_goal, ending.result.stalled) == (True, False)
    tester.angle(0.1)
    assert tester.joints[JAW] == pytest.approx(0.02, abs=0.001)
