import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.interpolate import CubicHermiteSpline

from devrobo.robot.trajectory import Trajectory, hold, time_path

JOINTS = ["a", "b", "c"]
paths = arrays(
    float, st.tuples(st.integers(2, 12), st.just(3)), elements=st.floats(-2, 2, width=16)
)


@given(paths, st.floats(0, 3), st.floats(0.2, 3))
def test_a_timed_path_keeps_its_ends_its_range_and_the_speed_limit(knots, seconds, top_speed):
    trajectory = time_path(JOINTS, knots, seconds, np.full(3, top_speed))
    positions, velocities = trajectory.sample_every(0.004)

    assert np.allclose(positions[[0, -1]], knots[[0, -1]])
    assert not trajectory.velocities[[0, -1]].any()
    assert np.abs(velocities).max() <= top_speed
    assert (positions >= knots.min(axis=0) - 0.01).all()
    assert (positions <= knots.max(axis=0) + 0.01).all()


@given(paths, st.randoms())
def test_sampling_agrees_with_scipy(positions, random):
    times = np.cumsum([random.uniform(0.1, 1) for _ in positions])
    velocities = positions[::-1]
    spline, at = CubicHermiteSpline(times, positions, velocities), np.linspace(*times[[0, -1]], 40)

    sampled = Trajectory(JOINTS, times, positions, velocities).sample(at)

    assert np.allclose(sampled, [spline(at), spline(at, 1)])


def test_without_velocities_the_way_is_straight_and_the_end_is_held():
    trajectory = Trajectory(["a"], np.array([0.0, 2.0]), np.array([[0.0], [1.0]]))
    positions, velocities = trajectory.sample(np.array([0.5, 9.0]))
    assert positions.ravel().tolist() == [0.25, 1.0]
    assert velocities.ravel().tolist() == [0.5, 0.0]


def test_selecting_joints_reorders_their_columns():
    assert hold(JOINTS, np.array([1.0, 2, 3]), 0.1).select(["c", "a"]).positions.tolist() == [
        [3, 1]
    ]
