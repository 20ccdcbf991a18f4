"""Someone who disturbs the table in mid-plan, for tests and benchmarks."""

from dataclasses import replace

import numpy as np

from devrobo.robot.protocol import Reading
from devrobo.sim.items import Item
from devrobo.sim.simulation import Simulation

DISTURBANCES = "take down", "move"
AWAY, BACK = 0.15, 0.03  # Radians from home.
STAYED = 0.03


class Meddler:
    """Acts once, as the arms come home from a trip, and so just before the robot looks.

    It takes every pile down, laying each object back where it began; or it moves a loose object to
    a place that another has left. Both happen in an instant, and keep each object the same way up.

    Attributes:
        has_acted: Since `plan` was last called.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._disturbance, self._trips_left, self._away = "", 0, False
        self.has_acted = False
        simulation.robot.onlookers.append(self._watch)

    def plan(self, disturbance: str, trips: int) -> None:
        """Do one of `DISTURBANCES` after so many trips from now."""
        self._disturbance, self._trips_left, self.has_acted = disturbance, trips, False

    def _watch(self, reading: Reading) -> None:
        rig = self._simulation.robot.rig
        distance = np.abs(reading.positions - rig.home)[rig.is_arm_joint].max()
        if self._away and distance < BACK:
            self._trips_left -= 1
            if not self._trips_left:
                laid = self._simulation.partner.items
                moves = self._disturbance == "move"
                self._simulation.physics.put(self._with_one_moved(laid) if moves else laid)
                self.has_acted = True
        self._away = distance > (BACK if self._away else AWAY)

    def _with_one_moved(self, laid: dict[str, Item]) -> dict[str, Item]:
        """Or with all taken down, if there is no loose object or no free place."""
        truth = self._simulation.physics.object_states()
        now = {name: item.at(truth[name]) for name, item in laid.items()}

        def near(place: Item) -> list[str]:
            offsets = {name: each.position - place.state.position for name, each in truth.items()}
            return [name for name, offset in offsets.items() if np.hypot(*offset[:2]) < STAYED]

        vacated = [name for name in laid if not near(laid[name])]
        loose = [name for name in laid if near(laid[name]) == [name]]
        if not (vacated and loose):
            return laid
        place = replace(laid[loose[0]].state, position=laid[vacated[0]].state.position)
        return now | {loose[0]: laid[loose[0]].at(place)}
