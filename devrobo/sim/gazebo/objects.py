"""An object as Gazebo can spawn it."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from devrobo.robot.calibration import Offset
from devrobo.robot.rotations import rotation_matrix, to_rpy
from devrobo.sim.items import Item
from devrobo.sim.mujoco_model import ROLLING_FRICTION

GRAVITY = 9.81


def spawnable_urdf(item: Item) -> str:
    """Its URDF, bolted down if it is fixed, and with each joint's zero moved to where it starts.

    Gazebo has no service that sets a joint's position.
    """
    robot = ElementTree.fromstring(item.description.urdf)
    for joint in robot.findall("joint"):
        if start := item.joints.get(joint.attrib["name"]):
            _move_zero(joint, start)
    if item.fixed:
        carried = {child.get("link") for child in robot.findall("joint/child")}
        [root] = (link for link in item.description.links if link not in carried)
        SubElement(robot, "link", name="world")
        bolt = SubElement(robot, "joint", name="bolted_to_world", type="fixed")
        SubElement(bolt, "parent", link="world")
        SubElement(bolt, "child", link=root)
    return ElementTree.tostring(robot, encoding="unicode")


def rolling_resistance(item: Item) -> dict[str, float] | None:
    """The torque that resists a rigid, round object, and its least inertia. None for any other."""
    robot = ElementTree.fromstring(item.description.urdf)
    shapes = {shape.tag for shape in robot.findall("link/collision/geometry/*")}
    if item.fixed or len(item.description.links) > 1 or not shapes & {"sphere", "cylinder"}:
        return None
    [mass], [tensor] = robot.findall("link/inertial/mass"), robot.findall("link/inertial/inertia")
    return {
        "torque": ROLLING_FRICTION * GRAVITY * float(mass.attrib["value"]),
        "inertia": min(float(tensor.attrib[axis]) for axis in ("ixx", "iyy", "izz")),
    }


def _move_zero(joint: Element, start: float) -> None:
    tag = joint.find("axis")
    axis = np.array(("1 0 0" if tag is None else tag.attrib["xyz"]).split(), float)
    travel = start * axis / np.linalg.norm(axis)
    if joint.get("type") == "prismatic":
        Offset(xyz=travel.tolist()).move(joint)
    else:
        Offset(rpy=to_rpy(rotation_matrix(travel)).tolist()).move(joint)
    for limit in joint.findall("limit"):
        for end in ("lower", "upper"):
            limit.set(end, str(float(limit.get(end, 0)) - start))
