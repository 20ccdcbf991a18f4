"""Finds the camera's pose: the table gives its height and tilt, and the arms give the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.spatial import KDTree

from devrobo.arrays import Array
from devrobo.calibration.belief import UP, Belief, Way
from devrobo.calibration.fitting import LEVER, TOLERANCE, refusal, require_determined, rms
from devrobo.calibration.likeness import Likeness
from devrobo.perception.table import Cloud, Table
from devrobo.robot.calibration import Calibration
from devrobo.robot.protocol import Reading
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import rotation_matrix

Depth = Callable[[Reading], Cloud]
"""The camera's points in its optical frame, no older than a reading of the robot at rest."""

MOST_POINTS = 8000
SHOWING_HEIGHT = 0.2
SPOTS = ((0.25, 0.25), (0.75, 0.25), (0.75, 0.75), (0.25, 0.75), (0.5, 0.5))  # In the image.
POSES_AN_ARM = 2
GATES = (0.1, 0.04, 0.02, 0.01, 0.01)  # How far a point may be from its match, round by round.
STEPS_A_ROUND = 4
LOWEST_LINK = 0.07  # Lower points may be of things that lie on the table.
FEWEST_POINTS = 100
LEAST_AGREEMENT = 0.7
RESIDUALS = ("camera.table", "camera.arms")
UNKNOWNS = [f"the camera's {kind}{axis}" for kind in ("", "turn about ") for axis in "xyz"]


@dataclass(frozen=True)
class View:
    """Points in the optical frame, a row each, and the joint positions when they were seen."""

    points: Array
    positions: Array

    @classmethod
    def take(cls, rig: Rig, depth: Depth, reading: Reading) -> "View":
        """Keep a sample of the points that are within the camera's range."""
        cloud, camera = depth(reading), rig.require_camera()
        points = cloud.T[(camera.near <= cloud[2]) & (cloud[2] <= camera.far)]
        sample = np.random.default_rng(0).permutation(len(points))[:MOST_POINTS]
        return cls(points[sample].astype(float), reading.positions)


def ways_into_view(belief: Belief, arm: str) -> list[Way]:
    """To a few poses in which the camera should see a hand."""
    camera = belief.rig.require_camera()
    eye, axes = belief.kinematics.frame(belief.rig.home, camera.frame)
    pixels = np.column_stack([np.multiply(SPOTS, [camera.width, camera.height]), [1] * len(SPOTS)])
    rays = pixels @ np.linalg.inv(camera.intrinsics).T @ axes.T
    spots = [eye + ray * (SHOWING_HEIGHT - eye[2]) / ray[2] for ray in rays if ray[2] < 0]
    ways = (belief.way_to(arm, spot, belief.upright(arm)) for spot in spots)
    return list(islice(filter(None, ways), POSES_AN_ARM))


def fit_camera(rig: Rig, views: list[View]) -> Calibration:
    """The rig's calibration with the camera's pose, by point-to-plane ICP. The arms' is final."""
    likeness, pose = Likeness(rig), _Pose()
    scenes = [_Scene(likeness, rig.require_camera().frame, view) for view in views]
    for _ in range(STEPS_A_ROUND):
        pose.improve(np.vstack([scene.table_rows(pose) for scene in scenes]))
    for gate in GATES:
        agreeing, expected = np.sum([scene.predict(pose, gate) for scene in scenes], axis=0)
        for _ in range(STEPS_A_ROUND):
            table = np.vstack([scene.table_rows(pose) for scene in scenes])
            arms = np.vstack([scene.arm_rows(pose, gate) for scene in scenes])
            pose.improve(np.vstack([table, arms]))
    remedy = f"Describe the camera's pose to within {TOLERANCE}, or take it from TF."
    if expected < FEWEST_POINTS:
        raise refusal("the camera sees too little of the arms", remedy)
    if agreeing < LEAST_AGREEMENT * expected:
        raise refusal(
            f"the camera sees the arms in only {agreeing / expected:.0%} of the pixels where they "
            "should be",
            remedy,
        )
    rows = np.vstack([table, arms])
    require_determined(rows[:, :-1], rms(rows[:, -1]), UNKNOWNS, remedy)
    camera = rig.calibration.camera.then(pose.shift, pose.rotation)
    residuals = dict(zip(RESIDUALS, (rms(table[:, -1]), rms(arms[:, -1])), strict=True))
    return rig.calibration.model_copy(update={"camera": camera}).with_residuals(residuals)


class _Pose:
    """Where the optical frame is, from where the rig has it."""

    def __init__(self) -> None:
        self.shift, self.rotation = np.zeros(3), np.eye(3)

    def improve(self, rows: Array) -> None:
        """One Gauss-Newton step. Each row is a residual's derivatives, and then the residual."""
        step = -np.linalg.lstsq(rows[:, :-1], rows[:, -1], rcond=1e-4)[0]
        self.shift = self.shift + self.rotation @ step[:3]
        self.rotation = self.rotation @ rotation_matrix(step[3:] / LEVER)


class _Scene:
    """One view, and what should be in it."""

    def __init__(self, likeness: Likeness, frame: str, view: View) -> None:
        likeness.place(view.positions)
        self._likeness, self._view = likeness, view
        self._eye, self._axes = likeness.frame(frame)
        cloud = (self._eye + view.points @ self._axes.T).T.astype(np.float32)
        table = Table.fit(cloud, self._eye, level=True)
        heights = table.within(cloud)[2]
        self._table = view.points[abs(heights) < max(3 * table.noise, 0.001)]
        self._raised = view.points[heights > LOWEST_LINK]

    def predict(self, pose: _Pose, gate: float) -> tuple[int, int]:
        """Draw the arms. Counts the pixels that agree, and all where nothing is in front."""
        eye, axes = self._frame(pose)
        depths = self._view.points[:, 2]
        rays = self._view.points / depths[:, None] @ axes.T
        self._likeness.place(self._view.positions)
        expected, normals = self._likeness.cast(eye, rays)
        hit = expected > 0
        self._surface = KDTree(eye + rays[hit] * expected[hit, None])
        self._normals = normals[hit]
        behind = (depths - expected)[hit]
        return int((abs(behind) < gate).sum()), int((behind > -gate).sum())

    def table_rows(self, pose: _Pose) -> Array:
        """For the table's points, which should lie at z = 0."""
        return self._rows(pose, self._table, np.zeros(3), np.tile(UP, (len(self._table), 1)))

    def arm_rows(self, pose: _Pose, gate: float) -> Array:
        """For the points that are near the arms as last drawn."""
        eye, axes = self._frame(pose)
        world = eye + self._raised @ axes.T
        distances, matches = self._surface.query(world, distance_upper_bound=gate)
        near = np.isfinite(distances)
        on_surface, normals = self._surface.data[matches[near]], self._normals[matches[near]]
        return self._rows(pose, self._raised[near], on_surface, normals)

    def _rows(self, pose: _Pose, points: Array, on_planes: Array, normals: Array) -> Array:
        eye, axes = self._frame(pose)
        residuals = ((eye + points @ axes.T - on_planes) * normals).sum(axis=1)
        local = normals @ axes
        return np.column_stack([local, np.cross(points, local) / LEVER, residuals])

    def _frame(self, pose: _Pose) -> tuple[Array, Array]:
        return self._eye + self._axes @ pose.shift, self._axes @ pose.rotation
