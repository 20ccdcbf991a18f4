"""Real node graphs for tests, and a witness of what their arms do."""

import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import JointState

from devrobo.cell import Cell
from devrobo.config import find_config, merged
from devrobo.resources import share_directory
from devrobo_nodes.client import Client
from devrobo_nodes.conversions import to_seconds
from devrobo_nodes.discovery import is_claimed
from devrobo_nodes.graph import describe
from devrobo_nodes.participant import shared_context
from devrobo_nodes.specs import Graph
from devrobo_nodes.streams import newest
from devrobo_nodes.supervisor import Supervisor

NODES = [
    "skill_executor",
    "watchdog",
    "state_estimator",
    "environment_model",
    "planner",
    "simulator",
]
DEVROBO = [sys.executable, "-m", "devrobo_cli"]
UNSHARE = ["unshare", "--map-root-user", "--mount", "--net"]
_numbers = itertools.count()


def new_namespace():
    return f"/test_{os.getpid()}_{next(_numbers)}"


def require_namespaces():
    if not shutil.which("ip") or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("needs `ip`, and the right to make user namespaces")


def devrobo(*arguments, timeout=240, **environment):
    command = [*DEVROBO, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=timeout, env=os.environ | environment
    )


def devrobo_json(*arguments, status=0, **options):
    finished = devrobo(*arguments, "--json", **options)
    assert finished.returncode == status, finished.stderr
    return json.loads(finished.stdout)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


def processes_in(namespace):
    """The living nodes of a namespace, by name."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            words = path.read_bytes().decode(errors="replace").split("\0")
        except OSError:
            continue
        if f"__ns:={namespace}" in words and "devrobo_nodes" in words:
            found[words[words.index("devrobo_nodes") + 1]] = int(path.parent.name)
    return found


class Witness:
    """A node of the test's own."""

    def __init__(self, namespace):
        self.context = shared_context()
        self.node = Node(f"witness_{next(_numbers)}", context=self.context, namespace=namespace)
        self.spinner = SingleThreadedExecutor(context=self.context)
        self.spinner.add_node(self.node)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.spinner.shutdown()
        for waitable in list(self.node.waitables):
            if isinstance(waitable, ActionClient):
                waitable.destroy()
        self.node.destroy_node()

    def spin_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            self.spinner.spin_once(0.002)

    def answer(self, future, seconds=60):
        self.spin_until(future.done, seconds)
        return future.result()

    def listen(self, kind, topic, enough, qos=None):
        heard = []
        subscription = self.node.create_subscription(kind, topic, heard.append, qos or newest(50))
        self.spin_until(lambda: heard and enough(heard))
        self.node.destroy_subscription(subscription)
        return heard

    def joints(self, seconds):
        """The arms' joint positions over so much robot time, from now on."""

        def enough(heard):
            return to_seconds(heard[-1].header.stamp) - to_seconds(heard[0].header.stamp) >= seconds

        heard = self.listen(JointState, "sim/joint_states", enough)
        arms = sorted(name for name in heard[0].name if re.search(r"_arm_|_A\d", name))
        return np.array([m.position for m in heard])[:, [heard[0].name.index(n) for n in arms]]

    def arms_rest(self, seconds=0.2):
        return np.ptp(self.joints(seconds), axis=0).max() < 0.005


@dataclass
class Running:
    graph: Graph
    nodes: Supervisor
    client: Client
    witness: Witness


@contextmanager
def running(cell, namespace=None, only=None, **options):
    graph = describe(cell, namespace or new_namespace(), **options)
    if cell.backend == "real":  # Behind it is a simulator, which stalls on a loaded machine.
        graph.nodes[0].parameters["patience"] = 2.0
    if only:
        graph = replace(graph, nodes=[node for node in graph.nodes if node.name in only])
    with (
        Supervisor(graph) as nodes,
        Client(graph.namespace) as client,
        Witness(graph.namespace) as witness,
    ):
        if not only:
            with Client(graph.namespace, check=nodes.check) as starter:
                starter.status()
        yield Running(graph, nodes, client, witness)


def rig_file(folder, changes=None, base="lwr4", prefix=""):
    """A copy of a rig file with some keys changed, and a prefix on its drivers' topics."""
    keys = merged(yaml.safe_load(find_config("rig", base).read_text()), changes or {})
    named = [(keys, "joint_states"), (keys["camera"], "depth"), (keys["camera"], "info")]
    for arm in keys["arms"].values():
        named += [(arm, "controller"), (arm, "wrench"), (arm["hand"], "controller")]
    for section, key in named:
        section[key] = prefix + section[key].lstrip("/")
    path = folder / f"rig_{next(_numbers)}.yaml"
    path.write_text(yaml.safe_dump(keys, sort_keys=False))
    return str(path)


@contextmanager
def attached(folder, changes=None, base="lwr4", scenario="book"):
    """The `real` backend, attached to a simulator in its namespace; and that simulator."""
    simulated = Cell("mujoco", rig_file(folder, changes, base), scenario, memory=folder / "unused")
    real = Cell("real", rig_file(folder, changes, base, "sim/"), scenario, memory=folder / "memory")
    with running(simulated, only=["simulator"]) as drivers:
        drivers.nodes.claim.close()
        drivers.witness.joints(0)
        with running(real, drivers.graph.namespace, files=folder, drivers=False) as cell:
            yield cell, drivers


@contextmanager
def launched(**arguments):
    """The launch file in a new namespace, which it yields, on upstream's controller manager."""
    if not shutil.which("ros2"):
        pytest.skip("needs `ros2 launch` and ros2_control, which only a ROS install has")
    namespace = new_namespace()
    words = [f"{name}:={value}" for name, value in (arguments | {"namespace": namespace}).items()]
    file = share_directory() / "launch/bringup.launch.py"
    with subprocess.Popen(["ros2", "launch", "--noninteractive", file, *words]) as process:
        try:
            with Client(namespace) as client:
                wait_until(lambda: is_claimed(namespace))
                client.status()
            yield namespace
        finally:
            process.send_signal(signal.SIGINT)
