"""The watchdog's feel for a force that builds up while nobody guards it."""

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node

from devrobo.robot.rig import Rig
from devrobo_nodes.streams import Stream

GROWTH_SHARE = 0.1  # Of the force limit.


class WristWatch:
    """It looks at changes alone, so it needs no tare, no frames and no tool weights."""

    def __init__(self, node: Node, rig: Rig, topics: list[str]) -> None:
        self._streams = [Stream(node, WrenchStamped, topic) for topic in topics]
        self._growth = GROWTH_SHARE * rig.limits.force
        self._forces, self._guarded = np.full((2, len(topics), 3), np.nan)

    def sample(self, is_guarded: bool) -> None:
        """Take the newest forces, and whether the executor has vouched for the ones before."""
        if is_guarded:
            self._guarded = self._forces.copy()
        for row, stream in zip(self._forces, self._streams, strict=True):
            if message := stream.take():
                row[:] = message.wrench.force.x, message.wrench.force.y, message.wrench.force.z

    def is_building_up(self) -> bool:
        """Whether a force has changed markedly since the executor last vouched for it."""
        return bool((np.linalg.norm(self._forces - self._guarded, axis=1) > self._growth).any())
