"""The DDS participant of a process that is no node of the graph."""

import os
from functools import cache
from uuid import uuid4

from rclpy.context import Context
from rclpy.node import Node

from devrobo_nodes.transport import OWNS_DDS, dds_environment


def shared_context(network: bool = False) -> Context:
    """One for all clients in this process. It is never shut down: see `teardown`."""
    return _start_participant(network, os.environ.get("ROS_DOMAIN_ID", "")).context


@cache
def _start_participant(network: bool, domain: str) -> Node:
    """ROS takes its discovery range from the environment, which is then put back as it was."""
    wanted = dds_environment(network, owns_process=os.environ.get(OWNS_DDS) == "1")
    before = {key: os.environ[key] for key in wanted if key in os.environ}
    os.environ.update(wanted)
    try:
        context = Context()
        context.init(args=[])
        # The participant lives as long as one of its nodes does.
        name = f"_devrobo_{uuid4().hex[:8]}"
        return Node(name, context=context, enable_rosout=False, start_parameter_services=False)
    finally:
        for key in wanted:
            del os.environ[key]
        os.environ.update(before)
