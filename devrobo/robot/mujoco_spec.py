"""Turns a description into a MuJoCo spec, for kinematics and for physics alike."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import mujoco

from devrobo.errors import BadInputError
from devrobo.robot.description import Description, package_folder

COLLISION_GROUP = 3  # Hidden in pictures.
MESH_FORMATS = (".stl", ".obj")


def build_spec(description: Description, visuals: bool = False) -> mujoco.MjSpec:
    """Load a URDF with each link kept as a body."""
    root = ElementTree.fromstring(description.urdf)
    _find_meshes(root, visuals)
    _weigh_moving_links(root)
    for theirs in root.findall("mujoco"):
        root.remove(theirs)
    SubElement(
        SubElement(root, "mujoco"),
        "compiler",
        discardvisual=str(not visuals).lower(),
        fusestatic="false",
        strippath="false",
        balanceinertia="true",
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


def _find_meshes(robot: Element, visuals: bool) -> None:
    """Give meshes their paths. One that is only for show is left out if it cannot be read."""
    for link in robot.findall("link"):
        for part in [*link.findall("visual"), *link.findall("collision")]:
            for mesh in part.iter("mesh"):
                address, is_solid = mesh.get("filename", ""), part.tag == "collision"
                is_readable = address.lower().endswith(MESH_FORMATS)
                if is_solid and not is_readable:
                    raise BadInputError(
                        f"The link {link.get('name')} collides as {address}. Collisions are "
                        "checked on primitives, STL and OBJ meshes: convert it."
                    )
                if is_solid or (visuals and is_readable):
                    mesh.set("filename", str(_mesh_file(address)))
                else:
                    link.remove(part)


def _mesh_file(address: str) -> Path:
    path = Path(address.removeprefix("file://"))
    if address.startswith("package://"):
        package, _, rest = address.removeprefix("package://").partition("/")
        path = package_folder(package) / rest
    if not path.is_file():
        raise BadInputError(f"The description's mesh {address} is not on this machine.")
    return path


def _weigh_moving_links(robot: Element) -> None:
    """ROS needs no inertia, but MuJoCo refuses a link that moves and has none."""
    joints = [joint for joint in robot.findall("joint") if joint.get("type") != "fixed"]
    moving = {child.get("link") for joint in joints for child in joint.findall("child")}
    for link in robot.findall("link"):
        if link.get("name") in moving and link.find("inertial") is link.find("collision") is None:
            inertial = SubElement(link, "inertial")
            SubElement(inertial, "mass", value="1e-3")
            moments = dict.fromkeys(("ixx", "iyy", "izz"), "1e-6")
            SubElement(inertial, "inertia", moments, ixy="0", ixz="0", iyz="0")
