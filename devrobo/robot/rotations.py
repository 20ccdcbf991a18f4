"""Rotations, through MuJoCo's own routines: SciPy's cost too much for each call."""

from math import atan2, hypot

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from devrobo.arrays import Array


def rotation_vector(rotation: Array) -> Array:
    """A rotation matrix's axis, scaled by its angle."""
    quaternion, vector = np.empty(4), np.empty(3)
    mujoco.mju_mat2Quat(quaternion, rotation.ravel())
    mujoco.mju_quat2Vel(vector, quaternion, 1.0)
    return vector


def rotation_matrix(vector: Array) -> Array:
    """The rotation about a vector, by its length."""
    quaternion, matrix = np.array([1.0, 0, 0, 0]), np.empty(9)
    mujoco.mju_quatIntegrate(quaternion, vector, 1.0)
    mujoco.mju_quat2Mat(matrix, quaternion)
    return matrix.reshape(3, 3)


def from_rpy(rpy: ArrayLike) -> Array:
    """The matrix of URDF's roll, pitch and yaw."""
    roll, pitch, yaw = map(rotation_matrix, np.diag(np.asarray(rpy, dtype=float)))
    return yaw @ pitch @ roll


def to_rpy(rotation: Array) -> Array:
    """A matrix as URDF's roll, pitch and yaw."""
    yaw = atan2(rotation[1, 0], rotation[0, 0])
    pitch = atan2(-rotation[2, 0], hypot(rotation[0, 0], rotation[1, 0]))
    # From what is left, so that it also holds where pitch is a right angle and yaw is arbitrary.
    rolled = from_rpy([0, pitch, yaw]).T @ rotation
    return np.array([atan2(rolled[2, 1], rolled[1, 1]), pitch, yaw])
