import numpy as np
import pytest

from devrobo.errors import BadInputError
from devrobo.robot.protocol import Reading
from devrobo.robot.trajectory import Trajectory
from devrobo.sim.controllers import HORIZON, Controllers
from devrobo.sim.sensors import sensor_errors

ARM = "left_arm_controller"


def at(positions):
    return Reading(0, positions, np.zeros((2, 6)))


def first_joint(controllers, periods):
    return np.array([controllers.update()[0][0] for _ in range(periods)])


def test_a_long_trajectory_runs_from_the_measured_position_and_its_end_is_held(rig):
    controllers, periods = Controllers(rig), 3 * HORIZON
    joints = rig.controllers[ARM][::-1]
    goal = Trajectory(joints, np.array([periods * rig.period]), np.arange(7.0)[None])
    first_joint(controllers, 17)

    controllers.command(ARM, goal, at(np.zeros(len(rig.joints))))

    assert np.allclose(first_joint(controllers, periods), np.linspace(0, 6, periods + 1)[1:])
    assert (first_joint(controllers, periods) == 6).all()


@pytest.mark.parametrize(
    ("joints", "times", "end_speed", "expected"),
    [
        (6, [1], 0, "exactly these"),
        (7, [], 0, "empty"),
        (7, [1, 1], 0, "increase"),
        (7, [1], 1, "rest"),
    ],
)
def test_an_invalid_trajectory_is_dropped_and_changes_nothing(
    rig, joints, times, end_speed, expected
):
    controllers, shape = Controllers(rig), (len(times), joints)
    invalid = Trajectory(
        rig.controllers[ARM][:joints], np.array(times), np.ones(shape), np.full(shape, end_speed)
    )
    with pytest.raises(BadInputError, match=expected):
        controllers.command(ARM, invalid, at(rig.home))
    assert (first_joint(controllers, 200) == rig.home[0]).all()


def test_wrenches_have_noise_a_bias_and_a_drift(rig):
    errors = sensor_errors(rig, np.random.default_rng(0))
    forces = np.array([next(errors)[1][:, :3].ravel() for _ in range(60_000)])
    first, last = forces[:500].mean(axis=0), forces[-500:].mean(axis=0)
    assert np.diff(forces, axis=0).std() / 2**0.5 == pytest.approx(rig.noise.force, rel=0.02)
    assert 0.3 < first.std() < 2
    assert 0.15 < (last - first).std() < 1
