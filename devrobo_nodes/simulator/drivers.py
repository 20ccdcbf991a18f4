"""The topics that a real rig's drivers would offer."""

from math import inf
from time import monotonic

from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory

from devrobo.errors import DevroboError
from devrobo.robot.description import Description
from devrobo.robot.protocol import Reading
from devrobo.sim.robot import SimulatedRobot
from devrobo_nodes import names
from devrobo_nodes.attach import description_topic
from devrobo_nodes.conversions import floats, to_stamp, trajectory_from_message
from devrobo_nodes.streams import LATCHED, Stream

CLOCK_GAP = 0.019  # Steady seconds. Every node on simulated time pays for each tick.


class Drivers:
    """Joint trajectories in; joint states, wrist wrenches and the clock out."""

    def __init__(self, node: Node, robot: SimulatedRobot, backend: str) -> None:
        self._node, self._robot = node, robot
        rig = robot.rig
        self._commands = {
            name: Stream(node, JointTrajectory, names.trajectory_topic(name, backend), 10)
            for name in rig.controllers
        }
        self._wrenches = []
        for arm in rig.arms.values():
            message, topic = WrenchStamped(), names.driver_topic(arm.wrench, backend)
            message.header.frame_id = arm.hand.frame
            self._wrenches.append((node.create_publisher(WrenchStamped, topic, 10), message))
        topic = names.driver_topic(rig.joint_states, backend)
        self._joint_states = node.create_publisher(JointState, topic, 10)
        describer = node.create_publisher(String, description_topic(topic), LATCHED)
        describer.publish(String(data=Description.from_file(rig.description).urdf))
        self._joints = JointState(name=rig.joints)
        self._previous = robot.latest
        self._clock = node.create_publisher(Clock, "/clock", 10)
        self._last_tick = -inf

    def step(self) -> None:
        """Obey the trajectories that have come, simulate one period, and send out its reading."""
        for controller, stream in self._commands.items():
            while message := stream.take():
                try:
                    self._robot.send(controller, trajectory_from_message(message))
                except DevroboError as error:
                    self._node.get_logger().error(f"{controller} dropped a trajectory: {error}")
        self._publish(self._robot.read())

    def _publish(self, reading: Reading) -> None:
        stamp = to_stamp(reading.time)
        for (publisher, message), values in zip(
            self._wrenches, reading.wrenches.tolist(), strict=True
        ):
            force, torque = message.wrench.force, message.wrench.torque
            force.x, force.y, force.z, torque.x, torque.y, torque.z = values
            message.header.stamp = stamp
            publisher.publish(message)
        travel, self._previous = reading.positions - self._previous.positions, reading
        self._joints.header.stamp = stamp
        self._joints.position = floats(reading.positions)
        self._joints.velocity = floats(travel * self._robot.rig.control_rate)
        self._joint_states.publish(self._joints)
        if (now := monotonic()) - self._last_tick > CLOCK_GAP:
            self._last_tick = now
            self._clock.publish(Clock(clock=stamp))
