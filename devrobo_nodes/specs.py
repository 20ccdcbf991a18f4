"""The node graph as plain data."""

import sys
from dataclasses import dataclass
from pathlib import Path

from devrobo_nodes.parameters import Value


@dataclass(frozen=True)
class NodeSpec:
    """One process of the graph.

    Attributes:
        parameters: None if it is no ROS node, and so takes no ROS arguments.
        package: The ROS package that holds the executable, or None for a path or a command.
        namespace: Absolute, or relative to the graph's.
        may_end: Whether the graph goes on after this process has ended without an error.
        optional: Whether the graph goes on however it ends. Nothing waits for it.
        restarts: Whether it is started again when it dies. It must then rejoin by itself.
    """

    name: str
    parameters: dict[str, Value] | None
    package: str | None
    executable: str
    arguments: list[str]
    namespace: str = ""
    may_end: bool = False
    optional: bool = False
    restarts: bool = False


@dataclass
class Graph:
    """The nodes, the executor first, and what they all share."""

    namespace: str
    memory: Path
    nodes: list[NodeSpec]
    remappings: list[tuple[str, str]]
    environment: dict[str, str]


def own_node(name: str, parameters: dict[str, Value]) -> NodeSpec:
    """One of devrobo's nodes, on this Python, whatever lies in the working directory."""
    arguments = ["-P", "-m", "devrobo_nodes", name]
    return NodeSpec(name, parameters, None, sys.executable, arguments, restarts=True)
