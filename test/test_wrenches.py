"""The iiwa's wrench estimate: as wrong as its driver's, and safe once the guard corrects it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.paths import Target
from devrobo.robot.wrenches import corrections, distortions
from devrobo.sim.startup import simulate

CELL = Cell(rig_name="iiwa14")
RIG = CELL.rig
KINEMATICS, DISTORTIONS, CORRECTIONS = Kinematics(RIG), distortions(RIG), corrections(RIG)
BAND = np.repeat([2, 0.5], 3)
NEWTONS_A_PERIOD = 0.5


def vectors(size, bound):
    return st.lists(st.floats(-bound, bound), min_size=size, max_size=size).map(np.array)


def through(conversions, positions, wrench):
    wrenches = np.array([wrench, np.zeros(6)])
    for convert in conversions:
        wrenches = convert(positions, wrenches)
    assert not wrenches[1].any()
    return wrenches[0]


def bent(offsets):
    return RIG.home + np.pad(offsets, (0, len(RIG.joints) - len(offsets)))


@given(vectors(7, 0.5), vectors(6, 30))
def test_the_estimate_is_the_damped_inverse_of_the_joint_torques(offsets, wrench):
    positions = bent(offsets)
    to_base = np.kron(np.eye(2), KINEMATICS.frame(positions, "left_gripper_link")[1])
    jacobian = to_base @ KINEMATICS.jacobian(positions, "left")
    left, values, right = np.linalg.svd(jacobian, full_matrices=False)
    raw = left @ (values / (values**2 + 0.2**2) * (right @ jacobian.T @ to_base @ wrench))
    expected = to_base.T @ (np.sign(raw) * np.maximum(abs(raw) - BAND, 0))

    through(DISTORTIONS, positions + 1, wrench)  # Or the gain of a posture nearby may be kept.
    assert through(DISTORTIONS, positions, wrench) == pytest.approx(expected, abs=1e-6)


@given(vectors(7, 0.4), vectors(3, 1).filter(lambda v: np.linalg.norm(v) > 0.1))
def test_a_force_at_the_limit_is_recovered(offsets, direction):
    positions, force = bent(offsets), RIG.limits.force * direction / np.linalg.norm(direction)
    wrench = np.concatenate([force, np.cross([0, 0, 0.2], force)])
    recovered = through(CORRECTIONS, positions, through(DISTORTIONS, positions, wrench))
    assert np.linalg.norm(recovered[:3] - force) < 0.15 * RIG.limits.force


def test_a_stretched_arm_gives_finite_readings():
    assert np.isfinite(through(CORRECTIONS, np.zeros(len(RIG.joints)), np.ones(6))).all()


@pytest.fixture(scope="module")
def simulation():
    with simulate(CELL) as running:
        running.physics.put({})
        yield running


def test_a_free_hand_reads_zero_since_noise_enters_before_the_dead_band(simulation):
    readings = np.array([simulation.robot.read().wrenches for _ in range(100)])
    assert np.mean(readings == 0) > 0.95


@pytest.mark.parametrize("position", [(0.44, 0.3, 0.15), (0.62, 0.0, 0.1)], ids=["near", "far"])
def test_the_guard_stops_near_the_true_limit_in_each_direction(simulation, position):
    arms = Arms(simulation.robot)
    arms.move({"left": Target(np.array(position), arms.pose("left").rotation)})
    outward = np.subtract(position, (-0.06, 0.38, position[2]))
    outward /= np.linalg.norm(outward)
    axes = np.array([outward, np.cross([0, 0, 1], outward), [0, 0, 1]])
    for direction in (*axes, *-axes):
        force = 0

        def push_harder(_, direction=direction):
            nonlocal force
            force += NEWTONS_A_PERIOD
            simulation.physics.push("left_gripper_link", force * direction)

        with arms.watched_by(push_harder), pytest.raises(DevroboError) as caught:
            arms.wait(5)
        assert caught.value.code is ErrorCode.EXCESS_FORCE
        assert force == pytest.approx(RIG.limits.force, rel=0.2), direction
        simulation.physics.push("left_gripper_link", np.zeros(3))
        for _ in range(50):
            simulation.robot.read()
        arms = Arms(simulation.robot)
        arms.move({"left": Target(np.array(position), arms.pose("left").rotation)})
