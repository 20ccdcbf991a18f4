"""The part of the graph that comes from a ROS install: ros2_control, ros_gz, TF and RViz."""

import os
import posixpath
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import yaml

from devrobo.cell import Cell
from devrobo.errors import BadInputError
from devrobo.resources import share_directory
from devrobo.robot.controller_file import (
    EFFORT_RATE,
    Controllers,
    manager_file,
    real_controllers,
    simulated_controllers,
)
from devrobo.robot.gazebo_urdf import DEPTH_TOPIC
from devrobo.robot.gazebo_world import default_world, read_world
from devrobo.robot.grippers import gripper_hands
from devrobo.robot.ros2_control import gz_control_urdf, mock_urdf, real_urdf
from devrobo_nodes import names
from devrobo_nodes.attach import description_topic
from devrobo_nodes.parameters import Value
from devrobo_nodes.specs import Graph, NodeSpec, own_node

CONTROL_PACKAGES = {
    "controller_manager",
    "force_torque_sensor_broadcaster",
    "joint_state_broadcaster",
    "joint_trajectory_controller",
    "robot_state_publisher",
}
GAZEBO_PACKAGES = CONTROL_PACKAGES | {"gz_ros2_control", "ros_gz_bridge", "ros_gz_sim"}
GRIPPER_PACKAGES = {
    "ParallelGripperCommand": "parallel_gripper_controller",
    "GripperCommand": "gripper_controllers",
}
SPAWN_SECONDS = 60
REAL_SPAWN_SECONDS = 900  # A driver may wait for a person to start a program on each pendant.
WORLD_SYSTEMS = ("Physics", "UserCommands", "ForceTorque", "Sensors")


def state_publisher(cell: Cell, urdf: str) -> NodeSpec:
    """Gives RViz its transforms, and a controller manager its description."""
    parameters: dict[str, Value] = {"robot_description": urdf, "use_sim_time": cell.has_sim_time}
    return _from(cell, "robot_state_publisher", "robot_state_publisher", parameters=parameters)


def rviz(cell: Cell) -> NodeSpec:
    """The config's topics are relative, so it serves any namespace. They are led to the rig's."""
    config = str(share_directory() / "config/rviz/devrobo.rviz")
    parameters: dict[str, Value] = {"use_sim_time": cell.has_sim_time}
    rig, arguments = cell.rig, ["-d", config, "--ros-args"]
    shown = {f"{name}_wrench_broadcaster/wrench": arm.wrench for name, arm in rig.arms.items()}
    shown["robot_description"] = description_topic(rig.joint_states)
    if rig.camera:
        shown["camera/depth/image_rect_raw"] = rig.camera.depth
    for usual, topic in shown.items():
        arguments += ["-r", f"{names.SIMULATED}/{usual}:={names.driver_topic(topic, cell.backend)}"]
    return NodeSpec("rviz", parameters, "rviz2", "rviz2", arguments, may_end=True)


def add_control(graph: Graph, cell: Cell, folder: Path, packages: Collection[str]) -> None:
    """ros2_control on mock or real hardware. The files that it needs are written into `folder`."""
    if cell.backend == "real":
        urdf = real_urdf(cell.rig)
        controllers = real_controllers(cell.rig, urdf)
    else:
        urdf, controllers = mock_urdf(cell.rig), simulated_controllers(cell.rig)
    grippers = [gripper for arm in cell.rig.arms.values() if (gripper := arm.hand.gripper)]
    needed = CONTROL_PACKAGES | {GRIPPER_PACKAGES[gripper.action] for gripper in grippers}
    if missing := needed - set(packages):
        raise BadInputError(
            f"To start its drivers, the {cell.backend} backend needs `ros2 launch`, and the "
            f"packages {', '.join(sorted(missing))}. To attach to a real cell's running drivers, "
            "give `--no-drivers` or `drivers:=false`."
        )
    file = _write_controllers(cell, folder, controllers)
    graph.nodes += [
        state_publisher(cell, urdf),
        _from(cell, "controller_manager", "ros2_control_node", "--ros-args", "--params-file", file),
        _spawner(cell, controllers, file),
    ]


def suits_gazebo_control(cell: Cell, packages: Collection[str]) -> bool:
    """A gripper action commands a position, which in gz_ros2_control would crush what it grips."""
    return GAZEBO_PACKAGES.issubset(packages) and not gripper_hands(cell.rig)


def add_gazebo_control(graph: Graph, cell: Cell, folder: Path, scene: dict[str, Value]) -> None:
    """Gazebo with gz_ros2_control and ros_gz, and a partner to place the object in it."""
    world = cell.world.expanduser().absolute() if cell.world else default_world()
    world_name = _check_world(world)
    controllers = simulated_controllers(cell.rig, by_effort=True)
    file = _write_controllers(cell, folder, controllers, by_effort=True)
    drivers = f"{graph.namespace}/{_manager_namespace(cell)}"
    urdf = gz_control_urdf(cell.rig, file, drivers, graph.remappings)

    for name, more in (
        ("GZ_SIM_SYSTEM_PLUGIN_PATH", os.environ.get("LD_LIBRARY_PATH")),
        ("GZ_SIM_RESOURCE_PATH", str(world.parent)),
    ):
        graph.environment[name] = os.pathsep.join(filter(None, (os.environ.get(name), more)))
    partner = own_node("partner", scene | {"world_name": world_name, "use_sim_time": True})
    graph.environment["GZ_PARTITION"] = f"devrobo-{uuid4()}"
    # Not through ros_gz_sim's launch file, whose shell would keep signals from the server.
    server = [
        "sim",
        "-s",
        "-r",
        "--headless-rendering",
        "--seed",
        str(cell.seed % 2**32),
        str(world),
    ]
    graph.nodes += [
        replace(partner, restarts=False),  # It would lay the scene out anew, behind play's back.
        NodeSpec("gazebo", None, None, "gz", server),
        *[NodeSpec("gazebo_gui", None, None, "gz", ["sim", "-g"], may_end=True)] * cell.gui,
        state_publisher(cell, urdf),
        _from(
            cell,
            "ros_gz_sim",
            "create",
            "-world",
            world_name,
            "-topic",
            "robot_description",
            once=True,
        ),
        _bridge(cell, folder, world_name),
        _spawner(cell, controllers, file),
    ]


def _check_world(path: Path) -> str:
    """The world's name. Without ForceTorque, say, the wrists would read zero and guard nothing."""
    [world] = read_world(path).findall("world")
    systems = {plugin.get("name", "").rpartition("::")[2] for plugin in world.findall("plugin")}
    needs = [f"the {system} system" for system in WORLD_SYSTEMS if system not in systems]
    step = 1 / EFFORT_RATE
    try:
        is_fine = 0 < float(world.findtext("physics/max_step_size", str(step))) <= step
    except ValueError:
        is_fine = False
    needs += [f"a max_step_size of at most {step}"] * (not is_fine)
    if needs:
        raise BadInputError(
            f"For gz_ros2_control, the world {path} needs {', '.join(needs)}. "
            f"{default_world()} is an example."
        )
    return world.attrib["name"]


def _manager_namespace(cell: Cell) -> str:
    return posixpath.dirname(names.driver_topic(cell.rig.joint_states, cell.backend))


def _from(
    cell: Cell,
    package: str,
    executable: str,
    *arguments: object,
    parameters: dict[str, Value] | None = None,
    once: bool = False,
) -> NodeSpec:
    words, namespace = [str(argument) for argument in arguments], _manager_namespace(cell)
    return NodeSpec(executable, parameters or {}, package, executable, words, namespace, once)


def _write_controllers(
    cell: Cell, folder: Path, controllers: Controllers, by_effort: bool = False
) -> Path:
    path = folder / "controllers.yaml"
    content = manager_file(cell.rig, controllers, by_effort)
    path.write_text(yaml.safe_dump(content), encoding="utf-8")
    return path


def _spawner(cell: Cell, controllers: Controllers, file: Path) -> NodeSpec:
    waits = "--controller-manager-timeout", "--service-call-timeout", "--switch-timeout"
    seconds = REAL_SPAWN_SECONDS if cell.backend == "real" else SPAWN_SECONDS
    options = [word for wait in waits for word in (wait, seconds)]
    arguments = *controllers, "--activate-as-group", "--param-file", file, *options
    return _from(cell, "controller_manager", "spawner", *arguments, once=True)


def _bridge(cell: Cell, folder: Path, world_name: str) -> NodeSpec:
    topics = [("/clock", f"/world/{world_name}/clock", "rosgraph_msgs/msg/Clock", "Clock")]
    if camera := cell.rig.camera:
        info = f"{DEPTH_TOPIC.rpartition('/')[0]}/camera_info"
        topics += [
            (camera.depth.lstrip("/"), DEPTH_TOPIC, "sensor_msgs/msg/Image", "Image"),
            (camera.info.lstrip("/"), info, "sensor_msgs/msg/CameraInfo", "CameraInfo"),
        ]
    entries = [
        {
            "ros_topic_name": ros_topic,
            "gz_topic_name": gz_topic,
            "ros_type_name": ros_type,
            "gz_type_name": f"gz.msgs.{gz_type}",
            "direction": "GZ_TO_ROS",
            "lazy": gz_type != "Clock",  # Gazebo renders only while someone looks.
        }
        for ros_topic, gz_topic, ros_type, gz_type in topics
    ]
    path = folder / "bridge.yaml"
    path.write_text(yaml.safe_dump(entries), encoding="utf-8")
    bridge = _from(cell, "ros_gz_bridge", "parameter_bridge", parameters={"config_file": str(path)})
    return replace(bridge, namespace=names.SIMULATED)
