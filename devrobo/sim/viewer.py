"""Shows a running simulation in a window, whatever its backend."""

import logging
import time

from devrobo.display import require_display
from devrobo.robot.protocol import Reading
from devrobo.sim.child import Child
from devrobo.sim.simulation import Simulation

PICTURES_A_SECOND = 30


class LiveView:
    """An onlooker that never holds the simulation up, and is not missed if its window closes."""

    def __init__(self, simulation: Simulation, rig: str, scenario: str) -> None:
        require_display()
        self._simulation = simulation
        self._window = Child("devrobo.sim.window", [str(rig), str(scenario)], "glfw")
        self._next_picture = 0.0
        simulation.robot.onlookers.append(self._watch)

    def close(self) -> None:
        """Close the window, if it is still open."""
        # Leaving the onlookers' list while the robot goes through it would skip the next one.
        robot = self._simulation.robot
        robot.onlookers = [onlooker for onlooker in robot.onlookers if onlooker != self._watch]
        self._window.close()

    def _watch(self, _: Reading) -> None:
        if (now := time.monotonic()) < self._next_picture:
            return
        self._next_picture = now + 1 / PICTURES_A_SECOND
        if (status := self._window.process.poll()) is not None:
            if status:
                logging.getLogger(__name__).warning(
                    "The simulation goes on without its window, which needs a working display "
                    "with OpenGL: %s",
                    self._window.last_words(),
                )
            self.close()
        elif (frame := self._simulation.referee.frame()) is not None:
            message = {"specimens": self._simulation.partner.specimens, "frame": frame.tolist()}
            self._window.send(message, wait=False)
