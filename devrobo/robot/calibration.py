"""How a cell differs from its description."""

from math import hypot
from typing import Self
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from pydantic import Field, model_validator

from devrobo.arrays import Array
from devrobo.config import Section, Vector
from devrobo.robot.rotations import from_rpy, to_rpy

DIGITS = 5  # Hundredths of a millimetre.
# An arm that is further off than this has a wrong description, or its file has the wrong units.
LARGEST_SHIFT = 0.25
LARGEST_TURN = 0.35


def to_vector(values: Array) -> Vector:
    """Three measured numbers, as a rig file keeps them."""
    x, y, z = (values.round(DIGITS) + 0.0).tolist()
    return x, y, z


class Offset(Section):
    """A small displacement of a link, along and about its own axes."""

    xyz: Vector = (0, 0, 0)
    rpy: Vector = (0, 0, 0)

    def then(self, shift: Array, rotation: Array) -> "Offset":
        """This displacement and a further one, along and about the axes that this one leaves."""
        axes = from_rpy(self.rpy)
        return Offset(
            xyz=to_vector(self.xyz + axes @ shift), rpy=to_vector(to_rpy(axes @ rotation))
        )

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

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key, vector, limit, unit in (
            ("base.xyz", self.base.xyz, LARGEST_SHIFT, "metres"),
            ("base.rpy", self.base.rpy, LARGEST_TURN, "radians"),
            ("fingertips", self.fingertips, LARGEST_SHIFT, "metres"),
        ):
            if hypot(*vector) > limit:
                raise ValueError(
                    f"{key} is over {limit} {unit}; check its units, or mend the description"
                )
        return self


class Calibration(Section):
    """What `devrobo calibrate` measures. The table top stays the plane z = 0, and the arms move.

    Attributes:
        residuals: What each fit left unexplained, as a root mean square. For people to read.
    """

    arms: dict[str, ArmCalibration] = Field(default_factory=dict)
    camera: Offset = Offset()
    residuals: dict[str, float] = Field(default_factory=dict)

    def arm(self, name: str) -> ArmCalibration:
        """An arm's corrections, which are none if it has no entry."""
        return self.arms.get(name, ArmCalibration())

    def with_arm(self, name: str, **changes: object) -> "Calibration":
        """The same, with some of an arm's corrections replaced."""
        changed = ArmCalibration.model_validate(dict(self.arm(name)) | changes)
        return self.model_copy(update={"arms": self.arms | {name: changed}})

    def with_residuals(self, residuals: dict[str, float]) -> "Calibration":
        """The same, with more residuals or newer ones."""
        rounded = {name: round(value, DIGITS) for name, value in residuals.items()}
        return self.model_copy(update={"residuals": self.residuals | rounded})
