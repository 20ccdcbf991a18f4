"""The depth camera in MuJoCo, checked by projecting known points through the intrinsics."""

import numpy as np
import pytest

from devrobo.errors import BadInputError
from devrobo.sim.items import Item, ObjectState
from devrobo.sim.simulation import open_physics

LENS = np.array([0.44, 0, 1])


def pixel(rig, point):
    """The row and column of a point in the world. Up the image is +x, and left is +y."""
    x, y, z = point - LENS
    column, row, scale = rig.camera.intrinsics @ [-y, -x, -z]
    return round(row / scale), round(column / scale)


def with_camera(rig, **changes):
    return rig.model_copy(update={"camera": rig.camera.model_copy(update=changes)})


def test_a_book_shows_where_the_intrinsics_project_it(rig, scenario):
    physics, place = open_physics("mujoco", rig), np.array([0.66, 0.2, 0])
    physics.put({"book": Item(scenario.objects["book"].describe({}), ObjectState(place))})
    image = physics.depth()
    assert (image.shape, image.dtype) == ((240, 320), np.float32)
    far_left_corner, margin = place + np.array([0.11, 0.075, 0.04]), np.array([0.005, 0.005, 0])
    assert image[pixel(rig, far_left_corner - margin)] == pytest.approx(0.96)
    assert image[pixel(rig, far_left_corner + margin)] == pytest.approx(1)
    physics.put({})
    assert physics.depth()[pixel(rig, place)] == pytest.approx(1)


def test_an_image_is_drawn_anew_once_anything_has_moved(rig):
    physics = open_physics("mujoco", rig)
    first = physics.depth()
    first[0, 0] = 0  # A caller's image is its own.
    assert (physics.depth() != first).sum() == 1
    for _ in range(30):
        physics.step(rig.home + 0.1 * rig.is_arm_joint, np.zeros_like(rig.home))
    assert (physics.depth() != first).sum() > 100


def test_what_is_out_of_range_is_infinite(rig):
    assert open_physics("mujoco", with_camera(rig, far=0.9)).depth()[120, 160] == np.inf
    assert open_physics("mujoco", with_camera(rig, near=1.1)).depth()[120, 160] == -np.inf


def test_a_rig_without_a_camera_says_so(rig):
    with pytest.raises(BadInputError, match="no camera"):
        open_physics("mujoco", rig.model_copy(update={"camera": None})).depth()
