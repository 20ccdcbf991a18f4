"""The `simulator` node: a physics engine behind the topics of ros2_control's controllers."""

from devrobo_nodes.simulator.node import Simulator

__all__ = ["Simulator"]
