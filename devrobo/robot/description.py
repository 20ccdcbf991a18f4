"""Expands xacro files and reads what the library needs from the URDF."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from pathlib import Path
from xml.etree import ElementTree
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
            return cls(xacro.process_file(str(path), mappings=mappings).toxml())
        except (xacro.XacroException, ExpatError, OSError, KeyError, ValueError) as error:
            raise BadInputError(f"{path} is not a usable description: {error}") from None
