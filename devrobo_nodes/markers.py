"""Captions for RViz."""

from rclpy.node import Node
from visualization_msgs.msg import Marker, MarkerArray

from devrobo_nodes import names
from devrobo_nodes.streams import LATCHED


class Caption:
    """A line of text that floats above the rig, at a height in the world frame."""

    def __init__(self, node: Node, height: float) -> None:
        self._node = node
        self._publisher = node.create_publisher(MarkerArray, names.MARKERS, LATCHED)
        self._marker = marker = Marker(ns=node.get_name(), type=Marker.TEXT_VIEW_FACING)
        marker.header.frame_id = "world"
        marker.pose.position.z, marker.scale.z = height, 0.06
        marker.color.r = marker.color.g = marker.color.b = marker.color.a = 1.0

    def show(self, text: str) -> None:
        """Replace the text."""
        self._marker.text = text
        self._marker.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(MarkerArray(markers=[self._marker]))
