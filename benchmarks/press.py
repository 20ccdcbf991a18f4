"""The force that a press reaches when the executor is killed as the hand meets the object.

python benchmarks/press.py [TRIALS]

The watchdog runs as on a real rig, and the simulator stands in for the drivers. This process is
the executor: at 12 N it falls silent, which is all that the others notice of a kill.
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Vector3, WrenchStamped
from rclpy.node import Node

from devrobo.cell import Cell
from devrobo.robot.arms import TOUCH_SPEED, Arms
from devrobo.robot.trace import Felt
from devrobo_nodes import names
from devrobo_nodes.client import Client
from devrobo_nodes.graph import describe
from devrobo_nodes.participant import shared_context
from devrobo_nodes.ros_robot import RosRobot
from devrobo_nodes.streams import Stream
from devrobo_nodes.supervisor import Supervisor
from devrobo_nodes.transport import OWNS_DDS

SCENARIO = Path(__file__).parents[1] / "examples/parcel/parcel.yaml"
FATAL_FORCE = 12
SILENT_SECONDS = 1.6  # The simulator waits for one of them, and then runs on in real time.


class SilencedError(Exception):
    """Ends a trial."""


def peak_force(arms: Arms, wrenches: Stream, speed: float) -> float:
    """Press down on the parcel, towards a point 3 cm inside it."""

    def fall_silent(felt: Felt) -> None:
        if np.linalg.norm(felt[1][1, :3]) > FATAL_FORCE:
            time.sleep(SILENT_SECONDS)
            forces.extend(message.wrench.force for message in iter(wrenches.take, None))
            raise SilencedError

    forces: list[Vector3] = []
    above = replace(arms.pose("right"), position=np.array([0.44, 0, 0.07]))
    arms.take_over()
    arms.move({"right": above})
    try:
        with arms.watched_by(fall_silent):
            arms.touch({"right": above.shifted([0, 0, -0.059])}, 2 * FATAL_FORCE, speed)
    except SilencedError:
        pass
    return max(float(np.linalg.norm([force.x, force.y, force.z])) for force in forces)


def main(trials: int, folder: Path) -> None:
    """Print a row for the default speed of a touch, and for the fastest in any scenario."""
    cell = Cell(scenario_name=str(SCENARIO), memory=folder)
    graph = describe(cell, "/press")
    nodes = {node.name: node for node in graph.nodes}
    nodes["watchdog"].parameters["backend"] = "real"
    watchdog = replace(nodes["watchdog"], arguments=[*nodes["watchdog"].arguments, "--ros-args"])
    arms_topics = [(a.wrench, f"{a.controller}/joint_trajectory") for a in cell.rig.arms.values()]
    for topic in (cell.rig.joint_states, *(each for pair in arms_topics for each in pair)):
        watchdog.arguments.extend(["-r", f"{topic}:={names.driver_topic(topic, cell.backend)}"])
    with (
        Supervisor(replace(graph, nodes=[watchdog, nodes["simulator"]])),
        Client("/press") as client,
    ):
        node = Node("executor", context=shared_context(), namespace=graph.namespace)
        robot = RosRobot(node, cell.rig, cell.backend)
        topic = names.driver_topic(cell.rig.arms["right"].wrench, cell.backend)
        wrenches = Stream(node, WrenchStamped, topic, 80)
        robot.connect(60)
        client.stop()  # It answers once the watchdog is there.
        client.place("in_lane")
        arms = Arms(robot)
        for speed in (TOUCH_SPEED, 0.1):
            peaks = [peak_force(arms, wrenches, speed) for _ in range(trials)]
            over = sum(peak > cell.rig.limits.force for peak in peaks)
            print(
                f"{speed} m/s: median {np.median(peaks):.0f} N, worst {max(peaks):.0f} N, "
                f"{over} of {trials} over the limit; "
                f"load {os.getloadavg()[0]:.0f}"
            )


if __name__ == "__main__":
    os.environ[OWNS_DDS] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 10, Path(scratch))
