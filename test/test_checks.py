"""No trajectory is sent that is not finite, passes a limit, jumps or collides."""

from dataclasses import replace

import numpy as np
import pytest
from graphs import rig_file
from hypothesis import given
from hypothesis import strategies as st

from devrobo.cell import Cell
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.clearance import Clearance
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory
from devrobo.sim.startup import simulate

WALL = {"size": [0.001, 0.1, 0.14], "position": [0.56, -0.16, 0.07]}
ZONE = {"size": [0.1, 0.1, 0.1], "position": [0.44, -0.4, 0.06]}
CELL = {"fixtures": {"wall": WALL}, "keep_out": {"operator": ZONE}}


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    return Cell(rig_name=rig_file(tmp_path_factory.mktemp("rig"), CELL))


@pytest.fixture
def simulation(cell):
    with simulate(cell) as running:
        running.physics.put({})
        yield running


@pytest.fixture
def arms(simulation):
    return Arms(simulation.robot)


def refusal(arms, action, *arguments):
    before = arms.guard.look()
    with pytest.raises(DevroboError) as caught:
        action(*arguments)
    assert caught.value.code is ErrorCode.UNSAFE_MOTION, caught.value
    assert arms.guard.look().time == before.time
    return str(caught.value)


@pytest.mark.parametrize(
    ("first", "last", "seconds", "expected"),
    [
        (0, np.nan, 1, "send left_arm_a1_joint a value that is not finite"),
        (0, 4, 60, "take left_arm_a1_joint beyond its range"),
        (0, 0.3, 0.1, "move left_arm_a1_joint too fast"),
        (0.1, 0.1, 1, "make left_arm_a1_joint jump by 0.10 rad"),
    ],
)
def test_a_trajectory_from_anywhere_is_checked(arms, first, last, seconds, expected):
    positions = np.tile(arms.rig.home, (2, 1))
    positions[:, 0] += first, last
    trajectory = Trajectory(arms.rig.joints, np.array([0.0, seconds]), positions)
    assert expected in refusal(arms, arms.guard.run, trajectory)


def test_reduced_speed_slows_motions_and_binds_those_of_others(arms):
    def seconds(rise):
        with arms.recording() as trace:
            arms.move({"left": arms.pose("left").shifted([0, 0, rise])})
        return np.ptp(trace().times)

    full = seconds(0.2)
    arms.guard.speed_share = 0.25
    assert seconds(-0.2) > 3 * full
    swing = np.array([arms.guard.setpoints, arms.guard.setpoints + 0.2 * np.eye(28)[0]])
    brisk = Trajectory(arms.rig.joints, np.array([0, 0.3]), swing)
    assert "too fast" in refusal(arms, arms.guard.run, brisk)


@pytest.mark.parametrize(
    ("offset", "expected"),
    [([0.22, 0, 0], "into wall"), ([0.03, -0.2, -0.03], "into the keep-out zone operator")],
)
def test_fixtures_and_keep_out_zones_are_avoided(arms, offset, expected):
    assert expected in refusal(arms, arms.move, {"right": arms.pose("right").shifted(offset)})


@given(st.floats(0.35, 0.8))
def test_no_spacing_of_a_path_steps_over_a_thin_wall(clearance_and_rig, swing):
    clearance, rig = clearance_and_rig
    goal = rig.home.copy()
    goal[rig.joints.index("right_arm_a1_joint")] -= swing
    assert "wall" in clearance.obstruction(np.array([rig.home, goal]))


@pytest.fixture(scope="module")
def clearance_and_rig(tmp_path_factory):
    wall = {"size": [0.3, 0.001, 0.14], "position": [0.5, -0.3, 0.07]}
    rig = Rig.load(rig_file(tmp_path_factory.mktemp("rig"), {"fixtures": {"wall": wall}}))
    return Clearance(rig), rig


@pytest.mark.parametrize(
    ("offset", "expected"),
    [
        ([0, 0, -0.07], "table"),
        ([0.06, 0, 0], "wall"),
        ([0.02, -0.18, 0.02], "the keep-out zone operator"),
        ([0, 0.18, 0.02], "left_"),
    ],
)
def test_a_held_object_counts(arms, offset, expected):
    pose = arms.pose("right")
    arms.carry("right", pose.position + np.array([0, 0.07, -0.03]), [0.16, 0.2, 0.1])
    message = refusal(arms, arms.move, {"right": pose.shifted(offset)})
    assert "what the right hand holds" in message
    assert expected in message
    arms.let_go("right")
    arms.move({"right": pose.shifted(offset)})


def test_a_touch_meets_only_what_it_names_and_a_fixture_is_solid(arms):
    low = arms.pose("right").shifted([0, 0, -0.05])
    arms.move({"right": low})
    beyond = {"right": low.shifted([0.12, 0, 0])}
    assert "wall" in refusal(arms, arms.touch, beyond, 8)
    with pytest.raises(BadInputError, match="Unknown link or arm 'operator'"):
        arms.touch(beyond, 8, onto=["operator"])
    assert arms.touch(beyond, 8, onto=["wall"])
    assert arms.pose("right").position[0] == pytest.approx(0.56 - 0.042, abs=0.006)


def test_a_free_move_asks_the_planner_only_when_obstructed_and_checks_its_answer(simulation):
    asked, detour = [], True

    def route(start, goal, held):
        asked.append(held)
        raised = [arms.kinematics.solve(q, "right", "fingers", *over(q)) for q in (start, goal)]
        return np.array([start, *raised * detour, goal])

    def over(positions):
        position, rotation = arms.kinematics.pose(positions, "right", "fingers")
        return position + np.array([0, 0, 0.1]), rotation

    arms = Arms(simulation.robot, route=route)
    near = arms.pose("right").shifted([0, 0, -0.03])
    arms.reach({"right": near})
    assert not asked
    arms.reach({"right": (far := replace(near, position=np.array([0.65, -0.2, 0.1])))})
    arms.wait(0.3)
    assert np.allclose(arms.pose("right").position, far.position, atol=0.005)
    detour = False
    assert "wall" in refusal(arms, arms.go_home)


def test_the_tools_weight_is_taken_off_whichever_way_the_hand_points(tmp_path):
    def felt_when_tilted(changes):
        with simulate(Cell(rig_name=rig_file(tmp_path, changes))) as simulation:
            arms = Arms(simulation.robot)
            arms.tare()
            pose = arms.pose("left").shifted([0, 0, 0.1])
            tilt = np.array([[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]])
            arms.move({"left": replace(pose, rotation=tilt @ pose.rotation)})
            arms.wait(0.3)
            return np.linalg.norm(arms.feel("left"))

    load = {"arms": {"left": {"load": {"mass": 1.0, "moment": [0, 0, 0.08]}}}}
    assert felt_when_tilted({"simulated": {"truth": load}}) > 5
    assert felt_when_tilted({"simulated": {"truth": load}, "calibration": load}) < 0.8


def test_a_fixture_may_not_take_a_links_name(tmp_path):
    with pytest.raises(BadInputError, match="'table' names 2 links"):
        Rig.load(rig_file(tmp_path, {"keep_out": {"table": ZONE}}))


def test_a_press_may_not_reach_into_a_keep_out_zone_should_it_miss(arms):
    beside = arms.pose("right").shifted([0.03, -0.07, -0.05])
    arms.move({"right": beside})
    assert "press into the keep-out zone" in refusal(
        arms, arms.move, {"right": beside.pressing([0, -58, 0])}
    )


def test_a_touch_may_set_a_held_object_down_but_not_drive_it_into_the_other_hand(arms):
    pose = arms.pose("right")
    arms.carry("right", pose.position + np.array([0, 0.07, -0.03]), [0.16, 0.2, 0.1])
    assert "left_" in refusal(arms, arms.touch, {"right": pose.shifted([0, 0.18, 0.02])}, 5)
    assert not arms.touch({"right": pose.shifted([0, 0, -0.07])}, 5)


def test_arms_that_are_not_shown_compliant_neither_touch_nor_press(arms):
    arms.guard.may_touch = False
    pose = arms.pose("right").shifted([0, 0, 0.02])
    for contact in (
        lambda: arms.touch({"right": pose}, 5),
        lambda: arms.move({"right": pose.pressing([0, 0, 5])}),
    ):
        with pytest.raises(DevroboError, match="doctor --push"):
            contact()
    arms.move({"right": pose})


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"keep_out": {"far": ZONE | {"position": [1100, 0, 1000]}}}, "keep_out.far: .* metres"),
        ({"fixtures": {"wall": WALL | {"rpy": [0, 0, 90]}}}, "rpy is in radians"),
        ({"keep_out": {"here": ZONE | {"position": [0.44, 0.2, 0.2]}}}, "at home, .*here"),
        ({"arms": {"right": {"hand": {"frame": "left_sdh_palm_link"}}}}, "does not carry"),
        ({"arms": {"right": {"wrench": "left_wrench_broadcaster/wrench"}}}, "another arm's too"),
        ({"limits": {"tracking_error": 11}}, "limits.tracking_error"),
        ({"limits": {"force": 6000}}, "limits.force"),
    ],
)
def test_a_rig_file_that_would_protect_nothing_is_refused(tmp_path, changes, expected):
    with pytest.raises(BadInputError, match=expected):
        _ = Cell(rig_name=rig_file(tmp_path, changes)).rig
