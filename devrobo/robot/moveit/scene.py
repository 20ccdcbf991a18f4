"""The cell as MoveIt is to see it: the shapes that `Clearance` checks, a little larger."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from math import sqrt, tau
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import mujoco
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from devrobo.arrays import Array
from devrobo.robot.clearance import Held
from devrobo.robot.description import Description
from devrobo.robot.mujoco_spec import build_spec, round_cylinders
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import to_rpy

PADDING = 0.005
# Radians, summed over the joints, between two checks of a path. No pose is over half of that from
# a checked one, and with a reach of 1.4 m that is as far as two paddings and `CONTACT_SLACK` allow.
CHECK_STEP = 0.015
NEAR = 2 * sqrt(3) * PADDING  # The widest gap that two padded corners can close.
SAMPLES = 200

Shape = tuple[str, dict[str, str], float]
"""A URDF geometry's tag and attributes, and how far it is shifted along its own z axis."""


class Scene:
    """A rig with its calibration, and with its fixtures and keep-out zones as links.

    Attributes:
        lower, upper: The joints' ranges. An endless joint gets a turn each way, since MoveIt
            would otherwise wrap it around.
    """

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.lower = np.where(np.isfinite(rig.lower), rig.lower, -tau)
        self.upper = np.where(np.isfinite(rig.upper), rig.upper, tau)
        self.arm_joints = [joint for arm in rig.arms.values() for joint in arm.joints]
        robot = ElementTree.fromstring(rig.model.urdf)
        for name, zone in rig.keep_out.items():
            zone.add_to(robot, name)
        self._description = Description(ElementTree.tostring(robot, encoding="unicode"))
        spec = build_spec(self._description)
        round_cylinders(spec)
        self._model = model = spec.compile()
        self._solids = [link for link in self._description.links if model.body(link).geomnum[0]]
        # For each body, the first of those that move as one with it while the hands hold still.
        moved = {model.joint(joint).bodyid[0] for joint in self.arm_joints}
        self._pieces = [0] * model.nbody
        for body, parent in enumerate(model.body_parentid):
            self._pieces[body] = body if body in moved else self._pieces[parent]

    def urdf(self, folder: Path) -> str:
        """Links, joints and padded collision shapes, and nothing else. Meshes go in the folder."""
        source = ElementTree.fromstring(self._description.urdf)
        robot = Element("robot", name=self.rig.name)
        links = {name: SubElement(robot, "link", name=name) for name in self._description.links}
        for geom in map(self._model.geom, range(self._model.ngeom)):
            rotation = np.empty((3, 3))
            mujoco.mju_quat2Mat(rotation.ravel(), geom.quat)
            for tag, attributes, shift in self._padded(geom.id, folder):
                collision = SubElement(links[self._model.body(geom.bodyid[0]).name], "collision")
                xyz = _text(geom.pos + shift * rotation[:, 2])
                SubElement(collision, "origin", xyz=xyz, rpy=_text(to_rpy(rotation)))
                SubElement(SubElement(collision, "geometry"), tag, attributes)
        joints = {joint.attrib["name"]: joint for joint in source.findall("joint")}
        for name, lower, upper in zip(self.rig.joints, self.lower, self.upper, strict=True):
            joint = joints[name]
            joint.set("type", joint.attrib["type"].replace("continuous", "revolute"))
            joint.findall("limit")[0].attrib |= {"lower": str(lower), "upper": str(upper)}
            for narrower in joint.findall("safety_controller"):  # MoveIt would heed it.
                joint.remove(narrower)
        robot.extend(joints.values())
        return ElementTree.tostring(robot, encoding="unicode")

    def ignored_pairs(self) -> Iterator[tuple[str, str, str]]:
        """The links that MoveIt is not to check against each other, each pair with the reason."""
        checked = []
        for first, second in combinations(self._solids, 2):
            if reason := self._bond(first, second):
                yield first, second, reason
            else:
                checked.append((first, second))
        for first, second in self._always_near(checked):
            yield first, second, "Always"

    def touch_links(self, arm: str) -> list[str]:
        """The links that may touch what this arm's hand holds."""
        frame = self.rig.arm(arm).hand.frame
        return [link for link in self._solids if self._bond(link, frame)]

    def _bond(self, first: str, second: str) -> str | None:
        """Whether no arm joint parts two links, or they are neighbours that `Clearance` skips."""
        model = self._model
        ids = model.body(first).id, model.body(second).id
        if self._pieces[ids[0]] == self._pieces[ids[1]]:
            return "Rigid"
        for child, parent in (ids, ids[::-1]):
            above = model.body_weldid[model.body_parentid[model.body_weldid[child]]]
            if model.body_parentid[child] == parent or 0 != above == model.body_weldid[parent]:
                return "Adjacent"
        return None

    def _always_near(self, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Those that the padding might join in every pose, which would leave no pose free."""
        model, data = self._model, mujoco.MjData(self._model)
        addresses = [model.joint(joint).qposadr[0] for joint in self.rig.joints]
        geoms = {
            link: np.flatnonzero(model.geom_bodyid == model.body(link).id) for link in self._solids
        }
        poses = np.random.default_rng(0).uniform(self.lower, self.upper, (SAMPLES, len(self.lower)))
        for pose in (self.rig.home, *poses):
            data.qpos[addresses] = np.where(self.rig.is_arm_joint, pose, self.rig.home)
            mujoco.mj_kinematics(model, data)
            pairs = [
                (first, second)
                for first, second in pairs
                if any(
                    mujoco.mj_geomDistance(model, data, a, b, 2 * NEAR, None) < NEAR
                    for a, b in product(geoms[first], geoms[second])
                )
            ]
        return pairs

    def _padded(self, index: int, folder: Path) -> list[Shape]:
        geom, kinds = self._model.geom(index), mujoco.mjtGeom
        grown = geom.size + PADDING
        radius = {"radius": str(grown[0])}
        match kinds(geom.type[0]):
            case kinds.mjGEOM_BOX:
                return [("box", {"size": _text(2 * grown)}, 0)]
            case kinds.mjGEOM_SPHERE:
                return [("sphere", radius, 0)]
            case kinds.mjGEOM_CYLINDER:
                return [("cylinder", radius | {"length": str(2 * grown[1])}, 0)]
            case kinds.mjGEOM_CAPSULE:
                half = geom.size[1]
                shaft = ("cylinder", radius | {"length": str(2 * half)}, 0)
                return [shaft, ("sphere", radius, half), ("sphere", radius, -half)]
            case _:
                mesh, path = self._model.mesh(geom.dataid[0]), folder / f"hull_{index}.obj"
                _write_padded_hull(
                    self._model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]], path
                )
                return [("mesh", {"filename": path.absolute().as_uri()}, 0)]


def padded(held: Held) -> Held:
    """A held box as MoveIt is to see it."""
    return replace(held, size=held.size + 2 * PADDING)


def _write_padded_hull(vertices: Array, path: Path) -> None:
    """`Clearance` checks a mesh as its convex hull, and MoveIt would plan through the hollows."""
    corners = np.array(list(product((-PADDING, PADDING), repeat=3)))
    hull = ConvexHull((vertices[ConvexHull(vertices).vertices, None] + corners).reshape(-1, 3))
    faces = np.searchsorted(hull.vertices, hull.simplices) + 1
    lines = [f"v {_text(vertex)}\n" for vertex in hull.points[hull.vertices]]
    path.write_text("".join(lines + [f"f {_text(face)}\n" for face in faces]))


def _text(numbers: ArrayLike) -> str:
    return " ".join(map(str, np.asarray(numbers).tolist()))
