"""The playing partner, who places the object as a person would and tells the robot nothing."""

import numpy as np

from devrobo.errors import UnknownNameError
from devrobo.robot.description import Description
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.protocol import Reading
from devrobo.sim.physics import Physics
from devrobo.sim.robot import SimulatedRobot
from devrobo.skills.scenario import Scenario


class SimulatedPartner:
    """Brings a new specimen of the object each time, and never lays it on a hand.

    Attributes:
        placements: How many there have been.
        specimen: The xacro arguments of the object that was placed last.
    """

    def __init__(
        self,
        scenario: Scenario,
        robot: SimulatedRobot,
        physics: Physics,
        random: np.random.Generator,
    ) -> None:
        self._scenario, self._robot, self._physics, self._random = scenario, robot, physics, random
        self._kinematics = Kinematics(robot.rig)
        self._waiting_to_prepare: str | None = None
        self.placements = 0
        self.specimen: dict[str, float] = {}
        robot.onlookers.append(self._place_once_clear)

    def place(self, state: str | None = None) -> bool:
        """Place the object anew. False if hands are in the way: it is placed once they leave."""
        states = self._scenario.states
        if state is not None and state not in states:
            raise UnknownNameError("state", state, states)
        self._waiting_to_prepare = state or list(states)[self._random.integers(len(states))]
        self._place_once_clear(self._robot.latest)
        return self._waiting_to_prepare is None

    def _place_once_clear(self, reading: Reading) -> None:
        if self._waiting_to_prepare is None or self._hands_in_the_way(reading):
            return
        loose, draw = self._scenario.object, self._random.uniform
        self.specimen = {name: draw(*sorted(ends)) for name, ends in loose.vary.items()}
        offset = np.append(draw(-1, 1, 2) * loose.position_scatter, 0)
        yaw = self._scenario.states[self._waiting_to_prepare].yaw + draw(-1, 1) * loose.yaw_scatter
        self._waiting_to_prepare = None
        description = Description.from_file(loose.description, self.specimen)
        self._physics.put(description, offset + loose.position, yaw)
        self.placements += 1

    def _hands_in_the_way(self, reading: Reading) -> bool:
        loose = self._scenario.object
        for name, arm in self._robot.rig.arms.items():
            for tip in arm.hand.tips:
                x, y, z = self._kinematics.pose(reading.positions, name, tip)[0] - loose.position
                if np.hypot(x, y) < loose.clear_radius and z < loose.clear_height:
                    return True
        return False
