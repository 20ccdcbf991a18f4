"""A dual-arm robot widens a taught skill by playing. This package never imports ROS."""
