"""MoveIt's SRDF and its parameter file, for any rig."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import yaml

from devrobo.config import merged
from devrobo.resources import share_directory
from devrobo.robot.moveit.scene import CHECK_STEP, Scene

ALL_ARMS = "arms"


def srdf(scene: Scene) -> str:
    """A chain and an end effector for each arm, a group of all arms, and the unchecked pairs."""
    rig, robot = scene.rig, Element("robot", name=scene.rig.name)
    bases = {
        joint.attrib["name"]: parent.attrib["link"]
        for joint in ElementTree.fromstring(rig.model.urdf).findall("joint")
        for parent in joint.findall("parent")
    }

    def add_group(name: str, joints: list[str]) -> None:
        group = SubElement(robot, "group", name=name)
        group.extend(Element("joint", name=joint) for joint in joints)

    # By its joints, since a chain would bring along any joint that the rig file does not list.
    add_group(ALL_ARMS, scene.arm_joints)
    for name, arm in rig.arms.items():
        chain, hand, frame = f"{name}_arm", f"{name}_hand", arm.hand.frame
        group = SubElement(robot, "group", name=chain)
        SubElement(group, "chain", base_link=bases[arm.joints[0]], tip_link=frame)
        add_group(hand, arm.hand.joints)
        SubElement(
            robot, "end_effector", name=hand, group=hand, parent_link=frame, parent_group=chain
        )
    for first, second, reason in scene.ignored_pairs():
        SubElement(robot, "disable_collisions", link1=first, link2=second, reason=reason)
    return ElementTree.tostring(robot, encoding="unicode")


def write_parameters(scene: Scene, folder: Path) -> Path:
    """Write a ROS parameter file, and any meshes that it names, into a folder."""
    fixed = yaml.safe_load((share_directory() / "config/moveit/planning.yaml").read_text())
    extent = float((scene.upper - scene.lower)[scene.rig.is_arm_joint].sum())
    derived = {
        "robot_description": scene.urdf(folder),
        "robot_description_semantic": srdf(scene),
        "ompl": {ALL_ARMS: {"longest_valid_segment_fraction": CHECK_STEP / extent}},
    }
    # For any node: moveit_py's `config_dict` writes the bare name, which misses in a namespace.
    path = folder / "moveit.yaml"
    path.write_text(yaml.safe_dump({"/**": {"ros__parameters": merged(fixed, derived)}}))
    return path
