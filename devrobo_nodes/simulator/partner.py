"""The playing partner's service, and the `partner` node that offers it beside gz_ros2_control."""

from pathlib import Path

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.sim.gazebo.remote import RemoteWorld
from devrobo.sim.partner import SimulatedPartner
from devrobo_msgs.srv import PlaceObject
from devrobo_nodes import names
from devrobo_nodes.conversions import JointGatherer, to_seconds
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.process import Shutdown
from devrobo_nodes.streams import LATCHED, Stream

LOOK_SECONDS = 0.05


def serve_partner(node: DevroboNode, partner: SimulatedPartner) -> None:
    """Place the object for the executor, and for anyone else unless that would mislead play."""
    goal = String()

    def hear(message: String) -> None:
        goal.data = message.data

    def place(request: PlaceObject.Request) -> PlaceObject.Response:
        placed = partner.place(request.state or None)
        message = "Placed." if placed else "It will be placed as soon as the hands are clear."
        return PlaceObject.Response(success=True, message=message)

    def place_unless_playing(request: PlaceObject.Request) -> PlaceObject.Response:
        if goal.data.partition(" ")[0] == names.PLAY:
            raise DevroboError(
                ErrorCode.BUSY,
                f"The arms are busy with `{goal.data}`, which would learn something false from an "
                "object that is swapped behind its back. Wait for it, or run `devrobo stop`.",
            )
        return place(request)

    node.create_subscription(String, names.GOAL, hear, LATCHED)
    node.serve(PlaceObject, names.PLACE_FOR_PLAY, place)
    node.serve(PlaceObject, names.PLACE_OBJECT, place_unless_playing)


class PartnerNode(DevroboNode):
    """Places the object once the robot is in the world, and from then on when asked."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        rig, scenario, seed = map(self.setting, ("rig", "scenario", "seed"))
        description = self.setting("description")
        cell = Cell("gazebo", rig, scenario, description=Path(description) if description else None)
        world = RemoteWorld(self.setting("world_name"))
        random = np.random.default_rng(seed)
        self._partner = SimulatedPartner(cell.scenario, cell.rig, world, random)
        self._joints = JointGatherer(cell.rig.joints)
        topic = names.driver_topic(cell.rig.joint_states, cell.backend)
        self._stream = Stream(self, JointState, topic)
        self.every(LOOK_SECONDS, self._look)

    def _look(self) -> None:
        if (message := self._stream.take()) and self._joints.take(message):
            self._partner.watch(self._joints.positions, to_seconds(message.header.stamp))
            if not self._partner.placements:
                self._partner.place()
                serve_partner(self, self._partner)
