"""Motions taught by pushing the simulated arm, and from bags."""

import numpy as np
import pytest
from graphs import devrobo, devrobo_json, rig_file
from hypothesis import given, settings
from hypothesis import strategies as st
from parcels import SKILL, parcel_robot, scenario_file
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore

from devrobo.errors import BadInputError, ErrorCode
from devrobo.report.summary import summarise
from devrobo.robot.checks import check_setpoints
from devrobo.robot.rig import Rig
from devrobo.robot.trace import Trace
from devrobo.robot.trajectory import time_knots
from devrobo.skills.teaching.from_bag import motion_from_bag
from devrobo.skills.teaching.guiding import Guiding
from devrobo.skills.teaching.motion import TaughtMotion
from devrobo.skills.teaching.smoothing import smooth

TAUGHT = {"behaviours": {"shove": {"motion": "shove.json"}}}
WRIST = "right_arm_6_link"  # Above the wrench sensor, which so feels the contact alone.


def guide(robot, route, seconds=4, posture=None, rest=1):
    """A person leads the right fingertips through points, pulling as a spring does."""
    arms, physics, guiding = robot.arms, robot.simulation.physics, Guiding(robot.arms)
    level, times = arms.pose("right").rotation, []

    def attend(follow):
        def pull(felt):
            times.append(felt[0])
            leg = int((times[-1] - times[0]) / seconds)
            pose, goal = arms.pose("right"), route[min(leg, len(route) - 1)]
            force = (900 * (np.array(goal) - pose.position)).clip(-30, 30) * (leg < len(route))
            # Two hands on it, so that it also stays upright.
            steadying = 150 * (level[:, 2] - pose.rotation[:, 2]) * (leg < len(route))
            physics.push(WRIST, force - steadying)
            physics.push("right_arm_7_link", steadying)
            if posture and leg == 1:
                guiding.set_posture("right", posture)
            return follow(felt)

        arms.guard.watch(pull)

    return guiding.record(attend, seconds * len(route) + rest)


def parcel_position(robot):
    return robot.simulation.physics.object_states()["parcel"].position


def lay(robot, x):
    robot.learner.perform("tap")
    items = dict(robot.simulation.partner.items)
    items["parcel"].state.position[:] = x, 0, 0
    robot.simulation.physics.put(items)


def test_a_guided_push_is_replayed_and_follows_its_object(tmp_path):
    with parcel_robot(tmp_path, TAUGHT | {"objects": {"dock": None}}) as robot:
        assert robot.learner.perform("shove").code is ErrorCode.UNTRAINED
        lay(robot, 0.44)
        motion = guide(robot, [[0.44, -0.09, 0.025], [0.44, 0.01, 0.025]])
        shown = parcel_position(robot)
        assert shown[1] > 0.03
        assert np.allclose(motion.anchor.position[:2], [0.44, 0], atol=0.005)
        motion.save(tmp_path / "shove.json")

        for x in (0.44, 0.33, 0.52):
            lay(robot, x)
            assert robot.learner.perform("shove").success
            assert np.allclose(
                parcel_position(robot), shown + np.array([x - 0.44, 0, 0]), atol=0.01
            )

        robot.simulation.physics.put({})
        assert robot.learner.perform("shove").code is ErrorCode.OBJECT_NOT_FOUND


def test_the_contact_force_and_the_hand_are_recorded_and_replayed(tmp_path):
    with parcel_robot(tmp_path, TAUGHT) as robot:
        lay(robot, 0.44)
        with robot.arms.recording() as shown:
            motion = guide(robot, [[0.44, -0.01, 0.07], [0.44, -0.01, 0.02]], rest=0)
        motion.save(tmp_path / "shove.json")
        lay(robot, 0.44)
        replayed = robot.cell.scenario.behaviours["shove"](robot.arms)
        pressed, again = (abs(trace.wrenches[-20:, 8]).mean() for trace in (shown(), replayed))
        assert pressed > 8
        assert again == pytest.approx(pressed, rel=0.35)

        robot.learner.perform("tap")
        opening = guide(robot, [[0.44, -0.16, 0.2]] * 2, seconds=2, posture="open")
        hand = robot.arms.rig.arm("right").hand
        last = np.array(opening.stretches[-1].positions[-1])[robot.arms.rig.span(hand)]
        assert np.allclose(last, hand.posture("open"), atol=1e-3)


def test_an_arm_that_nobody_guides_stays_put_and_one_cannot_be_led_into_a_keep_out_zone(tmp_path):
    zone = {"keep_out": {"shelf": {"size": [0.1, 0.3, 0.3], "position": [0.58, -0.16, 0.15]}}}
    with parcel_robot(tmp_path, rig=rig_file(tmp_path, zone)) as robot:
        with pytest.raises(BadInputError, match="Nothing moved"):
            Guiding(robot.arms).record(robot.arms.guard.watch, 5)
        guide(robot, [[0.6, -0.16, 0.13]])
        assert 0.46 < robot.arms.pose("right").position[0] < 0.5


def test_teaching_again_retires_only_what_was_learned_of_that_behaviour(tmp_path):
    with parcel_robot(tmp_path, TAUGHT) as robot:
        guide(robot, [[0.44, -0.2, 0.2]], seconds=1).save(tmp_path / "shove.json")
        robot.learner.play(SKILL)
        catalogue = robot.memory.catalogue()
        counted = {a.id for a in robot.memory.actions() if a.counts_in(catalogue)}

        report = guide(robot, [[0.44, -0.2, 0.25]], seconds=1).save(tmp_path / "shove.json")
        robot.learner.refresh()

        catalogue = robot.memory.catalogue()
        retired = [
            a for a in robot.memory.actions() if a.id in counted and not a.counts_in(catalogue)
        ]
        assert {action.name for action in retired} == {"shove"}
        ways = summarise(robot.memory).skills[SKILL].preparations
        assert ways["too_near"].behaviours == ("nudge_away",)
        assert str(tmp_path / "shove.json.1") in report


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.floats(0.3, 3), st.floats(0.05, 1))
def test_any_demonstration_becomes_a_motion_within_the_limits(rig, seed, seconds, share):
    random, times = np.random.default_rng(seed), np.arange(0, seconds, 0.01)
    jerky = np.repeat(random.normal(0, 0.4, (len(times) // 10 + 1, 28)), 10, axis=0)[: len(times)]
    shown = Trace(times, random.normal(0, 40, (len(times), 12)), rig.home + jerky)

    motion = smooth(rig, shown, [])

    for stretch in motion.stretches:
        knots, top_speeds = np.array(stretch.positions), rig.top_speeds * share
        trajectory = time_knots(rig.joints, np.array(stretch.times), knots, top_speeds)
        check_setpoints(rig, *trajectory.sample_every(rig.period), share)
        assert np.linalg.norm(stretch.forces, axis=2).max() <= rig.limits.force / 2 + 0.1


def test_tremor_and_long_pauses_are_taken_out(rig):
    times = np.arange(0, 12, 0.01)
    swing = np.interp(times, [3, 4, 9, 10], [0, 0.3, 0.3, 0])
    tremor = 0.004 * np.sin(2 * np.pi * 9 * times)
    shown = Trace(
        times, np.zeros((len(times), 12)), rig.home + np.outer(swing + tremor, np.eye(28)[0])
    )

    [stretch] = smooth(rig, shown, []).stretches

    joint = np.array(stretch.positions)[:, 0] - rig.home[0]
    assert stretch.times[-1] < 5
    assert abs(np.diff(joint)).sum() == pytest.approx(0.6, abs=0.02)


def write_bag(path, names, rows, rate=50):
    store = get_typestore(Stores.LATEST)
    kinds, kind = store.types, "sensor_msgs/msg/JointState"
    with Writer(path, version=9) as bag:
        topic = bag.add_connection("/cell/joint_states", kind, typestore=store)
        for index, row in enumerate(rows):
            time = 10**9 + index * 10**9 // rate
            stamp = kinds["builtin_interfaces/msg/Time"](*divmod(time, 10**9))
            header, none = kinds["std_msgs/msg/Header"](stamp, ""), np.empty(0)
            message = kinds[kind](header, list(names)[::-1], np.array(row[::-1]), none, none)
            bag.write(topic, time, store.serialize_cdr(message, kind))
    return path


def test_a_bag_of_one_arm_is_taught_from_the_command_line(rig, tmp_path):
    arm = rig.arm("left")
    rows = np.array(arm.home) + np.outer(
        np.sin(np.linspace(0, np.pi, 100)), [0.3, 0, 0, 0, 0, 0, 0]
    )
    bag, scenario = write_bag(tmp_path / "bag", arm.joints, rows), scenario_file(tmp_path, TAUGHT)

    assert devrobo_json("teach", "shove", "--bag", bag, "--scenario", scenario)["success"]

    unknown = devrobo("teach", "tap", "--bag", bag, "--scenario", scenario)
    assert (unknown.returncode, "Its motions: shove" in unknown.stderr) == (2, True)
    with parcel_robot(tmp_path, TAUGHT) as robot:
        swings = robot.cell.scenario.behaviours["shove"](robot.arms).positions - rig.home
    assert np.ptp(swings, axis=0) == pytest.approx(0.29 * np.eye(28)[0], abs=0.02)
    with pytest.raises(BadInputError, match="not taught on the rig iiwa14"):
        TaughtMotion.load(tmp_path / "shove.json", Rig.load("iiwa14"))


def test_a_gripper_that_stalled_in_a_bag_is_told_to_close(tmp_path):
    rig = Rig.load("iiwa14")
    hand = rig.arm("right").hand
    [opened], shut = hand.posture("open"), max(hand.posture("push") + hand.posture("pinch"))
    gaps = np.interp(np.arange(200), [40, 60, 120, 140], [opened, 0.02, 0.02, opened])

    motion = motion_from_bag(rig, write_bag(tmp_path / "bag", hand.joints, gaps[:, None]))

    told = [stretch.positions[-1][rig.span(hand)][0] for stretch in motion.stretches]
    assert told == pytest.approx([opened, shut, shut, opened, opened], abs=1e-4)


@pytest.mark.parametrize(
    ("shares", "expected"), [([0, 0.7, 0.7, 0.68], 0.98), ([0, 0, 0, 0.03], 0.03)]
)
def test_a_slip_or_a_twitch_of_the_fingers_in_a_bag_is_no_full_stroke(
    rig, tmp_path, shares, expected
):
    hand = rig.arm("right").hand
    opened, stroke = (
        np.array(hand.posture("open")),
        np.subtract(hand.posture("pinch"), hand.posture("open")),
    )
    rows = opened + np.outer(np.interp(np.arange(200), [40, 60, 120, 124], shares), stroke)

    motion = motion_from_bag(rig, write_bag(tmp_path / "bag", hand.joints, rows))

    told = np.array(motion.stretches[-1].positions[-1])[rig.span(hand)]
    assert (told - opened) @ stroke / (stroke @ stroke) == pytest.approx(expected, abs=0.015)


def test_a_glitch_in_a_bag_is_refused(rig, tmp_path):
    rows = np.tile(rig.arm("left").home, (100, 1))
    rows[50:53] = 0
    with pytest.raises(BadInputError, match=r"jumps after 0\.98 s"):
        motion_from_bag(rig, write_bag(tmp_path / "bag", rig.arm("left").joints, rows))


@pytest.mark.parametrize(
    ("joints", "scale", "rate", "expected"),
    [
        (slice(0), 1, 50, "none of the joints of the rig lwr4"),
        (slice(5), 1, 50, "lacks left_arm_a5_joint, left_arm_a6_joint"),
        (slice(7), 57.3, 50, "must be in radians"),
        (slice(7), 1, 1, "a gap of 1.0 s"),
    ],
)
def test_a_bag_that_does_not_fit_says_why(rig, tmp_path, joints, scale, rate, expected):
    rows = np.tile([0, *rig.home[joints] * scale], (30, 1))
    bag = write_bag(tmp_path / "bag", ["other", *rig.joints[joints]], rows, rate)
    with pytest.raises(BadInputError, match=expected):
        motion_from_bag(rig, bag)
