"""The one description of the node graph, which `devrobo up` and the launch file both read."""

from dataclasses import dataclass
from pathlib import Path

from devrobo.cell import Cell
from devrobo.config import find_config
from devrobo_nodes import names
from devrobo_nodes.discovery import discovery_environment, normalise_namespace
from devrobo_nodes.parameters import Value


@dataclass(frozen=True)
class NodeSpec:
    """One process of the graph."""

    name: str
    parameters: dict[str, Value]


@dataclass(frozen=True)
class Graph:
    """The nodes, in the order in which they should end, and what they all share."""

    namespace: str
    memory: Path
    nodes: list[NodeSpec]
    remappings: list[tuple[str, str]]
    environment: dict[str, str]


def describe(cell: Cell, namespace: str = names.DEFAULT_NAMESPACE, network: bool = False) -> Graph:
    """The graph for a cell. Bad input is refused here, before any process starts.

    Args:
        network: Whether other machines may discover the nodes.
    """
    namespace = normalise_namespace(namespace)
    cell.open_memory().close()
    rig, scenario = find_config("rig", cell.rig_name), find_config("scenario", cell.scenario_name)

    memory: dict[str, Value] = {"use_sim_time": True, "memory": str(cell.folder)}
    robot: dict[str, Value] = {"backend": cell.backend, "rig": str(rig)}
    scene = robot | {"scenario": str(scenario), "seed": cell.seed}
    world = str(cell.world.expanduser().absolute()) if cell.world else ""
    view: dict[str, Value] = {"speed": float(cell.speed), "gui": cell.gui, "world": world}
    nodes = [
        NodeSpec("skill_executor", scene | memory),
        NodeSpec("watchdog", robot | {"use_sim_time": True}),
        NodeSpec("state_estimator", memory),
        NodeSpec("environment_model", memory),
        NodeSpec("simulator", scene | view),
    ]
    # Only one simulation can own the global clock and transforms: the one in the usual namespace.
    shared = [] if namespace == names.DEFAULT_NAMESPACE else ["/clock", "/tf", "/tf_static"]
    remappings = [(topic, namespace + topic) for topic in shared]
    return Graph(namespace, cell.folder, nodes, remappings, discovery_environment(network))
