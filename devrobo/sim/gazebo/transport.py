"""Gazebo's services and sensor topics, used from inside the server's own process."""

from queue import SimpleQueue
from typing import Any

from gz.msgs11.boolean_pb2 import Boolean
from gz.msgs11.entity_factory_pb2 import EntityFactory
from gz.msgs11.entity_pb2 import Entity
from gz.msgs11.entity_plugin_v_pb2 import EntityPlugin_V
from gz.msgs11.physics_pb2 import Physics
from gz.msgs11.world_control_pb2 import WorldControl
from gz.transport14 import Node, SubscribeOptions

from devrobo.sim.gazebo.world import SYSTEMS

SERVICE_MILLISECONDS = 10_000


class Transport:
    """Commands for one world. Each takes effect in a later iteration of the server."""

    def __init__(self, world: str) -> None:
        self._node = Node()
        self._world = world
        self._publishers: dict[str, Any] = {}

    def listen(self, topic: str, message_type: Any) -> SimpleQueue[bytes]:
        """The queue in which a topic's messages will arrive, serialised."""
        messages: SimpleQueue[bytes] = SimpleQueue()
        self._node.subscribe_raw(
            topic,
            lambda message, _: messages.put(message),
            message_type.DESCRIPTOR.full_name,
            SubscribeOptions(),
        )
        return messages

    def trigger(self, topic: str) -> bool:
        """Ask a camera for an image. False if it is not listening yet."""
        if topic not in self._publishers:
            self._publishers[topic] = self._node.advertise(f"{topic}/trigger", Boolean)
        publisher = self._publishers[topic]
        return bool(publisher.has_connections() and publisher.publish(Boolean(data=True)))

    def pause(self, paused: bool) -> None:
        """Stop or resume simulated time. A paused server still iterates."""
        self._call("control", WorldControl(pause=paused))

    def set_timestep(self, seconds: float) -> None:
        """Change the length of a physics step."""
        self._call("set_physics", Physics(max_step_size=seconds))

    def create(self, name: str, urdf: str, position: list[float], quaternion: list[float]) -> None:
        """Add a model. The quaternion has w first."""
        pose = {
            "position": dict(zip("xyz", position, strict=True)),
            "orientation": dict(zip("wxyz", quaternion, strict=True)),
        }
        self._call("create", EntityFactory(name=name, sdf=urdf, pose=pose))

    def remove(self, name: str) -> None:
        """Take a model away."""
        self._call("remove", Entity(name=name, type=Entity.MODEL))

    def add_system(self, system: str, world_entity: int) -> None:
        """Load one of the standard systems."""
        plugin = {"name": f"gz::sim::systems::{system}", "filename": SYSTEMS[system]}
        self._call(
            "entity/system/add", EntityPlugin_V(entity={"id": world_entity}, plugins=[plugin])
        )

    def _call(self, service: str, request: Any) -> None:
        service = f"/world/{self._world}/{service}"
        answered, reply = self._node.request(
            service, request, type(request), Boolean, SERVICE_MILLISECONDS
        )
        if not (answered and reply.data):
            raise RuntimeError(f"Gazebo refused a call to {service}.")
