"""The part of `state_estimator` that finds objects."""

from functools import cached_property
from typing import TYPE_CHECKING

from diagnostic_msgs.msg import DiagnosticStatus

from devrobo.errors import DevroboError
from devrobo.robot.rig import Rig
from devrobo_msgs.msg import Scene
from devrobo_msgs.srv import FindObjects
from devrobo_nodes import names
from devrobo_nodes.conversions import to_seconds, to_stamp
from devrobo_nodes.eyes import object_message
from devrobo_nodes.markers import ObjectMarkers
from devrobo_nodes.node import DevroboNode

if TYPE_CHECKING:
    from devrobo.perception.objects import ObjectFinder
    from devrobo_nodes.camera_feed import CameraFeed, Frame

WATCH_SECONDS = 0.05
FRAME_SECONDS = 8.0  # The arms rest meanwhile, and a simulator may be silent for 5 s.
FIRST_FRAME_SECONDS = 15.0  # Discovery takes a while, and Gazebo has to start its renderer.


class ObjectServer:
    """Serves `find_objects`, and follows every frame while `objects` or its markers are heard.

    It subscribes to the camera when first needed, since a simulator draws only for subscribers.
    """

    def __init__(self, node: DevroboNode) -> None:
        self._node, self._backend = node, node.setting("backend")
        node.setting("rig"), node.setting("description")  # Declared now, and read when needed.
        self._patience = FIRST_FRAME_SECONDS
        self._scenes = node.create_publisher(Scene, names.OBJECTS, 1)
        self._markers = ObjectMarkers(node)
        node.serve(FindObjects, names.FIND_OBJECTS, self._find)
        node.every(WATCH_SECONDS, self._watch)

    @cached_property
    def _sight(self) -> tuple["CameraFeed", "ObjectFinder"]:
        from devrobo.perception.objects import ObjectFinder
        from devrobo_nodes.camera_feed import CameraFeed

        return CameraFeed(self._node, self._rig, self._backend), ObjectFinder(self._rig)

    @cached_property
    def _rig(self) -> Rig:
        return self._node.rig()

    def _find(self, request: FindObjects.Request) -> FindObjects.Response:
        feed, _ = self._sight
        patience, self._patience = self._patience, FRAME_SECONDS
        seconds = patience + 1 / self._rig.require_camera().rate
        scene = self._see(feed.first(to_seconds(request.after) or None, seconds))
        return FindObjects.Response(scene=scene)

    def _watch(self) -> None:
        if not (self._scenes.get_subscription_count() or self._markers.are_wanted()):
            return
        try:
            if frame := self._sight[0].newest():
                self._see(frame)
        except DevroboError as error:
            self._node.health = DiagnosticStatus.WARN, str(error)

    def _see(self, frame: "Frame") -> Scene:
        seen = self._sight[1].see(frame.cloud, frame.positions)
        scene = Scene(table=seen.table, objects=[object_message(each) for each in seen.objects])
        scene.header.stamp, scene.header.frame_id = to_stamp(frame.time), "world"
        self._scenes.publish(scene)
        self._markers.show(scene)
        self._node.health = DiagnosticStatus.OK, "Ready"
        return scene
