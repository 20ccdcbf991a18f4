"""The playing partner's service, and the `partner` node that offers it beside gz_ros2_control."""

import numpy as np
from sensor_msgs.msg import JointState

from devrobo.cell import Cell
from devrobo.sim.gazebo.remote import RemoteWorld
from devrobo.sim.partner import SimulatedPartner
from devrobo_msgs.srv import PlaceObject
from devrobo_nodes import names
from devrobo_nodes.conversions import JointGatherer
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.process import Shutdown
from devrobo_nodes.streams import Stream

LOOK_SECONDS = 0.05


def serve_partner(node: DevroboNode, partner: SimulatedPartner) -> None:
    """Offer `place_object`."""

    def place(request: PlaceObject.Request) -> PlaceObject.Response:
        placed = partner.place(request.state or None)
        message = "Placed." if placed else "It will be placed as soon as the hands are clear."
        return PlaceObject.Response(success=True, message=message)

    node.serve(PlaceObject, names.PLACE_OBJECT, place)


class PartnerNode(DevroboNode):
    """Places the object once the robot is in the world, and from then on when asked."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        rig, scenario, seed = map(self.setting, ("rig", "scenario", "seed"))
        cell, world = Cell("gazebo", rig, scenario), RemoteWorld(self.setting("world_name"))
        random = np.random.default_rng(seed)
        self._partner = SimulatedPartner(cell.scenario, cell.rig, world.put, random)
        self._joints = JointGatherer(cell.rig.joints)
        topic = names.driver_topic(cell.rig.joint_states, cell.backend)
        self._stream = Stream(self, JointState, topic)
        self.every(LOOK_SECONDS, self._look)

    def _look(self) -> None:
        if (message := self._stream.take()) and self._joints.take(message):
            self._partner.watch(self._joints.positions)
            if not self._partner.placements:
                self._partner.place()
                serve_partner(self, self._partner)
