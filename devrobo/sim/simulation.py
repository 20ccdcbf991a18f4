"""A whole simulation: the robot, its playing partner and the referee, in one engine."""

from pathlib import Path
from typing import Self

import numpy as np

from devrobo.cell import SIMULATORS
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.robot.rig import Rig
from devrobo.sim.gazebo.physics import GazeboPhysics
from devrobo.sim.mujoco_physics import MujocoPhysics
from devrobo.sim.partner import SimulatedPartner
from devrobo.sim.physics import Physics
from devrobo.sim.referee import Referee
from devrobo.sim.robot import SimulatedRobot
from devrobo.skills.scenario import Scenario


class Simulation:
    """Starts with the arms at home and the objects placed. The seed fixes all that is random."""

    def __init__(self, rig: Rig, scenario: Scenario, physics: Physics, seed: int = 0) -> None:
        sensors, placements = np.random.default_rng(seed).spawn(2)
        self.physics = physics
        self.robot = SimulatedRobot(rig, physics, sensors)
        self.partner = SimulatedPartner(scenario, rig, physics, placements)
        self.robot.onlookers.append(
            lambda reading: self.partner.watch(reading.positions, reading.time)
        )
        self.referee = Referee(scenario, self.robot, physics, self.partner)
        self.partner.place()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.physics.close()


def open_physics(backend: str, rig: Rig, gui: bool = False, world: Path | None = None) -> Physics:
    """Start the engine with this name.

    Args:
        gui: Open Gazebo's own window.
        world: An SDF world for Gazebo to put the rig in, in place of the shipped one.
    """
    if backend == "gazebo":
        return GazeboPhysics(rig, gui, world)
    if backend != "mujoco":
        raise UnknownNameError("simulator", backend, SIMULATORS)
    if gui or world:
        raise BadInputError("A world, or Gazebo's own window, needs the gazebo backend.")
    return MujocoPhysics(rig)
