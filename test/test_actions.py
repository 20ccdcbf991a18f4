"""Motions and grips by action, against controllers that are late, refuse, or die."""

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from bench import bench_for
from graphs import rig_file, wait_until
from hypothesis import given
from hypothesis import strategies as st

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.grippers import goals_along
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import time_path

LEFT, RIGHT, GRIPPER = "left_arm_controller", "right_arm_controller", "left_gripper_controller"
JAW, OPEN, SHUT, OBJECT = 7, 0.04, 0.002, 0.02
CANCELLED = DevroboError(ErrorCode.CANCELLED, "Enough.")


@pytest.fixture(scope="module")
def iiwa(tmp_path_factory):
    exact = {"wrench_estimate": None}
    changes = {"arms": {"left": exact, "right": exact}, "simulated": {"actions": True}}
    return Rig.load(rig_file(tmp_path_factory.mktemp("rig"), changes, "iiwa14"))


@pytest.fixture
def bench(iiwa):
    with bench_for(iiwa) as bench:
        yield bench


def travel(bench, turn=0.0, jaw=(), until=None):
    """Turn both arms' last joints, and lead the left gripper through some positions."""
    rig, guard = bench.rig, bench.arms.guard
    knots = np.tile(guard.setpoints, (max(len(jaw), 1) + 1, 1))
    knots[:, [6, 14]] += np.linspace(0, turn, len(knots))[:, None]
    knots[1:, JAW] = jaw or knots[0, JAW]
    return guard.run(time_path(rig.joints, knots, 0.5, rig.top_speeds), until)


def fault(code, bench, *arguments, **options):
    with pytest.raises(DevroboError) as caught:
        travel(bench, *arguments, **options)
    assert caught.value.code is code, caught.value
    return str(caught.value)


def turns(bench):
    """How far each arm's last joint has been from home, at each period."""
    return (np.array(bench.puppet.history) - bench.rig.home)[:, [6, 14]]


def once_turning(bench, deed):
    bench.at(lambda: bench.puppet.setpoints[6] > bench.rig.home[6] + 0.1, deed)


def test_a_late_controller_neither_trips_the_guard_nor_leaves_the_other_arm_ahead(bench):
    bench.deafen(LEFT, 0.6)
    travel(bench, 0.8)
    left, right = turns(bench).T
    assert bench.arms.guard.reading.positions[6] - bench.rig.home[6] == pytest.approx(0.8, abs=0.01)
    assert abs(left - right).max() < 0.08
    assert abs(np.diff(right)).max() < 0.02


def test_controllers_that_are_always_slow_still_start_together(bench):
    def answer_rarely(server, every, phase):
        serve = server.serve
        server.serve = lambda: round(100 * bench.time) % every == phase and serve()

    answer_rarely(bench.drivers.controllers[LEFT].server, 10, 0)
    answer_rarely(bench.drivers.controllers[RIGHT].server, 10, 5)
    travel(bench, 0.8)
    left, right = turns(bench).T
    assert (left[-1], right[-1]) == pytest.approx((0.8, 0.8), abs=0.01)
    assert abs(left - right).max() < 0.15


def test_forces_are_guarded_while_a_goal_waits_and_it_starts_nothing_after_the_stop(bench):
    bench.deafen(LEFT, 0.8)
    bench.after(0.3, lambda: bench.puppet.wrenches.fill(50))
    fault(ErrorCode.EXCESS_FORCE, bench, 0.8)
    server = bench.drivers.controllers[LEFT].server
    assert "serve" in vars(server)  # The stop did not wait for the answer.

    wait_until(lambda: "serve" not in vars(server))
    bench.pass_time(0.3)
    assert abs(turns(bench)).max() < 0.01


def test_a_goal_accepted_after_its_cancel_was_refused_is_cancelled_again(bench):
    server = bench.drivers.controllers[LEFT].server
    server._goals.requests = list
    bench.after(0.3, lambda: bench.arms.guard.interrupt(CANCELLED))
    fault(ErrorCode.CANCELLED, bench, 0.8)

    del server._goals.requests
    wait_until(lambda: server._endings)
    assert abs(turns(bench)).max() < 0.02


def test_a_controller_that_never_answers_is_named(bench):
    bench.deafen(RIGHT, 60)
    assert f"{RIGHT} did not take up" in fault(ErrorCode.CONTROLLER_FAULT, bench, 0.8)
    assert abs(turns(bench)).max() < 0.01


def test_a_controller_that_rejects_is_named_and_the_other_arm_is_held(bench):
    def refuse(goal):
        raise BadInputError("It is inactive.")

    bench.drivers.controllers[RIGHT].server._start = refuse
    assert f"{RIGHT} rejected" in fault(ErrorCode.CONTROLLER_FAULT, bench, 0.8)
    assert abs(turns(bench)).max() < 0.01


@pytest.mark.parametrize("death", ["deactivated", "unloaded"])
def test_a_controller_that_dies_in_mid_motion_is_named(bench, death):
    driver = bench.drivers.controllers[LEFT]

    def deactivate():
        result = driver._kind.Result(error_code=-1, error_string="Deactivated.")
        driver.server.end(GoalStatus.STATUS_ABORTED, result)

    def unload():
        del bench.drivers.controllers[LEFT]
        [listener] = [s for s in bench.node.subscriptions if LEFT in s.topic_name]
        bench.node.destroy_subscription(listener)

    once_turning(bench, {"deactivated": deactivate, "unloaded": unload}[death])
    message = fault(ErrorCode.CONTROLLER_FAULT, bench, 0.8)

    assert LEFT in message
    assert ("aborted a trajectory: Deactivated" in message) is (death == "deactivated")
    assert turns(bench)[:, 1].max() < 0.35
    assert bool(bench.robot.idle_fault()) is (death == "unloaded")


def test_a_hold_outlasts_the_cancel_that_goes_with_it(bench):
    bench.puppet.floor[6] = bench.rig.home[6] - 0.05  # As if pressing on something.
    guard = bench.arms.guard
    assert travel(bench, -0.8, until=lambda _: guard.setpoints[6] < bench.puppet.floor[6] - 0.05)
    endings = bench.drivers.controllers[LEFT].server._endings
    wait_until(lambda: endings and bench.puppet.setpoints[6] == guard.setpoints[6])
    bench.pass_time(0.1)
    assert bench.puppet.setpoints[6] == guard.setpoints[6]


def test_a_slow_and_late_gripper_is_waited_for(bench):
    bench.deafen(GRIPPER, 0.7)
    travel(bench, jaw=[OPEN])
    assert bench.arms.guard.reading.positions[JAW] == pytest.approx(OPEN, abs=0.001)


def test_a_stall_is_a_grasp_which_a_stop_keeps(bench):
    travel(bench, jaw=[OPEN])
    bench.puppet.floor[JAW] = OBJECT
    travel(bench, jaw=[SHUT])
    hand, gripped = bench.rig.arm("left").hand, len(bench.puppet.history)
    squeeze = (OBJECT - bench.puppet.setpoints[JAW]) * hand.stiffness[0]
    assert squeeze == pytest.approx(hand.gripper.max_effort, rel=0.02)

    once_turning(bench, lambda: bench.arms.guard.interrupt(CANCELLED))
    fault(ErrorCode.CANCELLED, bench, 0.8)
    assert np.ptp(np.array(bench.puppet.history[gripped:])[:, JAW]) < 1e-4


def test_a_stop_halts_fingers_that_move(bench):
    bench.at(
        lambda: bench.puppet.setpoints[JAW] > 0.02, lambda: bench.arms.guard.interrupt(CANCELLED)
    )
    fault(ErrorCode.CANCELLED, bench, jaw=[OPEN])
    bench.pass_time(0.2)
    assert bench.puppet.setpoints[JAW] < 0.025


def test_a_gripper_that_answers_only_after_a_stop_does_not_open(bench):
    bench.deafen(GRIPPER, 0.6)
    bench.after(0.3, lambda: bench.arms.guard.interrupt(CANCELLED))
    fault(ErrorCode.CANCELLED, bench, jaw=[OPEN])
    wait_until(lambda: bench.drivers.controllers[GRIPPER].server._endings)
    bench.pass_time(0.1)
    assert np.ptp(np.array(bench.puppet.history)[:, JAW]) < 0.001


def test_a_gripper_that_never_ends_its_goal_is_named(bench):
    bench.drivers.controllers[GRIPPER].monitor = lambda: None
    assert f"{GRIPPER} neither" in fault(ErrorCode.CONTROLLER_FAULT, bench, jaw=[OPEN])


def test_a_touch_that_ends_early_still_waits_for_the_gripper(bench):
    arms = bench.arms
    once_turning(bench, lambda: bench.puppet.wrenches.fill(5))
    assert travel(bench, 0.8, jaw=[OPEN], until=lambda wrenches: wrenches[0, 0] > 3)
    assert turns(bench).max() < 0.3
    assert arms.guard.reading.positions[JAW] == pytest.approx(OPEN, abs=0.001)


@given(st.lists(st.integers(0, 3), min_size=2, max_size=30))
def test_a_grippers_goals_are_the_turning_points_of_its_plan(levels):
    planned = np.array(levels, dtype=float)
    goals = goals_along(planned)
    assert goals[-1] == planned[-1]
    assert (np.sign(goals - planned)[:-1] == np.sign(np.diff(planned))).all()
    ahead = np.diff(planned)
    carries_on = ahead[:-1] * ahead[1:] > 0
    assert (goals[:-2] == goals[1:-1])[carries_on].all()
