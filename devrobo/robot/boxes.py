"""The boxes by which a rig file describes fixtures and keep-out zones."""

from xml.etree.ElementTree import Element, SubElement

from pydantic import PositiveFloat

from devrobo.config import Section, Vector

GREY = "0.55 0.57 0.6 1"


class Box(Section):
    """A box in the world frame. `position` is its centre."""

    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    position: Vector
    rpy: Vector = (0, 0, 0)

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
