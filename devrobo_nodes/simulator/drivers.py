"""The topics and actions that a real rig's drivers would offer."""

from math import inf
from time import monotonic

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from devrobo.robot.protocol import Reading
from devrobo.robot.ros2_control import plain_urdf
from devrobo.sim.robot import SimulatedRobot
from devrobo_nodes import names
from devrobo_nodes.attach import description_topic
from devrobo_nodes.conversions import floats, to_stamp
from devrobo_nodes.simulator.controllers import drivers_of
from devrobo_nodes.streams import LATCHED

MONITOR_RATE = 20  # How often a controller reports on its goal.
CLOCK_GAP = 0.019  # Steady seconds. Every node on simulated time pays for each tick.


class Drivers:
    """Trajectories and goals in; joint states, wrist wrenches and the clock out."""

    def __init__(self, node: Node, robot: SimulatedRobot, backend: str) -> None:
        self._robot = robot
        rig = robot.rig
        self.controllers = drivers_of(node, robot, backend)
        self._monitor_gap, self._ticks = max(1, round(rig.control_rate / MONITOR_RATE)), 0
        self._wrenches = []
        for arm in rig.arms.values():
            message, topic = WrenchStamped(), names.driver_topic(arm.wrench, backend)
            message.header.frame_id = arm.hand.frame
            self._wrenches.append((node.create_publisher(WrenchStamped, topic, 10), message))
        topic = names.driver_topic(rig.joint_states, backend)
        self._joint_states = node.create_publisher(JointState, topic, 10)
        describer = node.create_publisher(String, description_topic(topic), LATCHED)
        describer.publish(String(data=plain_urdf(rig)))
        # A real broadcaster's order is its own, so nothing may come to rely on the rig's.
        self._order = np.random.default_rng(0).permutation(len(rig.joints))
        self._joints = JointState(name=[rig.joints[column] for column in self._order])
        self._previous = robot.latest
        self._clock = node.create_publisher(Clock, "/clock", 10)
        self._last_tick = -inf

    def step(self) -> None:
        """Obey the trajectories that have come, simulate one period, and send out its reading."""
        for controller in self.controllers.values():
            controller.obey()
        reading = self._robot.read()
        self._ticks += 1
        if self._ticks % self._monitor_gap == 0:
            for controller in self.controllers.values():
                controller.monitor()
        self._publish(reading)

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
        self._joints.position = floats(reading.positions[self._order])
        self._joints.velocity = floats(travel[self._order] * self._robot.rig.control_rate)
        self._joint_states.publish(self._joints)
        if (now := monotonic()) - self._last_tick > CLOCK_GAP:
            self._last_tick = now
            self._clock.publish(Clock(clock=stamp))
