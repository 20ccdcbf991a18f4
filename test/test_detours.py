"""What is made of a motion planner's paths, and what is refused."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from obstructed_cell import (
    BOOK,
    RIGS,
    SWING,
    FileSpace,
    cell,
    keys_of,
    line,
    obstruction,
    seeds,
    swung,
)

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.clearance import Clearance
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.moveit import shortening
from devrobo.robot.moveit.detour import Detours, unpack_held
from devrobo.robot.moveit.scene import Scene
from devrobo.robot.rig import Rig


@pytest.mark.parametrize("name", RIGS)
@pytest.mark.parametrize("held", [None, BOOK], ids=["empty", "holding"])
def test_a_detour_has_few_waypoints_and_keeps_the_padding(name, held):
    rig, space, detours, clearance = cell(name)
    ends = np.array([rig.home, swung(rig, SWING)])
    assert "keep-out zone" in obstruction(clearance, ends, held)
    path = detours.find(*ends, {"left": held} if held else {})
    assert np.array_equal(path[[0, -1]], ends) and 3 <= len(path) <= 4
    assert obstruction(clearance, path, held) is None
    assert all(space.is_free(*leg) for leg in pairwise(path))
    assert (path == rig.home)[:, rig.span(rig.arm("right"))].all()


@settings(max_examples=15)
@given(seed=seeds, corners=st.integers(1, 6))
def test_shortening_keeps_the_ends_and_the_way_free_and_no_joint_travels_farther(seed, corners):
    def collides(pose):
        return np.hypot(*pose[:2]) < 0.2

    def travel(path):
        return abs(np.diff(path, axis=0)).sum(axis=0)

    random, turns = np.random.default_rng(seed), np.linspace(0, np.pi, corners + 2)
    around = random.uniform(0.4, 1, len(turns)) * [np.cos(turns), np.sin(turns)]
    path = np.column_stack([*around, random.normal(size=len(turns))])
    short = shortening.shorten(path, collides, [slice(0, 2), slice(2, 3)])
    assert np.array_equal(short[[0, -1]], path[[0, -1]]) and 3 <= len(short) <= len(path)
    assert not any(collides(pose) for leg in pairwise(short) for pose in shortening.knots(*leg))
    assert (travel(short) <= travel(path) + 1e-9).all()
    assert travel(short)[2] == pytest.approx(abs(path[-1, 2] - path[0, 2]))


def test_shortening_with_no_time_left_gives_the_path_back(monkeypatch):
    monkeypatch.setattr(shortening, "SHORTENING_SECONDS", -1)
    path = np.array([[0.0], [2], [1]])
    assert np.array_equal(shortening.shorten(path, lambda _: False, [slice(0, 1)]), path)


@pytest.mark.parametrize("name", RIGS)
def test_an_end_within_the_padding_is_left_or_reached_by_a_short_step(name):
    rig, space, detours, clearance = cell(name)
    space.hold({})
    beyond = swung(rig, SWING)
    close = next(knot for knot in line(rig.home, beyond) if space.collides(knot))
    for ends, step in (([close, beyond], [0, 1]), ([beyond, close], [-2, -1])):
        path = detours.find(*ends, {})
        assert np.array_equal(path[[0, -1]], ends) and obstruction(clearance, path) is None
        assert 0 < np.ptp(path[step], axis=0).max() < 0.05


@pytest.mark.parametrize("name", RIGS)
def test_the_hands_take_the_goals_posture_first_and_then_keep_still(name):
    rig, _, detours, _ = cell(name)
    goal, hand = swung(rig, SWING), rig.arm("left").hand
    goal[rig.span(hand)] = hand.posture("pinch")
    path = detours.find(rig.home, goal, {})
    assert (path[1] == rig.home)[rig.is_arm_joint].all()
    assert (path[1:] == goal)[:, ~rig.is_arm_joint].all()


def test_a_hand_with_no_room_at_the_start_changes_at_the_goal():
    rig = Rig.load("lwr4")
    goal, hand = swung(rig, SWING), rig.arm("left").hand
    goal[rig.span(hand)] = hand.posture("open")
    thumb = Kinematics(rig).pose(np.where(rig.is_arm_joint, rig.home, goal), "left", "thumb")[0]
    zone = {"size": [0.01] * 3, "position": thumb.tolist()}
    scene = Scene(Rig.model_validate(keys_of("lwr4", keep_out={"zone": zone})))
    path = Detours(scene, FileSpace(scene)).find(rig.home, goal, {})
    assert (path[:-1] == rig.home)[:, ~rig.is_arm_joint].all() and (path[-1] == goal).all()
    assert obstruction(Clearance(scene.rig), path) is None


def test_a_start_just_beyond_a_limit_comes_back_first():
    rig, _, detours, _ = cell("lwr4")
    start = rig.home.copy()
    start[6] = rig.upper[6] + 0.01
    path = detours.find(start, rig.home, {})
    assert (path[0] == start).all() and (path[1:] <= rig.upper).all()


def test_a_goal_in_collision_and_a_wrong_path_are_both_refused(monkeypatch):
    rig, space, detours, _ = cell("lwr4")
    with pytest.raises(DevroboError, match="its goal is in collision") as refusal:
        detours.find(rig.home, swung(rig, SWING / 2), {})
    assert refusal.value.code == ErrorCode.UNSAFE_MOTION
    monkeypatch.setattr(space, "connect", lambda *ends: np.array(ends))
    with pytest.raises(DevroboError, match="keep-out zone zone on the planner's way"):
        detours.find(rig.home, swung(rig, SWING), {})


def test_bad_requests_are_named():
    rig, _, detours, _ = cell("lwr4")
    for start, goal, held, words in [
        (rig.home[:-1], rig.home, {}, "start has 27 values for 28 joints"),
        (swung(rig, np.nan), rig.home, {}, "start puts left_arm_a1_joint at nan"),
        (rig.home, swung(rig, 4), {}, "goal puts left_arm_a1_joint at 3.56"),
        (rig.home, rig.home, {"middle": BOOK}, "Unknown arm 'middle'"),
    ]:
        with pytest.raises(BadInputError, match=words):
            detours.find(start, goal, held)
    box = [0, 0, 0.2, 0.1, 0.2, 0.3, 0, 0, 0.4]
    for arms, numbers in [
        (["left"], box[:-1]),
        (["left", "left"], box),
        (["left"], [np.nan, *box[1:]]),
        (["left"], [-number for number in box]),
    ]:
        with pytest.raises(BadInputError, match="box"):
            unpack_held(arms, numbers)
    held = unpack_held(["right"], box)["right"]
    assert [*held.centre, *held.size] == box[:6] and np.allclose(held.rotation, BOOK.rotation)
    assert unpack_held([], []) == {}
