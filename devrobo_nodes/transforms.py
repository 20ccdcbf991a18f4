"""Reads one pose from TF."""

import time
from uuid import uuid4

import numpy as np
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.time import Time
from scipy.spatial.transform import Rotation

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo_nodes.connection import DISCOVERY_SECONDS, POLL_SECONDS
from devrobo_nodes.participant import shared_context


def look_up(frame: str, within: str, network: bool) -> tuple[Array, Array]:
    """The latest position and rotation matrix of one frame within another."""
    try:
        from tf2_ros import Buffer, TransformException, TransformListener
    except ImportError:
        raise BadInputError(
            "Reading TF needs tf2_ros. Install ros-$ROS_DISTRO-tf2-ros-py, and source its setup."
        ) from None

    context = shared_context(network)
    node = Node(f"transforms_{uuid4().hex[:8]}", context=context, use_global_arguments=False)
    spinner, buffer = SingleThreadedExecutor(context=context), Buffer()
    spinner.add_node(node)
    listener, deadline = TransformListener(buffer, node), time.monotonic() + DISCOVERY_SECONDS
    try:
        while not buffer.can_transform(within, frame, Time()) and time.monotonic() < deadline:
            spinner.spin_once(POLL_SECONDS)
        pose = buffer.lookup_transform(within, frame, Time()).transform
    except TransformException as error:
        raise BadInputError(
            f"TF has no pose of {frame} in {within}: {error} Publish it, or use --tf-frame."
        ) from None
    finally:
        listener.unregister()
        spinner.shutdown()
        node.destroy_node()
    shift, turn = pose.translation, pose.rotation
    rotation = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
    return np.array([shift.x, shift.y, shift.z]), rotation
