import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.clearance import Clearance
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rotations import from_rpy, rotation_matrix, rotation_vector, to_rpy


@pytest.fixture(scope="module")
def kinematics(rig):
    return Kinematics(rig)


def test_the_upright_arm_has_the_published_lengths(rig, kinematics):
    position, _ = kinematics.pose(np.zeros(len(rig.joints)), "left", "thumb")
    arm, hand = 0.3105 + 0.4 + 0.39 + 0.078, 0.0745 + 0.0165 + 0.0865 + 0.0685
    assert position[2] + rig.arm("left").hand.tip_radius == pytest.approx(arm + hand)


def test_nothing_collides_at_home_in_any_posture(rig, kinematics):
    hand = rig.arm("right").hand
    for posture in hand.postures.values():
        positions = rig.home.copy()
        positions[rig.span(hand)] = posture
        assert Clearance(rig).obstruction(np.array([rig.home, positions])) is None


@given(arrays(float, 7, elements=st.floats(-0.25, 0.25)))
def test_solving_finds_a_reachable_pose_and_moves_one_arm_only(rig, kinematics, offsets):
    span, moved = rig.span(rig.arm("right")), rig.home.copy()
    moved[span] += offsets
    position, rotation = kinematics.pose(moved, "right", "fingers")

    solved = kinematics.solve(rig.home, "right", "fingers", position, rotation)

    reached, turned = kinematics.pose(solved, "right", "fingers")
    assert np.allclose(reached, position, atol=2e-4)
    assert np.allclose(turned, rotation, atol=2e-4)
    assert (np.delete(solved, span) == np.delete(rig.home, span)).all()


def test_deflection_agrees_with_finite_differences(rig, kinematics):
    force, step = np.array([3.0, -5.0, 8.0]), 1e-6
    here, _ = kinematics.pose(rig.home, "left", "fingers")
    nudges = rig.home + step * np.eye(len(rig.joints))
    torques = [force @ (kinematics.pose(q, "left", "fingers")[0] - here) / step for q in nudges]

    deflection = kinematics.deflection(rig.home, "left", "fingers", force)

    assert np.allclose(deflection * rig.stiffness, torques, atol=0.15)


def test_a_pose_out_of_reach_is_refused(rig, kinematics):
    with pytest.raises(DevroboError, match="left arm cannot reach") as caught:
        kinematics.solve(rig.home, "left", "fingers", np.array([2.0, 0, 0]), np.eye(3))
    assert caught.value.code is ErrorCode.UNSAFE_MOTION


@given(arrays(float, 3, elements=st.floats(-1.7, 1.7)))
def test_rotation_vectors_survive_a_round_trip(vector):
    assert np.allclose(rotation_vector(rotation_matrix(vector)), vector, atol=1e-7)


@given(st.lists(st.floats(-3, 3) | st.just(np.pi / 2), min_size=3, max_size=3))
def test_roll_pitch_and_yaw_survive_a_round_trip(rpy):
    assert np.allclose(from_rpy(to_rpy(from_rpy(rpy))), from_rpy(rpy), atol=1e-7)
