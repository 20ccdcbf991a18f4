"""Turns the rig's joints into ones that effort commands alone drive."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from devrobo.robot.gazebo_urdf import gazebo_urdf
from devrobo.robot.rig import Rig

UNLIMITED = "1e9"
# How much of that inertia a link gains. An arm's own mass does the rest, and a finger's does not.
ARM_SHARE = 0.6
HAND_SHARE = 1.2


class Drives:
    """The impedance of each joint, and a URDF that leaves all of it to the controller.

    DART integrates a joint's own damping implicitly but solves contacts without it, so a finger
    would press with a fraction of its torque. Here damping is part of the effort, and each link
    gains the inertia that implicit integration would add, which keeps that stable.

    Attributes:
        joints: The rig's joints, and then those that mimic them: DART has no such constraint.
        coupling: Times a vector for the rig's joints, it gives one for `joints`.
        offsets: What mimicking adds to positions after that.
    """

    def __init__(self, rig: Rig, timestep: float) -> None:
        robot = ElementTree.fromstring(gazebo_urdf(rig, triggered_camera=True))
        elements = {joint.attrib["name"]: joint for joint in robot.findall("joint")}
        mimics = {
            name: mimic
            for name, joint in elements.items()
            if (mimic := joint.find("mimic")) is not None
            and mimic.get("joint") in rig.joints
            and name not in rig.joints
        }
        self.joints = [*rig.joints, *mimics]
        self.coupling = np.eye(len(self.joints), len(rig.joints))
        self.offsets = np.zeros(len(self.joints))
        for row, (name, mimic) in enumerate(mimics.items(), len(rig.joints)):
            leader = rig.joints.index(mimic.attrib["joint"])
            self.coupling[row, leader] = float(mimic.get("multiplier", 1))
            self.offsets[row] = float(mimic.get("offset", 0))
            elements[name].remove(mimic)

        driven = [elements[name] for name in self.joints]
        self.stiffness = (self.coupling != 0) @ rig.stiffness
        self.damping = [_replace(joint, "dynamics", "damping", "0") for joint in driven]
        self.max_effort = [_replace(joint, "limit", "effort", UNLIMITED) for joint in driven]
        implicit = timestep * (self.damping + self.stiffness * timestep / 2)
        shares = (self.coupling != 0) @ np.where(rig.is_arm_joint, ARM_SHARE, HAND_SHARE)
        for joint, inertia in zip(driven, shares * implicit, strict=True):
            # If its contact lapses for one step, a jaw with no limit lunges through a thin wall.
            if joint.get("type") != "prismatic":
                _replace(joint, "limit", "velocity", UNLIMITED)
            _add_inertia(robot, joint, inertia)
        self.urdf = ElementTree.tostring(robot, encoding="unicode")


def _replace(joint: Element, tag: str, attribute: str, text: str) -> float:
    """Set a joint's number, and return what it was."""
    element = joint.find(tag)
    if element is None:
        return 0.0
    before = float(element.get(attribute, 0))
    element.set(attribute, text)
    return before


def _add_inertia(robot: Element, joint: Element, amount: float) -> None:
    for child in joint.findall("child"):
        inertial = f"link[@name='{child.get('link')}']/inertial"
        if joint.get("type") == "prismatic":
            moments = [(mass, "value") for mass in robot.findall(f"{inertial}/mass")]
        else:
            tensors = robot.findall(f"{inertial}/inertia")
            moments = [(tensor, axis) for tensor in tensors for axis in ("ixx", "iyy", "izz")]
        for element, key in moments:
            element.set(key, str(float(element.attrib[key]) + amount))
