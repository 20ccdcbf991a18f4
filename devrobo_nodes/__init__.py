"""The ROS 2 layer: each node converts messages and calls the library."""

from devrobo_nodes.install_check import refuse_mixed_ros, require_interfaces

refuse_mixed_ros()
require_interfaces()
