"""Stands between the simulator's sensors and the nodes, to spoil their data and watch the arms."""

import random
import threading
from collections import deque
from dataclasses import dataclass
from time import monotonic
from typing import Any

from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState

from devrobo.robot.rig import Rig
from devrobo_nodes import names
from devrobo_nodes.conversions import JointGatherer
from devrobo_nodes.streams import Stream

MOVED = 0.003  # Radians.


@dataclass(frozen=True)
class Spoiling:
    """What befalls the messages on some topics: a share is lost, and the rest come late."""

    topics: tuple[str, ...] = ()
    loss: float = 0
    delay: float = 0


class Relay(threading.Thread):
    """What it sees of the arms is never spoilt.

    Attributes:
        topics: The joint states' first.
        remapping: The arguments that make the simulator publish to it.
        elapsed: Robot time, over all of the simulator's restarts.
        moved: When, by that clock, an arm last moved.
    """

    def __init__(self, node: Node, rig: Rig, seed: int) -> None:
        super().__init__(daemon=True)
        kinds = {rig.joint_states: JointState} | {
            a.wrench: WrenchStamped for a in rig.arms.values()
        }
        self.topics = [names.driver_topic(topic, "mujoco") for topic in kinds]
        rules = [word for topic in self.topics for word in ("-r", f"{topic}:=true/{topic}")]
        self.remapping = ["--ros-args", *rules, "--"]
        self._lines = {
            topic: (
                Stream(node, kind, f"true/{topic}", 100),
                node.create_publisher(kind, topic, 10),
            )
            for topic, kind in zip(self.topics, kinds.values(), strict=True)
        }
        self._late: dict[str, deque[tuple[float, Any]]] = {topic: deque() for topic in self.topics}
        self._joints = JointGatherer([joint for arm in rig.arms.values() for joint in arm.joints])
        self._anchor, self._time = self._joints.positions.copy(), 0.0
        self._random = random.Random(seed)
        self.spoiling, self.closing = Spoiling(), False
        self.elapsed = self.moved = 0.0

    def run(self) -> None:
        """Relay until `closing` is set. A joint state follows its wrenches, as it did."""
        joint_states, *wrenches = self.topics
        while not self.closing:
            joints = self._lines[joint_states][0].wait(0.02)
            for topic in wrenches:
                self._pass_on(topic, list(iter(self._lines[topic][0].take, None)))
            self._pass_on(joint_states, [joints] if joints else [])
            if joints:
                self._watch(joints)

    def _pass_on(self, topic: str, messages: list[Any]) -> None:
        spoiling, late, now = self.spoiling, self._late[topic], monotonic()
        if topic not in spoiling.topics:
            spoiling = Spoiling()
        kept = (message for message in messages if self._random.random() >= spoiling.loss)
        late.extend((now + spoiling.delay, message) for message in kept)
        while late and late[0][0] <= now:
            self._lines[topic][1].publish(late.popleft()[1])

    def _watch(self, message: JointState) -> None:
        self._joints.take(message)
        positions, before, self._time = self._joints.positions, self._time, self._joints.times[0]
        if not 0 < before < self._time:  # A new simulator.
            self._anchor = positions.copy()
            return
        self.elapsed += self._time - before
        if abs(positions - self._anchor).max() > MOVED:
            self._anchor, self.moved = positions.copy(), self.elapsed
