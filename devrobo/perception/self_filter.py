"""Tells which points of a cloud are the robot itself, or the rig's fixtures."""

from itertools import product
from xml.etree import ElementTree

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.perception.table import Cloud, Table
from devrobo.robot.description import Description
from devrobo.robot.mujoco_spec import build_spec
from devrobo.robot.puppet import Puppet
from devrobo.robot.rig import Rig

SKIN = 0.01  # Points this near a link belong to it.
HALO = 0.025  # What lies wholly this near a link is that link, seen by an ill-calibrated camera.
TABLE_SLACK = 0.02  # Shapes that rise no higher than this above the table are the table.

_CORNERS = np.array([corner for corner in product((-1, 0, 1), repeat=3) if any(corner)])
FACES = _CORNERS / np.linalg.norm(_CORNERS, axis=1, keepdims=True)


class SelfFilter(Puppet):
    """The description's shapes, each wrapped in 26 planes.

    Those are its collision shapes and its primitive visuals. Visual meshes are left out, since
    makers ship them in formats that MuJoCo does not read.
    """

    def __init__(self, rig: Rig) -> None:
        robot = ElementTree.fromstring(rig.model.urdf)
        for link in robot.findall("link"):
            for visual in link.findall("visual/geometry/mesh/../.."):
                link.remove(visual)
        description = Description(ElementTree.tostring(robot, encoding="unicode"))
        super().__init__(rig, build_spec(description, visuals=True))
        self._reach = np.array([_reach(self.model, geom) for geom in range(self.model.ngeom)])

    def distances(self, points: Cloud, table: Table) -> Cloud:
        """How far each point, given in the table's frame, is from the rig; `HALO` at the most."""
        centres = (self.data.geom_xpos - table.origin) @ table.axes.T
        turns = table.axes @ self.data.geom_xmat.reshape(-1, 3, 3)
        boxes = self.model.geom_aabb
        middles = centres + np.einsum("gij,gj->gi", turns, boxes[:, :3])
        halves = np.einsum("gij,gj->gi", np.abs(turns), boxes[:, 3:])
        rises = middles[:, 2] + halves[:, 2] > TABLE_SLACK
        lows, highs = ((middles + side * (halves + HALO)).astype(np.float32) for side in (-1, 1))
        distances = np.full(points.shape[1], HALO, np.float32)
        left = np.arange(points.shape[1])
        rises &= (lows < points.max(axis=1, initial=-np.inf)).all(axis=1)
        for geom in np.flatnonzero(rises):
            low, high = lows[geom, :, None], highs[geom, :, None]
            (near,) = ((low < points) & (points < high)).all(axis=0).nonzero()
            if not len(near):
                continue
            normals = FACES @ turns[geom].T
            limits = self._reach[geom] + normals @ centres[geom]
            beyond = normals.astype(np.float32) @ points[:, near]
            beyond -= limits.astype(np.float32)[:, None]
            distances[left[near]] = np.minimum(distances[left[near]], beyond.max(axis=0))
            if len(near) > len(left) / 10:  # What is settled need not be tried again.
                unsettled = distances[left] > SKIN
                points, left = points.compress(unsettled, axis=1), left[unsettled]
        return distances


def _reach(model: mujoco.MjModel, geom: int) -> Array:
    """How far a shape reaches from its centre towards each face. These four are all of URDF's."""
    size = model.geom_size[geom]
    match mujoco.mjtGeom(model.geom_type[geom]):
        case mujoco.mjtGeom.mjGEOM_SPHERE:
            return np.full(len(FACES), size[0])
        case mujoco.mjtGeom.mjGEOM_CYLINDER:
            return np.asarray(size[0] * np.hypot(*FACES.T[:2]) + size[1] * np.abs(FACES[:, 2]))
        case mujoco.mjtGeom.mjGEOM_MESH:
            mesh = model.mesh(model.geom_dataid[geom])
            vertices = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
            return np.asarray((vertices @ FACES.T).max(axis=0))
        case _:
            return np.asarray(np.abs(FACES) @ size)
