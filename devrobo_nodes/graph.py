"""The one description of the node graph, which `devrobo up` and the launch file both read."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from devrobo.cell import Cell
from devrobo.config import find_config
from devrobo.errors import BadInputError
from devrobo.robot.description import Description
from devrobo_nodes import names, upstream
from devrobo_nodes.attach import fetch_description
from devrobo_nodes.discovery import discovery_environment, normalise_namespace
from devrobo_nodes.parameters import Value
from devrobo_nodes.specs import Graph, own_node

CONTROL_PACKAGES = {
    "controller_manager",
    "force_torque_sensor_broadcaster",
    "joint_state_broadcaster",
    "joint_trajectory_controller",
    "robot_state_publisher",
}
GAZEBO_PACKAGES = CONTROL_PACKAGES | {"gz_ros2_control", "ros_gz_bridge", "ros_gz_sim"}


def describe(
    cell: Cell,
    namespace: str = names.DEFAULT_NAMESPACE,
    network: bool = False,
    packages: Collection[str] = (),
    files: Path = Path(),
    drivers: bool = True,
) -> Graph:
    """The graph for a cell. Bad input is refused here, before any process starts.

    Args:
        network: Whether other machines may discover the nodes.
        packages: The ROS packages that it may use. With none it is devrobo's own nodes alone.
        files: A folder for the config files that those packages need.
        drivers: False to attach to a real cell whose drivers are running, and take its description.
    """
    namespace = normalise_namespace(namespace)
    if not drivers:
        if cell.backend != "real":
            raise BadInputError(f"Only a real cell can be attached to, and not {cell.backend}.")
        cell = replace(
            cell, description=fetch_description(cell.rig_name, namespace, network, files)
        )
    elif not cell.has_sim_time and (missing := CONTROL_PACKAGES - set(packages)):
        raise BadInputError(
            f"To start its drivers, the {cell.backend} backend needs `ros2 launch`, and the "
            f"packages {', '.join(sorted(missing))}. To attach to a real cell's running drivers, "
            "give `--no-drivers` or `drivers:=false`."
        )
    if drivers and cell.backend == "real":
        raise BadInputError("The rig file names no `hardware`. Attach with `drivers:=false`.")
    cell.open_memory().close()
    rig, scenario = find_config("rig", cell.rig_name), find_config("scenario", cell.scenario_name)
    clock: dict[str, Value] = {"use_sim_time": cell.has_sim_time}
    memory = clock | {"memory": str(cell.folder)}
    robot: dict[str, Value] = {"backend": cell.backend, "rig": str(rig)}
    if cell.description:
        robot["description"] = str(cell.description)
    scene: dict[str, Value] = robot | {"scenario": str(scenario), "seed": cell.seed}

    nodes = [
        own_node("skill_executor", scene | memory),
        own_node("watchdog", robot | clock),
        own_node("state_estimator", robot | memory),
        own_node("environment_model", memory),
    ]
    # A real rig has the same frames. And only one simulation can own the global clock.
    private = ["/clock"] * (namespace != names.DEFAULT_NAMESPACE) + ["/tf", "/tf_static"]
    remappings = [(topic, namespace + topic) for topic in private if cell.backend != "real"]
    graph = Graph(namespace, cell.folder, nodes, remappings, discovery_environment(network))

    if not cell.has_sim_time:
        if drivers:
            upstream.add_mock_control(graph, cell, files)
    elif cell.backend == "gazebo" and GAZEBO_PACKAGES.issubset(packages):
        upstream.add_gazebo_control(graph, cell, files, scene)
    else:
        world = str(cell.world.expanduser().absolute()) if cell.world else ""
        view: dict[str, Value] = {"speed": float(cell.speed), "gui": cell.gui, "world": world}
        nodes.append(own_node("simulator", scene | view))
        if "robot_state_publisher" in packages:
            nodes.append(
                upstream.state_publisher(cell, Description.from_file(cell.rig.description).urdf)
            )
    if "rviz2" in packages:
        nodes.append(upstream.rviz(cell))
    return graph
