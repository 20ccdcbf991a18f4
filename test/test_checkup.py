"""What `devrobo doctor` finds, and the interlock that acts on it."""

import re
from dataclasses import replace

import numpy as np
import pytest
from graphs import devrobo_json, new_namespace, rig_file
from hypothesis import given
from hypothesis import strategies as st

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.checkup import Heard, Observation, examine
from devrobo.robot.compliance import check_compliance
from devrobo.robot.interlock import Interlock
from devrobo.robot.protocol import Reading
from devrobo.sim.startup import simulate

STAMPS = 1e9 + np.arange(150) / 100
NOISE = np.random.default_rng(0).normal(0, 0.2, (150, 6))


@pytest.fixture
def sound(rig):
    return Observation(
        1.5,
        {
            joint: Heard(STAMPS, np.full(150, q))
            for joint, q in zip(rig.joints, rig.home, strict=True)
        },
        {name: Heard(STAMPS, NOISE, arm.hand.frame) for name, arm in rig.arms.items()},
        dict.fromkeys(rig.controllers, "active"),
        now=STAMPS[-1],
    )


def test_a_sound_cell_has_no_finding(rig, sound):
    assert {finding.level for finding in examine(rig, sound)} == {"ok"}


@pytest.mark.parametrize(
    ("part", "key", "value", "expected"),
    [
        ("controllers", "left_arm_controller", "inactive", "error controller left.*set_controller"),
        ("controllers", "left_arm_controller", "absent", "error controller left.*Spawn it"),
        ("rivals", "left_arm_controller", ["servo"], "warning .* servo may command it too"),
        ("wrenches", "left", Heard(STAMPS, NOISE * np.nan), "error left wrench .* not a number"),
        ("wrenches", "left", Heard(STAMPS, NOISE + 12), "error left wrench It reads 21 N"),
        ("wrenches", "left", Heard(STAMPS, NOISE * 0), "warning left wrench It never changes"),
        ("wrenches", "left", Heard(STAMPS, NOISE * 20), "warning left wrench It varies"),
        ("wrenches", "left", Heard(STAMPS, NOISE, "ft"), "error left wrench Its frame 'ft'"),
        ("wrenches", "left", Heard(STAMPS[1::4], NOISE[1::4]), "warning left wrench .* 25 Hz"),
        ("wrenches", "left", Heard(STAMPS - 3, NOISE), r"error clock .* left wrench are -3\.00 s"),
        ("joints", "left_arm_a1_joint", Heard(STAMPS, STAMPS * 0 + 90), "error joint .* units"),
    ],
)
def test_each_defect_is_found_with_its_remedy(rig, sound, part, key, value, expected):
    seen = replace(sound, **{part: getattr(sound, part) | {key: value}})
    [finding] = [each for each in examine(rig, seen) if each.level != "ok"]
    assert re.match(expected, f"{finding.level} {finding.subject} {finding.message}")


def test_a_renamed_joint_and_a_frozen_clock_are_found(rig, sound):
    joints = {
        name.replace("left_arm_a1", "left_a1"): Heard(0 * STAMPS, h.values)
        for name, h in sound.joints.items()
    }
    errors = " ".join(each.message for each in examine(rig, replace(sound, joints=joints)))
    assert "left_arm_a1_joint is not published. Is it left_a1_joint?" in errors
    assert "stamps stand still" in errors


def test_the_doctor_needs_no_executor():
    report = devrobo_json("doctor", "--rig", "lwr4", "--namespace", new_namespace(), status=1)
    assert sum("Nothing" in finding["message"] for finding in report["findings"]) == 7


def yields(rig_name, truth=None, distort=lambda reading, first: reading):
    with simulate(Cell(rig_name=rig_name)) as simulation:
        robot, read = simulation.robot, simulation.robot.read
        first, robot.rig = robot.latest, truth or robot.rig
        robot.read = lambda: distort(read(), first)
        arms, waiting = Arms(robot), list(robot.rig.arms.values())

        def attend(request, done):
            simulation.partner.push(waiting.pop(0).hand.frame, np.array([12.0, 16, 0]), 2)
            arms.guard.watch(done)

        return check_compliance(arms, attend)


@pytest.mark.parametrize("name", ["lwr4", "iiwa14"])
def test_a_push_shows_that_the_arms_yield_as_described(name):
    assert list(yields(name).values()) == pytest.approx([1, 1], abs=0.25)


@pytest.mark.parametrize(
    ("distort", "expected"),
    [
        (lambda r, first: Reading(r.time, first.positions, r.wrenches), "set open_loop to false"),
        (lambda r, first: Reading(r.time, r.positions, -r.wrenches), "check its sign"),
        (lambda r, first: Reading(r.time, r.positions, first.wrenches), "felt no steady push"),
    ],
)
def test_a_push_shows_up_a_driver_that_echoes_its_commands_or_a_wrong_wrench(distort, expected):
    with pytest.raises(DevroboError, match=expected) as caught:
        yields("lwr4", distort=distort)
    assert caught.value.code is ErrorCode.UNCHECKED


def test_a_push_shows_up_the_wrong_stiffness(rig, tmp_path):
    stiff = rig_file(
        tmp_path, {"arms": {"left": {"stiffness": [3000, 3000, 2400, 2400, 900, 900, 600]}}}
    )
    with pytest.raises(DevroboError, match=r"left arm yields 0\.3 times as far"):
        yields(stiff, truth=rig)


@given(st.lists(st.sampled_from(["arm", "clear", "show", *ErrorCode]), max_size=12))
def test_a_real_rig_makes_contact_only_if_a_person_has_undone_every_stop_and_fault(events):
    interlock, needed = Interlock(is_real=True), {"arm", "show"}
    for event in events:
        if event == "arm" and "clear" not in needed:
            interlock.arm(0.5)
        elif event == "arm":
            with pytest.raises(DevroboError):
                interlock.arm(0.5)
            continue
        elif event == "clear":
            interlock.clear()
        elif event == "show":
            interlock.compliant = True
        else:
            interlock.note(event, "Why.")
        needed.discard(event)
        needed |= (
            {"clear", "arm"} if event in (ErrorCode.STOPPED, ErrorCode.EXCESS_FORCE) else set()
        )
        if event in (ErrorCode.SENSOR_FAULT, ErrorCode.CONTROLLER_FAULT):
            needed |= {"arm", "show"}
    if needed:
        with pytest.raises(DevroboError):
            interlock.permit(contact=True)
    else:
        assert interlock.permit(contact=True) == 0.5
