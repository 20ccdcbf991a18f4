"""The simulator's drivers in a thread of the test's own, where their defects can be chosen."""

import threading
import time
from contextlib import contextmanager

import numpy as np
from graphs import Witness, new_namespace, wait_until

from devrobo.robot.arms import Arms
from devrobo.sim.robot import SimulatedRobot
from devrobo_msgs.msg import Heartbeat
from devrobo_nodes import names
from devrobo_nodes.conversions import to_seconds
from devrobo_nodes.ros_robot import RosRobot
from devrobo_nodes.simulator.drivers import Drivers
from devrobo_nodes.simulator.pacing import Pacer
from devrobo_nodes.streams import Stream


class Puppet:
    """Physics in which joints are at their setpoints, unless `floor` stops them."""

    def __init__(self, rig):
        self.setpoints, self.floor = rig.home.copy(), rig.lower.copy()
        self.wrenches = np.zeros((len(rig.arms), 6))
        self.history = []

    def step(self, setpoints, velocities):
        self.setpoints = setpoints.copy()
        self.history.append(self.setpoints)
        return np.maximum(setpoints, self.floor), self.wrenches.copy()


class Bench:
    """Drivers over real DDS. `at` has something done between two of their steps."""

    def __init__(self, node, rig, speed):
        self.rig, self.node, self.puppet = rig, node, Puppet(rig)
        self.simulated = SimulatedRobot(rig, self.puppet, np.random.default_rng(0))
        self.drivers = Drivers(node, self.simulated, "mock")
        self.robot = RosRobot(node, rig, "mock")
        self._beats = Stream(node, Heartbeat, names.EXECUTOR_HEARTBEAT)
        self._pacer = Pacer(rig.period, speed)
        self._plans, self.is_over = [], False

    @property
    def time(self):
        return self.simulated.latest.time

    def at(self, condition, deed):
        self._plans.append((condition, deed))

    def after(self, seconds, deed):
        due = self.time + seconds
        self.at(lambda: self.time >= due, deed)

    def deafen(self, controller, seconds):
        """Leave a controller's goals and cancels unanswered for a while."""
        server = self.drivers.controllers[controller].server
        server.serve = lambda: None
        self.after(seconds, lambda: delattr(server, "serve"))

    def pass_time(self, seconds):
        due = self.time + seconds
        wait_until(lambda: self.time >= due)

    def run(self):
        while not self.is_over:
            due = min(self._pacer.next_step(self.time) - time.monotonic(), 0.02)
            if beat := self._beats.wait(due):
                self._pacer.hear(beat.moving, to_seconds(beat.seen), time.monotonic())
            if (now := time.monotonic()) >= self._pacer.next_step(self.time):
                self._pacer.step(self.time, now)
                for plan in [plan for plan in self._plans if plan[0]()]:
                    self._plans.remove(plan)
                    plan[1]()
                self.drivers.step()


@contextmanager
def bench_for(rig, speed=0):
    """A bench, with `arms` that are connected to it."""
    with Witness(new_namespace()) as witness:
        bench = Bench(witness.node, rig, speed)
        thread = threading.Thread(target=bench.run)
        thread.start()
        try:
            bench.robot.patience = 5
            bench.robot.connect(30)
            if rig.simulated.actions:
                lines = [controller.action for controller in bench.robot.controllers.values()]
                wait_until(lambda: all(line.is_served() for line in lines))
            bench.arms = Arms(bench.robot)
            yield bench
        finally:
            bench.is_over = True
            thread.join()
