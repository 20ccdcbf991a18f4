"""What a scenario's objects are made of: a description file, or a primitive shape."""

import re
from functools import cached_property, lru_cache
from typing import Annotated, Any, Self
from xml.etree import ElementTree

import numpy as np
from PIL import ImageColor
from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat, model_validator

from devrobo.config import DescriptionFile, Section
from devrobo.errors import UnknownNameError
from devrobo.robot.description import Description
from devrobo.robot.mujoco_spec import build_spec

SHAPES = {"box": ("x", "y", "z"), "cylinder": ("radius", "height"), "sphere": ("radius",)}
PRIMITIVE_KEYS = ("mass", "friction", "colour")
PRIMITIVE = """<robot name="primitive"><link name="body">
<inertial>{origin}<mass value="{mass}"/>
<inertia ixx="{ixx}" iyy="{iyy}" izz="{izz}" ixy="0" ixz="0" iyz="0"/></inertial>
<visual>{origin}{geometry}<material name="paint"><color rgba="{rgba}"/></material></visual>
<collision>{origin}{geometry}</collision></link>
<gazebo reference="body"><mu1>{friction}</mu1><mu2>{friction}</mu2></gazebo></robot>"""

Specimen = dict[str, float]
"""One draw of all that varies in an object."""


def twice(given: Any) -> Any:
    """Lets one number stand for a pair."""
    return given if isinstance(given, list | tuple) else (given, given)


def _known_colour(name: str) -> str:
    if not (name in ImageColor.colormap or re.fullmatch("#[0-9a-fA-F]{6}", name)):
        raise ValueError(f"{name!r} is neither a CSS colour, such as teal, nor '#rrggbb'")
    return name


Spread = Annotated[tuple[float, float], BeforeValidator(twice)]
"""A number, or two between which each placement draws one."""
PositiveSpread = Annotated[tuple[PositiveFloat, PositiveFloat], BeforeValidator(twice)]
Length = Annotated[float, Field(gt=0, le=3)]  # Metres. More is a size given in millimetres.
Size = Annotated[tuple[Length, Length], BeforeValidator(twice)]


def draw(spreads: dict[str, Spread], random: np.random.Generator) -> dict[str, float]:
    """A number from each spread."""
    return {name: random.uniform(min(ends), max(ends)) for name, ends in spreads.items()}


class Build(Section):
    """How an object is made. A primitive's origin is under its centre.

    Attributes:
        vary: The spread of each xacro argument of the description.
        fixed: Its root link is bolted down wherever it is laid.
    """

    description: DescriptionFile | None = None
    vary: dict[str, Spread] = Field(default_factory=dict)
    box: tuple[Size, Size, Size] | None = None
    cylinder: tuple[Size, Size] | None = None
    sphere: Size | None = None
    mass: PositiveSpread = (0.2, 0.2)
    friction: PositiveSpread = (0.6, 0.6)
    colour: Annotated[str, AfterValidator(_known_colour)] = "steelblue"
    fixed: bool = False

    @cached_property
    def spreads(self) -> dict[str, Spread]:
        """What a specimen is drawn from."""
        if self.description:
            return self.vary
        sizes = self.box or self.cylinder or [self.sphere or (0, 0)]
        named = dict(zip(SHAPES[self._kinds[0]], sizes, strict=True))
        return named | {"mass": self.mass, "friction": self.friction}

    @cached_property
    def typical(self) -> Description:
        """The specimen in the middle of every spread."""
        return self.describe({name: sum(ends) / 2 for name, ends in self.spreads.items()})

    def describe(self, specimen: Specimen) -> Description:
        """A specimen's URDF."""
        if self.description:
            robot = ElementTree.fromstring(Description.from_file(self.description, specimen).urdf)
            for mesh in robot.iter("mesh"):  # The engines are given text, which has no folder.
                file = mesh.get("filename", "").removeprefix("file://")
                mesh.set("filename", str(self.description.parent / file))
            return Description(ElementTree.tostring(robot, encoding="unicode"))
        return Description(_primitive(self._kinds[0], specimen, self.colour))

    @property
    def _kinds(self) -> list[str]:
        return [key for key in ("description", *SHAPES) if getattr(self, key)]

    @model_validator(mode="after")
    def _check_build(self) -> Self:
        if len(self._kinds) != 1:
            raise ValueError(f"give exactly one of: description, {', '.join(SHAPES)}")
        if self.description is None:
            if self.vary:
                raise ValueError("vary is for a description. Write a primitive's as [low, high]")
            return self
        if misplaced := self.model_fields_set.intersection(PRIMITIVE_KEYS):
            raise ValueError(f"{min(misplaced)} is for a primitive. A description holds its own")
        _check_body(self.typical)
        arguments = [
            tag.get("name") for tag in ElementTree.parse(self.description).findall("{*}arg")
        ]
        for name in self.vary:
            if name not in arguments:
                raise UnknownNameError("xacro argument in vary:", name, arguments)
        return self


@lru_cache(maxsize=128)
def moving_joints(description: Description) -> list[str]:
    """The joints of an object that are not fixed, in the order of its file."""
    joints = ElementTree.fromstring(description.urdf).findall("joint")
    return [joint.attrib["name"] for joint in joints if joint.get("type") != "fixed"]


def _check_body(description: Description) -> None:
    """Refuse now what an engine would drop, or refuse only at the first placement."""
    robot = ElementTree.fromstring(description.urdf)
    if "world" in description.links:
        raise ValueError("its description must have no `world` link. Say `fixed: true`")
    if not (solid := robot.findall("link[collision]")):
        raise ValueError("its description has no <collision>, so nothing could touch it")
    for link in solid:
        if link.find("inertial") is None:
            raise ValueError(f"its link {link.get('name')!r} needs an <inertial>")
    for name in description.friction:
        if name not in description.links:
            raise UnknownNameError("link in <gazebo reference>:", name, description.links)
    build_spec(description, visuals=True).compile()


def _primitive(shape: str, specimen: Specimen, colour: str) -> str:
    sizes = [specimen[name] for name in SHAPES[shape]]
    # The mean square distance of the mass from the centre, along each axis.
    if shape == "box":
        x, y, height = sizes
        tag, squares = f'box size="{x} {y} {height}"', np.square(sizes) / 12
    elif shape == "cylinder":
        radius, height = sizes
        tag = f'cylinder radius="{radius}" length="{height}"'
        squares = np.array([radius**2 / 4, radius**2 / 4, height**2 / 12])
    else:
        [radius] = sizes
        tag, squares, height = f'sphere radius="{radius}"', np.full(3, radius**2 / 5), 2 * radius
    ixx, iyy, izz = specimen["mass"] * (squares.sum() - squares)
    return PRIMITIVE.format(
        origin=f'<origin xyz="0 0 {height / 2}"/>',
        geometry=f"<geometry><{tag}/></geometry>",
        rgba=" ".join(f"{part / 255:.3f}" for part in (*ImageColor.getrgb(colour), 255)),
        mass=specimen["mass"],
        friction=specimen["friction"],
        ixx=ixx,
        iyy=iyy,
        izz=izz,
    )
