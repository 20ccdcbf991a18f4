"""Takes the description of a cell whose drivers are already running."""

import os
from pathlib import Path, PurePosixPath

from rclpy.node import Node
from std_msgs.msg import String

from devrobo.config import RosName, Section, load_config
from devrobo.errors import DevroboError, ErrorCode
from devrobo_nodes.participant import shared_context
from devrobo_nodes.streams import LATCHED, Stream

FETCH_SECONDS = 15.0


class _JointStates(Section):
    """The one key of a rig file that is needed before there is a description to check it by."""

    joint_states: RosName


def description_topic(joint_states: str) -> str:
    """A controller manager reads its description in the namespace of its joint states."""
    return str(PurePosixPath(joint_states).with_name("robot_description"))


def fetch_description(
    rig: str, namespace: str, network: bool, folder: Path, seconds: float = FETCH_SECONDS
) -> Path:
    """Save the running cell's URDF in a folder."""
    wiring = load_config(
        "rig", rig, _JointStates, lambda keys: {"joint_states": keys.get("joint_states")}
    )
    node = Node(f"attach_{os.getpid()}", context=shared_context(network), namespace=namespace)
    try:
        stream = Stream(node, String, description_topic(wiring.joint_states), LATCHED)
        message = stream.wait(seconds)
    finally:
        node.destroy_node()
    if message is None:
        raise DevroboError(
            ErrorCode.PEER_LOST,
            f"No description came on {stream.topic}. Start the cell's drivers first, and check "
            "`joint_states` in the rig file. Drivers on another machine need the network option.",
        )
    path = folder / "running_cell.urdf"
    path.write_text(message.data, encoding="utf-8")
    return path
