"""Expands xacro files and reads what the library needs from the URDF."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement
from xml.parsers.expat import ExpatError

from devrobo.errors import BadInputError


@dataclass(frozen=True)
class JointLimits:
    """A joint's range and top speed."""

    lower: float
    upper: float
    velocity: float


class Description:
    """A URDF: the one source for kinematics, limits and both simulators."""

    def __init__(self, urdf: str) -> None:
        self.urdf = urdf
        root = ElementTree.fromstring(urdf)
        self.links = [link.attrib["name"] for link in root.findall("link")]
        self.limits = {
            joint.attrib["name"]: JointLimits(
                float(limit.get("lower", -inf)),
                float(limit.get("upper", inf)),
                float(limit.get("velocity", inf)),
            )
            for joint in root.findall("joint")
            if (limit := joint.find("limit")) is not None and joint.get("type") != "fixed"
        }
        self.damping = {
            joint.attrib["name"]: float(dynamics.get("damping", 0))
            for joint in root.findall("joint")
            for dynamics in joint.findall("dynamics")
        }
        self.mimics = [joint.attrib["name"] for joint in root.findall("joint[mimic]")]
        self._joints = [
            (joint.get("type"), parent.attrib["link"], child.attrib["link"])
            for joint in root.findall("joint")
            for parent in joint.findall("parent")
            for child in joint.findall("child")
        ]
        self.friction = {
            tag.attrib["reference"]: float(mu)
            for tag in root.findall("gazebo[@reference]")
            if (mu := tag.findtext("mu1"))
        }

    @classmethod
    def from_file(cls, path: Path, arguments: Mapping[str, object] | None = None) -> "Description":
        """Expand a xacro file with these arguments. A plain URDF passes through."""
        import xacro

        mappings = {name: str(value) for name, value in (arguments or {}).items()}
        try:
            document = xacro.process_file(str(path), mappings=mappings)
            for mesh in document.getElementsByTagName("mesh"):
                if not urlsplit(file := mesh.getAttribute("filename")).scheme:
                    mesh.setAttribute("filename", f"file://{Path(path).absolute().parent / file}")
            return cls(document.toxml())
        except (xacro.XacroException, ExpatError, OSError, KeyError, ValueError) as error:
            raise BadInputError(f"{path} is not a usable description: {error}") from None

    def grounded(self) -> "Description":
        """The same, with a `world` link at its root if it has none."""
        if "world" in self.links:
            return self
        robot = ElementTree.fromstring(self.urdf)
        SubElement(robot, "link", name="world")
        for link in set(self.links) - {child for *_, child in self._joints}:
            joint = SubElement(robot, "joint", name=f"world_to_{link}", type="fixed")
            SubElement(joint, "parent", link="world")
            SubElement(joint, "child", link=link)
        return Description(ElementTree.tostring(robot, encoding="unicode"))

    def fixed_to(self, link: str) -> list[str]:
        """A link, and those that move as one with it."""
        pairs = [links for kind, *links in self._joints if kind == "fixed"]
        found = [link]
        for member in found:
            found += [n for pair in pairs if member in pair for n in pair if n not in found]
        return found


def package_folder(package: str) -> Path:
    """Where a ROS package keeps its files."""
    from xacro.substitution_args import resolve_args

    try:
        return Path(resolve_args(f"$(find {package})"))
    except (ImportError, KeyError, OSError, ValueError):
        raise BadInputError(
            f"The ROS package {package} is not found. Source the workspace that holds it."
        ) from None
