"""The boxes by which a rig file describes fixtures and keep-out zones."""

from math import pi
from typing import Self
from xml.etree.ElementTree import Element, SubElement

from pydantic import PositiveFloat, model_validator

from devrobo.config import Section, Vector

GREY = "0.55 0.57 0.6 1"
FARTHEST = 20  # A zone that is given in millimetres would protect nothing.


class Box(Section):
    """A box in the world frame. `position` is its centre."""

    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    position: Vector
    rpy: Vector = (0, 0, 0)

    @model_validator(mode="after")
    def _check_units(self) -> Self:
        if max(map(abs, self.size + self.position)) > FARTHEST:
            raise ValueError(f"size and position are in metres, and at most {FARTHEST}")
        if max(map(abs, self.rpy)) > 2 * pi:
            raise ValueError("rpy is in radians")
        return self

    def add_to(self, robot: Element, name: str) -> None:
        """Fix it to a URDF's world, as a solid link."""
        size, xyz, rpy = (" ".join(map(str, v)) for v in (self.size, self.position, self.rpy))
        link = SubElement(robot, "link", name=name)
        inertial = SubElement(link, "inertial")  # Gazebo drops a link that has no mass.
        SubElement(inertial, "mass", value="1")
        SubElement(inertial, "inertia", ixx="1", iyy="1", izz="1", ixy="0", ixz="0", iyz="0")
        visual = SubElement(link, "visual")
        for part in (visual, SubElement(link, "collision")):
            SubElement(SubElement(part, "geometry"), "box", size=size)
        SubElement(SubElement(visual, "material", name="fixture"), "color", rgba=GREY)
        joint = SubElement(robot, "joint", name=f"{name}_joint", type="fixed")
        SubElement(joint, "parent", link="world")
        SubElement(joint, "child", link=name)
        SubElement(joint, "origin", xyz=xyz, rpy=rpy)
