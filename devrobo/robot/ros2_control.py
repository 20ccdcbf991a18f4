"""The descriptions, with their `<ros2_control>` tags, that a rig file implies."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from devrobo.errors import BadInputError
from devrobo.robot import lbr
from devrobo.robot.description import Description
from devrobo.robot.gazebo_urdf import add_tags, gazebo_urdf, wrist_sensor
from devrobo.robot.hardware import Component, Hardware, WristSensor
from devrobo.robot.rig import Arm, JointGroup, Rig

WRENCH_INTERFACES = [f"{kind}.{axis}" for kind in ("force", "torque") for axis in "xyz"]


def plain_urdf(rig: Rig) -> str:
    """The description as its file has it: whoever attaches to it adds calibration and fixtures."""
    return Description.from_file(rig.description).urdf


def mock_urdf(rig: Rig) -> str:
    """The rig on `mock_components`, which reports each command as reached and feels nothing."""
    robot = _simulated(rig, plain_urdf(rig), "mock_components/GenericSystem", "position")
    return ElementTree.tostring(robot, encoding="unicode")


def gz_control_urdf(
    rig: Rig, controllers: Path, namespace: str, remappings: Iterable[tuple[str, str]]
) -> str:
    """The rig on gz_ros2_control, by effort: its position interface does not yield to contact."""
    robot = _simulated(rig, gazebo_urdf(rig), "gz_ros2_control/GazeboSimSystem", "effort")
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


def real_urdf(rig: Rig) -> str:
    """The rig on the plugins that its file names, and on its description's own for the rest."""
    robot = ElementTree.fromstring(plain_urdf(rig))
    for name, arm in rig.arms.items():
        system = _drive(robot, rig, arm, f"arms.{name}", f"{name}_arm")
        _drive(robot, rig, arm.hand, f"arms.{name}.hand", f"{name}_hand")
        if arm.hand.hardware and arm.hand.hardware.wrist:
            raise BadInputError(f"Move `wrist` from the {name} hand's `hardware` to its arm's.")
        sensor, hardware = wrist_of(name, arm), arm.hardware or Hardware()
        if sensor.plugin:
            block = _block(f"{name}_wrist", sensor.type, sensor)
            robot.append(block)
            _add_sensor(block, str(sensor.name))
        elif hardware.plugin and hardware.plugin != lbr.PLUGIN:
            _add_parameters(_add_sensor(system, str(sensor.name)), sensor)
    return ElementTree.tostring(robot, encoding="unicode")


def wrist_of(name: str, arm: Arm) -> WristSensor:
    """An arm's real wrist sensor, with its name and its frame filled in."""
    given = (arm.hardware and arm.hardware.wrist) or WristSensor()
    return given.model_copy(
        update={"name": given.name or wrist_sensor(name), "frame": given.frame or arm.hand.frame}
    )


def system_of(robot: Element, joint: str) -> Element | None:
    """The `<ros2_control>` block that drives a joint."""
    return robot.find(f"ros2_control/joint[@name='{joint}']/..")


def _drive(robot: Element, rig: Rig, group: JointGroup, key: str, name: str) -> Element:
    hardware, own = group.hardware or Hardware(), system_of(robot, group.joints[0])
    if own is not None and not hardware.plugin:
        return own
    if not hardware.plugin:
        raise BadInputError(
            f"The rig {rig.name} names no driver for {key}. Give it `hardware: {{plugin: ...}}`, "
            "or <ros2_control> tags in the description, or start the drivers yourself and attach "
            "with `drivers:=false` or `--no-drivers`. docs/drivers.md has examples."
        )
    if own is not None:
        raise BadInputError(
            f"{key} has both `hardware.plugin` and the description's <ros2_control> block "
            f"{own.get('name')!r}. Remove one of them."
        )
    if hardware.plugin == lbr.PLUGIN:
        system = lbr.lbr_system(group, hardware.parameters)
    else:
        system = _block(name, hardware.type, hardware)
        _add_joints(system, rig, group.joints, "position", hardware.states)
    robot.append(system)
    return system


def _simulated(rig: Rig, urdf: str, plugin: str, command: str) -> Element:
    robot = ElementTree.fromstring(urdf)
    for real in robot.findall("ros2_control"):  # They would reach for the real robot.
        robot.remove(real)
    system = _block(rig.name, "system", Component(plugin=plugin))
    _add_joints(system, rig, rig.joints, command, Hardware().states)
    for name in rig.model.mimics:
        _add_state(SubElement(system, "joint", name=name), "position", 0.0)
    for arm in rig.arms:
        _add_sensor(system, wrist_sensor(arm))
    robot.append(system)
    return robot


def _block(name: str, kind: str, component: Component) -> Element:
    block = Element("ros2_control", name=name, type=kind)
    _add_parameters(add_tags(SubElement(block, "hardware"), plugin=component.plugin), component)
    return block


def _add_parameters(parent: Element, component: Component) -> None:
    for name, value in component.parameters.items():
        text = str(value).lower() if isinstance(value, bool) else str(value)
        SubElement(parent, "param", name=name).text = text


def _add_joints(
    system: Element, rig: Rig, joints: list[str], command: str, states: list[str]
) -> None:
    home = dict(zip(rig.joints, rig.home.tolist(), strict=True))
    for name in joints:
        joint = SubElement(system, "joint", name=name)
        SubElement(joint, "command_interface", name=command)
        for state in states:
            _add_state(joint, state, home[name] if state == "position" else 0.0)


def _add_sensor(system: Element, name: str) -> Element:
    sensor = SubElement(system, "sensor", name=name)
    for interface in WRENCH_INTERFACES:
        _add_state(sensor, interface, 0.0)
    return sensor


def _add_state(parent: Element, name: str, initial: float) -> None:
    interface = SubElement(parent, "state_interface", name=name)
    SubElement(interface, "param", name="initial_value").text = str(initial)
