"""How soon a stop leaves the executor, on each transport. Run it on an idle machine.

python benchmarks/stop.py [TRIALS]

devrobo's nodes run as on a real rig. This process is their drivers, in real time, and waits for
no guard. The clock starts when a client sends its cancel, or before the drivers publish an excess
force. It ends at the DDS source timestamp of the hold for the second arm.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from devrobo.arrays import Array
from devrobo.cell import Cell
from devrobo.errors import ErrorCode
from devrobo.robot.rig import Rig
from devrobo.robot.simulated import Simulated
from devrobo.sim.robot import SimulatedRobot
from devrobo_msgs.action import ExecuteSkill
from devrobo_nodes import names
from devrobo_nodes.graph import describe
from devrobo_nodes.participant import shared_context
from devrobo_nodes.simulator.drivers import Drivers
from devrobo_nodes.supervisor import Supervisor
from devrobo_nodes.upstream import CONTROL_PACKAGES

PATIENCE = 60.0
CAUSES = {"cancel": ErrorCode.CANCELLED, "excess force": ErrorCode.EXCESS_FORCE}


class Cradle:
    """Drivers whose joints are always at their setpoints, and a client of the executor."""

    def __init__(self, rig: Rig, namespace: str) -> None:
        self.rig, self.force, self.speed = rig, 0.0, 0.0
        node = Node("cradle", context=shared_context(), namespace=namespace)
        self.spinner = SingleThreadedExecutor(context=node.context)
        self.spinner.add_node(node)
        physics: Any = self
        self.random = np.random.default_rng(0)
        self.drivers = Drivers(node, SimulatedRobot(rig, physics, self.random), "mock")
        self.skill: Any = ActionClient(node, ExecuteSkill, names.EXECUTE_SKILL)
        self.clear: Any = node.create_client(Trigger, names.CLEAR_STOP)
        self.holds: dict[str, float] = {}
        self.motions_by_topic = 0
        for arm in rig.arms.values():
            topic = names.trajectory_topic(arm.controller, "mock")
            node.create_subscription(JointTrajectory, topic, partial(self._note, topic), 50)
        self.due = time.monotonic()

    def step(self, setpoints: Array, velocities: Array) -> tuple[Array, Array]:
        """The physics."""
        self.speed = abs(velocities[self.rig.is_arm_joint]).max()
        return setpoints.copy(), np.tile([self.force, 0, 0, 0, 0, 0], (len(self.rig.arms), 1))

    def run_until(self, done: Callable[[], object]) -> None:
        """Keep the drivers' rate."""
        deadline = time.monotonic() + PATIENCE
        while not done():
            if (now := time.monotonic()) > deadline:
                raise TimeoutError("The executor did not do as expected.")
            if now >= self.due:
                self.due = max(self.due + self.rig.period, now)
                self.drivers.step()
            else:
                self.spinner.spin_once(self.due - now)

    def answer(self, future: Any) -> Any:
        """Wait for a future's result."""
        self.run_until(future.done)
        return future.result()

    def trial(self, cause: str) -> float:
        """Seconds from a cause, in mid-motion, to the stop."""
        goal = self.answer(self.skill.send_goal_async(ExecuteSkill.Goal(skill="grasp_book")))
        ending = goal.get_result_async()
        self.run_until(lambda: self.speed > 0.1 or ending.done())
        self.holds.clear()
        if cause == "cancel":
            time.sleep(self.random.uniform(0, max(self.due - time.monotonic(), 0)))
            start = time.time()
            goal.cancel_goal_async()
        else:
            self.run_until(lambda: time.monotonic() >= self.due)
            self.force, start = 2 * self.rig.limits.force, time.time()
        result = self.answer(ending).result
        if result.error_code != CAUSES[cause]:
            raise RuntimeError(result.message)
        self.force = 0.0
        self.answer(self.clear.call_async(Trigger.Request()))
        return max(self.holds.values()) - start

    def _note(self, topic: str, message: JointTrajectory, info: dict[str, Any]) -> None:
        if len(message.points) > 1:
            self.motions_by_topic += 1
        elif message.points[0].time_from_start.nanosec:  # Only a stop eases in.
            self.holds.setdefault(topic, info["source_timestamp"] / 1e9)


def measure(transport: str, trials: int, folder: Path) -> None:
    """Print a row for each cause."""
    cell = Cell("mock", memory=folder / transport)
    graph = describe(cell, f"/stop_by_{transport}", packages=CONTROL_PACKAGES, files=folder)
    rig = cell.rig.model_copy(update={"simulated": Simulated(actions=transport == "action")})
    with Supervisor(replace(graph, nodes=[node for node in graph.nodes if not node.package])):
        cradle = Cradle(rig, graph.namespace)
        cradle.run_until(lambda: cradle.skill.server_is_ready() and cradle.clear.service_is_ready())
        for cause in CAUSES:
            delays = np.array([cradle.trial(cause) for _ in range(trials)])
            print(
                f"{transport:7}{cause:13} median {1e3 * np.median(delays):4.1f} ms, "
                f"worst {1e3 * delays.max():4.1f} ms; "
                f"{(delays <= 2 * rig.period).sum()} of {trials} within two periods"
            )
        if bool(cradle.motions_by_topic) != (transport == "topic"):
            raise RuntimeError(f"The motions did not all go by the {transport}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for way in ("topic", "action"):
            measure(way, int(sys.argv[1]) if sys.argv[1:] else 30, Path(scratch))
