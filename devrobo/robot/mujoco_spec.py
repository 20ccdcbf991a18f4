"""Turns a description into a MuJoCo spec, for kinematics and for physics alike."""

from xml.etree import ElementTree

import mujoco

from devrobo.errors import BadInputError
from devrobo.robot.description import Description

COLLISION_GROUP = 3  # Hidden in pictures.


def build_spec(description: Description, visuals: bool = False) -> mujoco.MjSpec:
    """Load a URDF with each link kept as a body."""
    root = ElementTree.fromstring(description.urdf)
    options = ElementTree.SubElement(root, "mujoco")
    ElementTree.SubElement(
        options, "compiler", discardvisual=str(not visuals).lower(), fusestatic="false"
    )
    try:
        spec = mujoco.MjSpec.from_string(ElementTree.tostring(root, encoding="unicode"))
    except ValueError as error:
        raise BadInputError(f"The description {root.get('name')!r} is invalid: {error}") from None

    for geom in spec.geoms:
        if geom.contype:
            geom.group = COLLISION_GROUP
    for body in spec.bodies[1:]:
        # MuJoCo lets a link collide with its parent when that parent is fixed to the world.
        if body.joints and body.parent != spec.worldbody:
            spec.add_exclude(bodyname1=body.parent.name, bodyname2=body.name)
    return spec


def round_cylinders(spec: mujoco.MjSpec) -> None:
    """Let links collide as capsules, which URDF lacks: they are quick, and enclose the cylinder."""
    for geom in spec.geoms:
        radius, half_length = geom.size[:2]
        if geom.contype and geom.type == mujoco.mjtGeom.mjGEOM_CYLINDER and half_length > radius:
            geom.type = mujoco.mjtGeom.mjGEOM_CAPSULE
