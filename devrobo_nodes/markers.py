"""Captions and boxes for RViz."""

from copy import deepcopy

from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from devrobo_msgs.msg import Scene
from devrobo_nodes import names
from devrobo_nodes.streams import LATCHED

BOX_COLOUR = ColorRGBA(r=0.3, g=0.75, b=1.0, a=0.6)
WHITE = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)
LABEL_HEIGHT = 0.025


class Caption:
    """A line of text that floats above the rig, at a height in the world frame."""

    def __init__(self, node: Node, height: float) -> None:
        self._node = node
        self._publisher = node.create_publisher(MarkerArray, names.MARKERS, LATCHED)
        self._marker = marker = Marker(ns=node.get_name(), type=Marker.TEXT_VIEW_FACING)
        marker.header.frame_id = "world"
        marker.pose.position.z, marker.scale.z = height, 0.06
        marker.color = WHITE

    def show(self, text: str) -> None:
        """Replace the text."""
        self._marker.text = text
        self._marker.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(MarkerArray(markers=[self._marker]))


class ObjectMarkers:
    """A box and a name for each object that the camera sees."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(MarkerArray, f"{names.OBJECTS}/{names.MARKERS}", 1)

    def are_wanted(self) -> bool:
        """Whether anyone subscribes."""
        return bool(self._publisher.get_subscription_count())

    def show(self, scene: Scene) -> None:
        """Replace them all."""
        if not self.are_wanted():
            return
        markers = [Marker(header=scene.header, action=Marker.DELETEALL)]
        for number, seen in enumerate(scene.objects):
            box = Marker(header=scene.header, ns="boxes", id=number, type=Marker.CUBE)
            box.pose, box.scale, box.color = seen.pose, seen.size, BOX_COLOUR
            label = Marker(header=scene.header, ns="names", id=number, type=Marker.TEXT_VIEW_FACING)
            label.pose, label.text, label.color = deepcopy(seen.pose), seen.name, WHITE
            label.pose.position.z += seen.size.z / 2 + LABEL_HEIGHT
            label.scale.z = LABEL_HEIGHT
            markers += box, label
        self._publisher.publish(MarkerArray(markers=markers))
