"""Starts devrobo on a backend: `ros2 launch devrobo bringup.launch.py backend:=gazebo`.

`ros2 launch` runs on the system's Python, which may lack devrobo's libraries. So this file asks
the `devrobo` command for the graph, which is the one that `devrobo up` runs, and only starts it.
"""

import atexit
import json
import shutil
import subprocess
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

from ament_index_python import get_packages_with_prefixes
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, LogInfo, OpaqueFunction
from launch.events.process import ProcessExited
from launch.logging import get_logger
from launch_ros.actions import Node

from devrobo.memory.locks import lock_for_graph
from devrobo_nodes.discovery import claim
from devrobo_nodes.restarts import Restarts
from devrobo_nodes.specs import NodeSpec

OPTIONS = {
    "backend": ("mujoco", "mujoco, gazebo, real, or mock for ros2_control's mock_components"),
    "rig": ("", "A shipped rig's name, or a rig file; empty for the scenario's own"),
    "memory": ("", "The folder that keeps what is learned; empty for one of your own"),
    "namespace": ("/devrobo", "The namespace of all nodes"),
    "world": ("", "An SDF world for Gazebo; empty for the shipped one"),
    "seed": ("0", "Seeds all that is random"),
    "speed": ("0", "The simulator node's limit, in times real time; 0 for none"),
}
SWITCHES = {
    "gui": ("false", "Show the simulator's window"),
    "rviz": ("false", "Start RViz"),
    "network": ("false", "Let ROS discovery reach beyond this machine"),
    "drivers": ("true", "Start the drivers; false attaches to a real cell that is running"),
    "ros_gz": ("true", "Run Gazebo through ros_gz and gz_ros2_control if they are installed"),
}


def generate_launch_description() -> LaunchDescription:
    scenario = {"scenario": ("book", "A shipped scenario's name, or a scenario file")}
    arguments = [
        DeclareLaunchArgument(
            name,
            default_value=default,
            description=description,
            choices=["true", "false"] if name in SWITCHES else None,
        )
        for name, (default, description) in (scenario | OPTIONS | SWITCHES).items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=bring_up)])


def bring_up(context: LaunchContext) -> list[Action]:
    files = Path(tempfile.mkdtemp(prefix="devrobo-launch-"))
    atexit.register(shutil.rmtree, files)
    graph = ask_for_graph(context.launch_configurations, files)
    atexit.register(claim(graph["namespace"]).close)
    atexit.register(lock_for_graph(Path(graph["memory"])).close)
    nodes, log = [NodeSpec(**fields) for fields in graph["nodes"]], get_logger("devrobo")
    plan = LogInfo(msg=f"Starting in {graph['namespace']}: {', '.join(n.name for n in nodes)}.")
    return [plan, *(start(node, graph, files, Restarts(node, log.info)) for node in nodes)]


def ask_for_graph(given: dict[str, str], files: Path) -> Any:
    on = {name for name in SWITCHES if given[name] == "true"}
    packages = set(get_packages_with_prefixes())
    if "rviz" in on and "rviz2" not in packages:
        raise RuntimeError("rviz:=true needs the rviz2 package. Install it with rosdep.")
    packages -= {
        name for switch, name in (("rviz", "rviz2"), ("ros_gz", "ros_gz_sim")) if switch not in on
    }

    command = ["devrobo", "graph", f"--files={files}"]
    command += [f"--{name}={given[name]}" for name in OPTIONS if given[name]]
    command += [f"--package={package}" for package in sorted(packages)]
    command += ["--view"] * ("gui" in on) + ["--network"] * ("network" in on)
    command += ["--no-drivers"] * ("drivers" not in on)
    answer = subprocess.run([*command, "--", given["scenario"]], capture_output=True, text=True)
    if answer.returncode:
        raise RuntimeError(answer.stderr.strip())
    return json.loads(answer.stdout)


def start(node: NodeSpec, graph: dict[str, Any], files: Path, restarts: Restarts) -> Action:
    def on_exit(event: ProcessExited, context: LaunchContext) -> Action | None:
        # Unlike a Shutdown action, what this raises also makes `ros2 launch` exit with a failure.
        if context.is_shutdown or not restarts.is_due(event.returncode):
            return None
        return start(node, graph, files, restarts)

    shared = {"output": "screen", "on_exit": on_exit, "additional_env": graph["environment"]}
    if node.parameters is None:
        return ExecuteProcess(cmd=[node.executable, *node.arguments], name=node.name, **shared)
    # Given a dict, launch_ros would leave a file of its own in the temporary folder for good.
    parameters = files / f"{node.name}.parameters.yaml"
    content = {"/**": {"ros__parameters": node.parameters}}
    parameters.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
    return Node(
        package=node.package,
        executable=node.executable,
        exec_name=node.name,
        arguments=node.arguments,
        namespace=str(PurePosixPath(graph["namespace"], node.namespace)),
        parameters=[parameters] if node.parameters else None,
        remappings=[tuple(pair) for pair in graph["remappings"]],
        **shared,
    )
