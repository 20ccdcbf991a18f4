"""The ROS 2 layer: each node converts messages and calls the library."""
