"""The simulator's main loop, and the services of its partner and its referee."""

import json
from contextlib import ExitStack
from pathlib import Path
from time import monotonic
from typing import Any

from devrobo.cell import Cell
from devrobo.sim.startup import simulate
from devrobo_msgs.msg import Heartbeat
from devrobo_msgs.srv import Judge, Push
from devrobo_nodes import names
from devrobo_nodes.conversions import floats, to_seconds, to_stamp
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.process import Shutdown
from devrobo_nodes.simulator.camera import CameraDriver
from devrobo_nodes.simulator.drivers import Drivers
from devrobo_nodes.simulator.pacing import Pacer
from devrobo_nodes.simulator.partner import serve_partner
from devrobo_nodes.streams import Stream

SERVICE_SECONDS = 0.025


class Simulator(DevroboNode):
    """Steps the physics as fast as the executor's guards keep up."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        backend, rig, scenario, seed, speed, gui = map(
            self.setting, ("backend", "rig", "scenario", "seed", "speed", "gui")
        )
        world, description = (
            Path(path) if path else None for path in map(self.setting, ("world", "description"))
        )
        cell = Cell(backend, rig, scenario, None, seed, speed, gui, world, description)
        self._resources = ExitStack()
        self._simulation = self._resources.enter_context(simulate(cell))
        self._pacer = Pacer(cell.rig.period, cell.top_speed)

        self._drivers = Drivers(self, self._simulation.robot, backend)
        self._heartbeats = Stream(self, Heartbeat, names.EXECUTOR_HEARTBEAT)
        if cell.rig.camera:
            camera = CameraDriver(self, self._simulation, self._pacer, backend, seed)
            self._simulation.robot.onlookers.append(camera)
        serve_partner(self, self._simulation.partner)
        self.serve(Judge, names.JUDGE, self._judge)
        self.serve(Push, names.PUSH, self._push)

    def run(self) -> None:
        """Simulate until told to end."""
        robot, next_service = self._simulation.robot, 0.0
        with self._resources:
            while not self.shutdown.requested:
                if (now := monotonic()) >= next_service:
                    next_service = now + SERVICE_SECONDS
                    self.spinner.spin_once(0)
                due = min(self._pacer.next_step(robot.latest.time), next_service)
                if beat := self._heartbeats.wait(due - monotonic()):
                    self._pacer.hear(beat.moving, to_seconds(beat.seen), monotonic())
                if (now := monotonic()) >= self._pacer.next_step(robot.latest.time):
                    self._pacer.step(robot.latest.time, now)
                    self._drivers.step()

    def stamp(self) -> Any:
        """This node makes simulated time, and so does not subscribe to it."""
        return to_stamp(self._simulation.robot.latest.time)

    def _push(self, request: Push.Request) -> Push.Response:
        force = request.force.x, request.force.y, request.force.z
        self._simulation.partner.push(request.link, force, request.seconds)
        return Push.Response(success=True, message=f"Pushing {request.link}.")

    def _judge(self, request: Judge.Request) -> Judge.Response:
        verdict = self._simulation.referee.judge(request.skill)
        return Judge.Response(
            success=verdict.success,
            placements=verdict.placements,
            robot_time=verdict.robot_time,
            specimens=json.dumps(verdict.film.specimens),
            frame_count=len(verdict.film.frames),
            frames=floats(verdict.film.frames),
        )
