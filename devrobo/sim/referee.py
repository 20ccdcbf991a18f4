"""The referee, who scores tests and benchmarks from the simulator's truth."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.protocol import Reading
from devrobo.sim.film import FRAME_SECONDS, Film
from devrobo.sim.partner import SimulatedPartner
from devrobo.sim.physics import Physics
from devrobo.sim.robot import SimulatedRobot
from devrobo.skills.scenario import Scenario

LONGEST_FILM = 900
HOME_TOLERANCE = 0.05


@dataclass(frozen=True)
class Verdict:
    """Whether a skill's goal holds now, with the tallies so far and the film of this start."""

    success: bool
    placements: int
    robot_time: float
    film: Film


class Referee:
    """Watches the scene. Nothing that it sees reaches the robot."""

    def __init__(
        self, scenario: Scenario, robot: SimulatedRobot, physics: Physics, partner: SimulatedPartner
    ) -> None:
        self._scenario, self._robot, self._physics, self._partner = (
            scenario,
            robot,
            physics,
            partner,
        )
        self._frames: deque[Array] = deque(maxlen=LONGEST_FILM)
        self._filmed_placement = 0
        self._next_frame = 0.0
        robot.onlookers.append(self._watch)

    def judge(self, skill: str) -> Verdict:
        """Rule on the scene as it is."""
        ruling, truth = self._scenario.skill(skill).referee, self._physics.object_state()
        success = (
            truth is not None
            and truth.position[2] >= ruling.min_height
            and (np.abs(truth.joints) <= ruling.max_joint).all()
        )
        film = Film(self._partner.specimen, np.array(self._frames))
        return Verdict(bool(success), self._partner.placements, self._robot.latest.time, film)

    def frame(self) -> Array | None:
        """The scene as a row of a film, or None without an object."""
        if (truth := self._physics.object_state()) is None:
            return None
        parts = self._robot.latest.positions, truth.position, truth.orientation, truth.joints
        return np.concatenate(parts)

    def _watch(self, reading: Reading) -> None:
        if reading.time < self._next_frame:
            return
        self._next_frame = reading.time + FRAME_SECONDS - self._robot.rig.period / 2
        if self._filmed_placement != self._partner.placements:
            self._filmed_placement = self._partner.placements
            self._frames.clear()
        # The film begins once the arms have left their last pose behind.
        home = self._robot.rig.home
        begun = bool(self._frames) or np.abs(reading.positions - home).max() < HOME_TOLERANCE
        if begun and (frame := self.frame()) is not None:
            self._frames.append(frame)
