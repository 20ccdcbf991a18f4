"""The one description of the node graph, which `devrobo up` and the launch file both read."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from devrobo.cell import Cell
from devrobo.config import find_config
from devrobo.errors import BadInputError
from devrobo.memory.locks import lock_for_graph
from devrobo.robot.ros2_control import plain_urdf
from devrobo_nodes import names, upstream
from devrobo_nodes.attach import fetch_description
from devrobo_nodes.discovery import normalise_namespace
from devrobo_nodes.parameters import Value
from devrobo_nodes.specs import Graph, own_node
from devrobo_nodes.transport import dds_environment

MOVEIT_PACKAGES = {"moveit_py", "moveit_planners_ompl", "moveit_simple_controller_manager"}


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
        fetched = fetch_description(cell.rig_name, namespace, network, files)
        cell = replace(cell, description=fetched)
    with lock_for_graph(cell.folder), cell.open_memory() as opened:
        has_symbols = opened.catalogue().has_symbols
    rig, scenario = find_config("rig", cell.rig_name), find_config("scenario", cell.scenario_name)
    memory: dict[str, Value] = {"memory": str(cell.folder)}
    clock: dict[str, Value] = {"use_sim_time": cell.has_sim_time}  # Following it costs, even idle.
    model: dict[str, Value] = {"rig": str(rig)}
    if cell.description:
        model["description"] = str(cell.description)
    robot = model | {"backend": cell.backend}
    scene: dict[str, Value] = robot | {"scenario": str(scenario), "seed": cell.seed}

    nodes = [
        own_node("skill_executor", scene | memory | clock),
        own_node("watchdog", robot | memory),
        own_node("state_estimator", robot | memory | clock),
        own_node("environment_model", memory),
        own_node("planner", memory),
    ]
    if has_symbols:
        nodes.append(own_node("symbol_learner", memory))
    # A real rig has the same frames. And only one simulation can own the global clock.
    private = ["/clock"] * (namespace != names.DEFAULT_NAMESPACE) + ["/tf", "/tf_static"]
    remappings = [(topic, namespace + topic) for topic in private if cell.backend != "real"]
    graph = Graph(namespace, cell.folder, nodes, remappings, dds_environment(network))

    if not cell.has_sim_time:
        if drivers:
            upstream.add_control(graph, cell, files, packages)
    elif cell.backend == "gazebo" and upstream.suits_gazebo_control(cell, packages):
        upstream.add_gazebo_control(graph, cell, files, scene)
    else:
        world = str(cell.world.expanduser().absolute()) if cell.world else ""
        view: dict[str, Value] = {"speed": float(cell.speed), "gui": cell.gui, "world": world}
        nodes.append(own_node("simulator", scene | view))
        if "robot_state_publisher" in packages:
            nodes.append(upstream.state_publisher(cell, plain_urdf(cell.rig)))
    if MOVEIT_PACKAGES.issubset(packages):
        nodes.append(replace(own_node("motion_planner", model), optional=True))
    if "rviz2" in packages:
        nodes.append(upstream.rviz(cell))
    return graph
