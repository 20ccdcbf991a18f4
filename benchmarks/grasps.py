"""Book grasps for the success benchmark: ordinary ones, and ones that physics may spoil."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from unittest.mock import patch

import numpy as np

from devrobo.cell import Cell
from devrobo.errors import DevroboError
from devrobo.robot.arms import Arms
from devrobo.robot.protocol import Reading
from devrobo.robot.trace import Trace
from devrobo.scenarios.book import grasping
from devrobo.sim.eyes import simulated_look
from devrobo.sim.simulation import Simulation, open_physics

SKILL, GOOD_STATE = "grasp_book", "spine_right"
CONDITIONS = (
    *["ordinary"] * 4,
    "turned",
    "pushed",
    "slippery",
    "heavy",
    "careless",
    "careless, turned",
)
OPEN_ANGLE = 0.2
DROP_HEIGHT = 0.01


@dataclass(frozen=True)
class Grasp:
    """`outcome` is "held" if the referee says so, and otherwise what became of the book."""

    condition: str
    outcome: str
    trace: Trace


class Onlooker:
    """Notes how high and how far open the book has been, and may give the right hand a push."""

    def __init__(self, simulation: Simulation, random: np.random.Generator, pushes: bool) -> None:
        self._simulation, self._random = simulation, random
        self._push_at = simulation.robot.latest.time + random.uniform(2, 10) if pushes else np.inf
        self._next_glance = self.highest = self.widest = 0.0

    def __call__(self, reading: Reading) -> None:
        simulation, random = self._simulation, self._random
        if reading.time >= self._push_at:
            self._push_at, force = np.inf, random.normal(size=3)
            force *= random.uniform(20, 50) / np.linalg.norm(force)
            hand = simulation.robot.rig.arm("right").hand.frame
            simulation.partner.push(hand, force, random.uniform(0.1, 0.3))
        if reading.time >= self._next_glance:
            self._next_glance, book = reading.time + 0.1, simulation.physics.object_states()["book"]
            self.highest = max(self.highest, book.position[2])
            self.widest = max(self.widest, book.joints["hinge"])

    def outcome(self) -> str:
        if self._simulation.referee.judge(SKILL).success:
            return "held"
        if self.widest > OPEN_ANGLE:
            return "opened"
        height = self._simulation.physics.object_states()["book"].position[2]
        if self.highest > height + DROP_HEIGHT:
            return "dropped"
        return "missed" if height < DROP_HEIGHT else "too low"


def grasp(cell: Cell, condition: str, random: np.random.Generator) -> Grasp:
    """One grasp in a simulation of its own, so that no mishap spoils the next."""
    seed = int(random.integers(2**31))
    simulation = Simulation(cell.rig, cell.scenario, open_physics("mujoco", cell.rig), seed)
    partner, draw = simulation.partner, random.uniform
    others = [state for state in cell.scenario.fresh_states if state != GOOD_STATE]
    partner.place(str(random.choice(others)) if "turned" in condition else GOOD_STATE)
    odd = {"slippery": {"cover_friction": draw(0.1, 0.5)}, "heavy": {"mass": draw(0.8, 2)}}
    if condition in odd:
        book = cell.scenario.objects["book"].describe(partner.specimens["book"] | odd[condition])
        simulation.physics.put({"book": replace(partner.items["book"], description=book)})
    arms = Arms(simulation.robot, simulated_look(simulation, seed))
    cell.scenario.park(arms)
    arms.tare()

    onlooker = Onlooker(simulation, random, condition == "pushed")
    simulation.robot.onlookers.append(onlooker)
    with ExitStack() as stack:
        if "careless" in condition:  # It never checks its grip, and may not reach far under.
            stack.enter_context(patch.object(grasping.Tilting, "split", return_value=(99, 99)))
            stack.enter_context(patch.object(grasping, "JAMMED_FORCE", cell.rig.limits.force))
            stack.enter_context(patch.object(grasping, "THUMB_DEPTH", draw(0, 0.05)))
        recorded = stack.enter_context(arms.recording())
        with suppress(DevroboError):  # The guard may stop a grasp, which has then ended early.
            cell.scenario.skill(SKILL).basic(arms)
    return Grasp(condition, onlooker.outcome(), recorded())
