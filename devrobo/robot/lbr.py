"""KUKA iiwa arms through lbr_fri_ros2_stack.

Its hardware block changes from release to release, so the installed driver's own macro writes it,
from its own settings and the rig file's changes to them.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import yaml

from devrobo.config import merged
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.robot.description import Description, package_folder
from devrobo.robot.rig import Arm, JointGroup, Rig

PLUGIN = "lbr_ros2_control::SystemInterface"
PACKAGE = "lbr_ros2_control"
AXES = [f"A{number}" for number in range(1, 8)]
# In open loop the driver reports its last command as the position, which would hide contact.
OUR_SETTINGS = {"open_loop": False}


def lbr_system(group: JointGroup, changes: dict[str, Any]) -> Element:
    """An arm's `<ros2_control>` block. `changes` are to the driver's lbr_system_config.yaml."""
    name, settings = (
        _robot_name(group),
        yaml.safe_load(_shipped("lbr_system_config.yaml").read_text()),
    )
    for key in changes:
        if key not in settings:
            raise UnknownNameError("lbr parameter", key, settings)
    with TemporaryDirectory() as folder:
        config, positions, caller = (Path(folder, file) for file in ("config", "start", "caller"))
        config.write_text(yaml.safe_dump(merged(settings | OUR_SETTINGS, changes)))
        positions.write_text(yaml.safe_dump(dict.fromkeys(AXES, 0.0)))  # Only a mock reads them.
        robot = Element("robot", {"xmlns:xacro": "http://www.ros.org/wiki/xacro"})
        SubElement(robot, "xacro:include", filename=str(_shipped("lbr_system_interface.xacro")))
        SubElement(
            robot,
            "xacro:lbr_system_interface",
            robot_name=name,
            mode="hardware",
            system_config_path=str(config),
            initial_joint_positions_path=str(positions),
        )
        ElementTree.ElementTree(robot).write(caller)
        [system] = ElementTree.fromstring(Description.from_file(caller).urdf).iter("ros2_control")
    return system


def wrench_estimator(rig: Rig, arm: Arm) -> dict[str, Any]:
    """The controller that estimates an arm's wrench, for a broadcaster to be chained to."""
    if (estimate := arm.wrench_estimate) is None:
        raise BadInputError(
            f"lbr estimates {arm.wrench} from joint torques. Give its arm a `wrench_estimate`, "
            "or name a sensor under `hardware.wrist`."
        )
    base = ElementTree.fromstring(rig.model.urdf).find(f"joint[@name='{arm.joints[0]}']/parent")
    assert base is not None
    bands = {"force": estimate.force_dead_band, "torque": estimate.torque_dead_band}
    return {
        "type": f"{PACKAGE}/EstimatedWrenchInterface",
        "robot_name": _robot_name(arm),
        "wrench_estimator": {
            "chain_root": base.attrib["link"],
            "chain_tip": arm.hand.frame,
            "damping": estimate.damping,
            **{f"{kind}_{axis}_th": band for kind, band in bands.items() for axis in "xyz"},
        },
    }


def _robot_name(group: JointGroup) -> str:
    name = group.joints[0].removesuffix(f"_{AXES[0]}")
    if group.joints != [f"{name}_{axis}" for axis in AXES]:
        raise BadInputError(
            f"lbr drives seven joints, NAME_A1 to NAME_A7, and not {', '.join(group.joints)}."
        )
    return name


def _shipped(file: str) -> Path:
    folder = package_folder(PACKAGE)
    if found := sorted(folder.glob(f"*/{file}")):
        return found[0]
    raise BadInputError(
        f"This release of {PACKAGE} has no {file} in {folder}. Write the arms' <ros2_control> "
        "tags into the description with its macro, and leave `hardware.plugin` out."
    )
