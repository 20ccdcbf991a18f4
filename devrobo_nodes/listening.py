"""Listens to a cell's drivers for `devrobo doctor`. It commands nothing, and needs no executor."""

import time
from collections import defaultdict
from importlib.util import find_spec
from typing import Any
from uuid import uuid4

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from sensor_msgs.msg import JointState

from devrobo.cell import SIMULATORS
from devrobo.robot.checkup import Heard, Observation
from devrobo.robot.rig import Rig
from devrobo_nodes import names
from devrobo_nodes.connection import DISCOVERY_SECONDS
from devrobo_nodes.conversions import to_seconds
from devrobo_nodes.discovery import normalise_namespace
from devrobo_nodes.participant import shared_context
from devrobo_nodes.streams import Stream

LISTEN_SECONDS = 1.5
BACKLOG = 5000
OWN_NODES = ("skill_executor", "watchdog")


def observe(rig: Rig, backend: str, namespace: str, network: bool) -> Observation:
    """Join the graph, wait for the drivers to be discovered, and listen for a moment."""
    name, namespace = f"doctor_{uuid4().hex[:8]}", normalise_namespace(namespace)
    node = Node(
        name, context=shared_context(network), namespace=namespace, use_global_arguments=False
    )
    try:
        return _observe(node, rig, backend)
    finally:
        node.destroy_node()


def _observe(node: Node, rig: Rig, backend: str) -> Observation:
    topics = [
        (JointState, rig.joint_states),
        *((WrenchStamped, a.wrench) for a in rig.arms.values()),
    ]
    streams = [
        Stream(node, kind, names.driver_topic(name, backend), BACKLOG) for kind, name in topics
    ]
    deadline = time.monotonic() + DISCOVERY_SECONDS
    for stream in streams:
        stream.wait(deadline - time.monotonic())
    for stream in streams:
        list(iter(stream.take, None))

    start, messages = time.monotonic(), [list[Any]() for _ in streams]
    while (seconds := time.monotonic() - start) < LISTEN_SECONDS:
        time.sleep(0.01)
        for stream, heard in zip(streams, messages, strict=True):
            heard += iter(stream.take, None)
    now = None if backend in SIMULATORS else time.time()

    commands = {
        name: node.resolve_topic_name(names.driver_topic(name, backend)) for name in rig.controllers
    }
    managed = _managed_states(node)
    return Observation(
        seconds,
        joints=_joints(messages[0]),
        wrenches={arm: _wrenches(m) for arm, m in zip(rig.arms, messages[1:], strict=True) if m},
        controllers={
            name: managed.get(path) or _presence(node, path) for name, path in commands.items()
        },
        rivals={name: _rivals(node, path) for name, path in commands.items()},
        topics={
            topic: kinds[0]
            for topic, kinds in node.get_topic_names_and_types()
            if any(each.node_name != node.get_name() for each in _users(node, topic, kinds[0]))
        },
        now=now,
    )


def _joints(messages: list[JointState]) -> dict[str, Heard]:
    rows = defaultdict(list)
    for message in messages:
        for name, position in zip(message.name, message.position, strict=False):
            rows[name].append((to_seconds(message.header.stamp), position))
    return {name: Heard(*np.transpose(pairs)) for name, pairs in rows.items()}


def _wrenches(messages: list[WrenchStamped]) -> Heard:
    rows = [
        [getattr(part, axis) for part in (m.wrench.force, m.wrench.torque) for axis in "xyz"]
        for m in messages
    ]
    stamps = [to_seconds(message.header.stamp) for message in messages]
    return Heard(np.array(stamps), np.array(rows), messages[-1].header.frame_id)


def _users(node: Node, topic: str, kind: str) -> list[Any]:
    """A driver's ends of a topic: it subscribes to commands, and publishes the rest."""
    if kind.endswith("/JointTrajectory"):
        return node.get_subscriptions_info_by_topic(topic)
    return node.get_publishers_info_by_topic(topic)


def _presence(node: Node, controller: str) -> str:
    listens = node.count_subscribers(f"{controller}/joint_trajectory")
    serves = node.count_publishers(f"{controller}/gripper_cmd/_action/status")
    return "listening" if listens or serves else "absent"


def _rivals(node: Node, controller: str) -> list[str]:
    senders = node.get_publishers_info_by_topic(f"{controller}/joint_trajectory")
    return sorted({each.node_name for each in senders} - {*OWN_NODES, "_NODE_NAME_UNKNOWN_"})


def _managed_states(node: Node) -> dict[str, str]:
    """Each controller's state by its full name. An inactive one listens too, and ignores all."""
    if find_spec("controller_manager_msgs") is None:
        return {}
    from controller_manager_msgs.srv import ListControllers

    states, spinner = {}, SingleThreadedExecutor(context=node.context)
    spinner.add_node(node)
    for service, kinds in node.get_service_names_and_types():
        if "controller_manager_msgs/srv/ListControllers" in kinds:
            client: Any = node.create_client(ListControllers, service)
            client.wait_for_service(DISCOVERY_SECONDS)
            answer = client.call_async(ListControllers.Request())
            spinner.spin_until_future_complete(answer, DISCOVERY_SECONDS)
            for controller in answer.result().controller if answer.done() else ():
                states[f"{service.rsplit('/', 2)[0]}/{controller.name}"] = controller.state
    spinner.shutdown()
    return states
