"""The playing partner, who places the object as a person would and tells the robot nothing."""

from collections.abc import Callable

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import UnknownNameError
from devrobo.robot.description import Description
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.skills.scenario import Scenario

Put = Callable[[Description, Array, float], None]
"""Replaces the object with this one, at a position and a yaw."""


class SimulatedPartner:
    """Brings a new specimen of the object each time, and never lays it on a hand.

    Attributes:
        placements: How many there have been.
        specimen: The xacro arguments of the object that was placed last.
    """

    def __init__(self, scenario: Scenario, rig: Rig, put: Put, random: np.random.Generator) -> None:
        self._scenario, self._rig, self._put, self._random = scenario, rig, put, random
        self._kinematics = Kinematics(rig)
        self._positions = rig.home
        self._waiting_to_prepare: str | None = None
        self.placements = 0
        self.specimen: dict[str, float] = {}

    def place(self, state: str | None = None) -> bool:
        """Place the object anew. False if hands are in the way: it is placed once they leave."""
        states = self._scenario.states
        if state is not None and state not in states:
            raise UnknownNameError("state", state, states)
        self._waiting_to_prepare = state or list(states)[self._random.integers(len(states))]
        self.watch(self._positions)
        return self._waiting_to_prepare is None

    def watch(self, positions: Array) -> None:
        """See where the robot's joints are now, and place the object if that was waited for."""
        self._positions = positions
        if self._waiting_to_prepare is None or self._hands_in_the_way():
            return
        loose, draw = self._scenario.object, self._random.uniform
        self.specimen = {name: draw(min(ends), max(ends)) for name, ends in loose.vary.items()}
        offset = np.append(draw(-1, 1, 2) * loose.position_scatter, 0)
        yaw = self._scenario.states[self._waiting_to_prepare].yaw + draw(-1, 1) * loose.yaw_scatter
        self._waiting_to_prepare = None
        description = Description.from_file(loose.description, self.specimen)
        self._put(description, offset + loose.position, yaw)
        self.placements += 1

    def _hands_in_the_way(self) -> bool:
        loose = self._scenario.object
        for name, arm in self._rig.arms.items():
            for tip in arm.hand.tips:
                x, y, z = self._kinematics.pose(self._positions, name, tip)[0] - loose.position
                if np.hypot(x, y) < loose.clear_radius and z < loose.clear_height:
                    return True
        return False
