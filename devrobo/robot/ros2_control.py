"""The `<ros2_control>` tags and the controller parameters that a rig file implies."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from devrobo.robot.gazebo_urdf import add_tags, gazebo_urdf, wrist_sensor
from devrobo.robot.rig import Rig

EFFORT_RATE = 1000  # The springs are computed in the controller, and are unstable much below this.
WRENCH_INTERFACES = [f"{kind}.{axis}" for kind in ("force", "torque") for axis in "xyz"]


def mock_urdf(rig: Rig) -> str:
    """The rig on `mock_components`, which reports each command as reached and feels nothing."""
    robot = ElementTree.fromstring(rig.model.urdf)
    robot.append(_system(rig, "mock_components/GenericSystem", "position"))
    return ElementTree.tostring(robot, encoding="unicode")


def gz_control_urdf(
    rig: Rig, controllers: Path, namespace: str, remappings: Iterable[tuple[str, str]]
) -> str:
    """The rig on gz_ros2_control, by effort: its position interface does not yield to contact."""
    robot = ElementTree.fromstring(gazebo_urdf(rig))
    robot.append(_system(rig, "gz_ros2_control/GazeboSimSystem", "effort"))
    plugin = SubElement(
        SubElement(robot, "gazebo"),
        "plugin",
        filename="gz_ros2_control-system",
        name="gz_ros2_control::GazeboSimROS2ControlPlugin",
    )
    ros = add_tags(SubElement(add_tags(plugin, parameters=controllers), "ros"), namespace=namespace)
    for source, target in remappings:
        add_tags(ros, remapping=f"{source}:={target}")
    return ElementTree.tostring(robot, encoding="unicode")


def controller_parameters(rig: Rig, by_effort: bool) -> dict[str, dict[str, Any]]:
    """The parameters of each controller by name, with its `type`."""
    broadcast = {"update_rate": round(rig.control_rate)}
    controllers: dict[str, dict[str, Any]] = {
        "joint_state_broadcaster": {
            "type": "joint_state_broadcaster/JointStateBroadcaster",
            **broadcast,
        }
    }
    for name, arm in rig.arms.items():
        controllers[PurePosixPath(arm.wrench).parent.name] = {
            "type": "force_torque_sensor_broadcaster/ForceTorqueSensorBroadcaster",
            "sensor_name": wrist_sensor(name),
            "frame_id": arm.hand.frame,
            **broadcast,
        }
    stiffness = dict(zip(rig.joints, rig.stiffness.tolist(), strict=True))
    for name, joints in rig.controllers.items():
        parameters: dict[str, Any] = {
            "type": "joint_trajectory_controller/JointTrajectoryController",
            "joints": joints,
            "command_interfaces": ["effort" if by_effort else "position"],
            "state_interfaces": ["position", "velocity"],
        }
        if by_effort:
            # The joints' own damping then resists only the error in velocity.
            parameters["gains"] = {
                joint: {
                    "p": stiffness[joint],
                    "ff_velocity_scale": rig.model.damping.get(joint, 0.0),
                }
                for joint in joints
            }
        controllers[PurePosixPath(name).name] = parameters
    return controllers


def manager_file(rig: Rig, by_effort: bool) -> dict[str, Any]:
    """The content of a parameter file for the controller manager, in any namespace."""
    controllers = controller_parameters(rig, by_effort)
    manager: dict[str, Any] = {"update_rate": EFFORT_RATE if by_effort else round(rig.control_rate)}
    manager |= {name: {"type": parameters.pop("type")} for name, parameters in controllers.items()}
    nodes = {"controller_manager": manager, **controllers}
    return {f"/**/{name}": {"ros__parameters": parameters} for name, parameters in nodes.items()}


def _system(rig: Rig, plugin: str, command: str) -> Element:
    system = Element("ros2_control", name=rig.name, type="system")
    add_tags(SubElement(system, "hardware"), plugin=plugin)
    for name, home in zip(rig.joints, rig.home.tolist(), strict=True):
        joint = SubElement(system, "joint", name=name)
        SubElement(joint, "command_interface", name=command)
        _add_state(joint, "position", home)
        _add_state(joint, "velocity", 0.0)
    for name in rig.model.mimics:
        _add_state(SubElement(system, "joint", name=name), "position", 0.0)
    for arm in rig.arms:
        sensor = SubElement(system, "sensor", name=wrist_sensor(arm))
        for interface in WRENCH_INTERFACES:
            _add_state(sensor, interface, 0.0)
    return system


def _add_state(parent: Element, name: str, initial: float) -> None:
    interface = SubElement(parent, "state_interface", name=name)
    SubElement(interface, "param", name="initial_value").text = str(initial)
