"""The `Robot` behind ros2_control's standard controllers."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np
from rclpy.node import Node

from devrobo.cell import SIMULATORS
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.protocol import Reading
from devrobo.robot.rig import Rig
from devrobo.robot.trajectory import Trajectory
from devrobo_msgs.msg import Heartbeat
from devrobo_nodes import names
from devrobo_nodes.controllers import controllers_of
from devrobo_nodes.conversions import to_stamp
from devrobo_nodes.sensors import BACKLOG, STALE_SECONDS, Sensors
from devrobo_nodes.streams import newest

SIMULATOR_PATIENCE = 5.0  # A simulator that is silent is also still, so it may take its time.
DRIVER_PATIENCE = 0.25  # A real arm goes on, with nobody feeling its forces.
POLL_SECONDS = 0.05


class RosRobot:
    """Implements `Robot`, and vouches for its guards with a heartbeat.

    Attributes:
        patience: Seconds without a joint state after which `read` gives up.
        controllers: By name.
    """

    def __init__(self, node: Node, rig: Rig, backend: str) -> None:
        self.rig = rig
        self.patience = SIMULATOR_PATIENCE if backend in SIMULATORS else DRIVER_PATIENCE
        self._heartbeat = node.create_publisher(Heartbeat, names.EXECUTOR_HEARTBEAT, newest())
        self.controllers = controllers_of(node, rig, backend)
        self._sensors = Sensors(node, rig, backend)
        self._heard = time.monotonic()
        self._reader = threading.RLock()
        self._is_reset = False  # Robot time has jumped back, so the arms are not where they were.
        self._passed = deque[Reading](maxlen=4 * BACKLOG)
        self._beat = Heartbeat()
        self._beat_lock = threading.Lock()

    def connect(self, seconds: float, given_up: Callable[[], bool] = lambda: False) -> None:
        """Wait for every sensor and controller. A trajectory sent sooner would be lost."""
        deadline = time.monotonic() + seconds
        while fault := self.idle_fault():
            if time.monotonic() > deadline or given_up():
                raise fault
            time.sleep(POLL_SECONDS)

    def rejoin(self, sense_afresh: Callable[[], None]) -> None:
        """Between goals: take up with a simulator that has been restarted, if it has."""
        with self._reader:
            self._skip_backlog()
            if self._is_reset:
                self._is_reset = False
                try:
                    sense_afresh()
                except DevroboError:
                    self._is_reset = True
                    raise

    def beat_while_idle(self) -> None:
        """From any thread. During a motion only `read` may vouch for the guards."""
        with self._beat_lock:
            if not self._beat.moving:
                self._heartbeat.publish(self._beat)

    def idle_fault(self) -> DevroboError | None:
        """From any thread: a driver that has gone silent, or a controller that has left."""
        if not self._reader.acquire(blocking=False):
            return None  # A motion has begun, and its guard will tell.
        try:
            self._check_drivers()
        except DevroboError as fault:
            return fault
        finally:
            self._reader.release()
        return None

    @contextmanager
    def moving(self) -> Iterator[Reading]:
        """Bracket a motion, and give the newest reading."""
        with self._reader:
            self._skip_backlog()
            self._set_moving(True)
            try:
                # What was queued may be from before a driver died.
                self._passed.append(self.read())
                self._skip_backlog()
                yield self._sensors.reading()
            finally:
                self._set_moving(False)

    def passed(self) -> Sequence[Reading]:
        """The last few readings that went by since the last motion."""
        readings = list(self._passed)
        self._passed.clear()
        return readings

    def read(self) -> Reading:
        """Vouch for the last reading, and wait for the next."""
        seen, deadline = self._sensors.time, time.monotonic() + self.patience
        self._beat.seen = to_stamp(max(seen, 0))
        while self._sensors.time == seen:
            self._heartbeat.publish(self._beat)
            if not self._advance(POLL_SECONDS) and time.monotonic() > deadline:
                raise self._sensors.silence()
        if self._is_reset:
            raise DevroboError(
                ErrorCode.SENSOR_FAULT, "Robot time jumped back. Was the simulator restarted?"
            )
        return self._sensors.reading()

    def send(self, controller: str, trajectory: Trajectory) -> None:
        """Replace a controller's trajectory with this one."""
        if not self._is_reset:  # Even a hold would pull the arms to where they used to be.
            self.controllers[controller].send(trajectory)

    def awaited(self) -> Collection[str]:
        """The controllers that are waited for. Raises for one that has failed or left."""
        return [name for name, controller in self.controllers.items() if controller.is_awaited()]

    def _check_drivers(self) -> None:
        self._skip_backlog()
        if time.monotonic() - self._heard > self.patience:
            raise self._sensors.silence()
        reading = self._sensors.reading()
        # Drivers such as lbr's report NaN until their robot has answered.
        if not np.isfinite(reading.positions.sum() + reading.wrenches.sum()):
            raise DevroboError(
                ErrorCode.SENSOR_FAULT,
                "A wrench or a joint position is not a number. Check the robot's driver.",
            )
        self.awaited()

    def _set_moving(self, moving: bool) -> None:
        with self._beat_lock:
            self._beat.moving = moving
            if not moving:
                self._heartbeat.publish(self._beat)

    def _skip_backlog(self) -> None:
        for _ in range(BACKLOG):
            if self._advance(0):
                with suppress(DevroboError):  # A fault that lasts is told by the next reading.
                    self._passed.append(self._sensors.reading())

    def _advance(self, seconds: float) -> bool:
        before = self._sensors.time
        if has_moved := self._sensors.advance(seconds):
            self._heard = time.monotonic()
            self._is_reset |= self._sensors.time < before - STALE_SECONDS
        return has_moved
