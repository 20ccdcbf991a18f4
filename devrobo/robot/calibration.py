"""How a cell differs from its description."""

from xml.etree.ElementTree import Element, SubElement

import numpy as np
from pydantic import Field

from devrobo.config import Section, Vector
from devrobo.robot.rotations import from_rpy, to_rpy


class Offset(Section):
    """A small displacement of a link, along and about its own axes."""

    xyz: Vector = (0, 0, 0)
    rpy: Vector = (0, 0, 0)

    def move(self, joint: Element) -> None:
        """Displace what a URDF joint carries."""
        origin = joint.find("origin")
        origin = SubElement(joint, "origin") if origin is None else origin
        xyz, rpy = (np.array(origin.get(key, "0 0 0").split(), float) for key in ("xyz", "rpy"))
        rotation = from_rpy(rpy)
        origin.set("xyz", " ".join(map(str, xyz + rotation @ self.xyz)))
        origin.set("rpy", " ".join(map(str, to_rpy(rotation @ from_rpy(self.rpy)))))


class Load(Section):
    """The weight that a wrist still feels: a mass, and that mass times its centre in the hand."""

    mass: float
    moment: Vector


class ArmCalibration(Section):
    """Corrections to one arm.

    Attributes:
        base: Of the link that the arm's first joint stands on.
        fingertips: How far the whole hand lies from where it is described, in its own frame.
    """

    base: Offset = Offset()
    fingertips: Vector = (0, 0, 0)
    load: Load | None = None


class Calibration(Section):
    """What `devrobo calibrate` measures. The table top stays the plane z = 0, and the arms move.

    Attributes:
        residuals: What each fit left unexplained, as a root mean square. For people to read.
    """

    arms: dict[str, ArmCalibration] = Field(default_factory=dict)
    camera: Offset = Offset()
    residuals: dict[str, float] = Field(default_factory=dict)
