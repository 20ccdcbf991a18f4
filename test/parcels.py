"""The tutorial's scenario with changes, on a robot in this process. It is quick to learn."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from devrobo.cell import Cell
from devrobo.config import merged
from devrobo.memory.replay import RememberedModel
from devrobo.memory.writer import MemoryWriter
from devrobo.perception.estimator import StateEstimator
from devrobo.robot.arms import Arms
from devrobo.sim.eyes import simulated_look
from devrobo.sim.simulation import Simulation
from devrobo.sim.startup import simulate
from devrobo.skills.learner import Learner

EXAMPLES = Path(__file__).parents[1] / "examples"
SKILL = "dock_parcel"


def scenario_file(folder, changes=None, **replaced):
    """`changes` are merged in at any depth, and a None among them removes its key."""

    def pruned(keys, changes):
        return {
            key: pruned(value, changes[key]) if isinstance(changes.get(key), dict) else value
            for key, value in keys.items()
            if changes.get(key, ...) is not None
        }

    shutil.copy(EXAMPLES / "parcel/parcel_moves.py", folder)
    keys = yaml.safe_load((EXAMPLES / "parcel/parcel.yaml").read_text())
    keys = pruned(merged(keys, changes or {}), changes or {}) | replaced
    (folder / "parcel.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    return str(folder / "parcel.yaml")


def push(start, end):
    return {"function": "parcel_moves:push", "arguments": {"start": start, "end": end}}


def judged_by(**success):
    return {"skills": {SKILL: {"success": {"sensor": None, "below": None} | success}}}


@dataclass
class Robot:
    cell: Cell
    simulation: Simulation
    arms: Arms
    memory: MemoryWriter
    learner: Learner

    def succeeds_from(self, state, skill=SKILL):
        self.learner.perform("tap")  # Parks the arms, so that the partner can get at the table.
        self.simulation.partner.place(state)
        claimed = self.learner.perform(skill).success
        assert claimed == self.simulation.referee.judge(skill).success
        return claimed


@contextmanager
def parcel_robot(folder, changes=None, rig="lwr4", **options):
    cell = Cell("mujoco", rig, scenario_file(folder, changes), folder / "memory")
    with cell.open_memory() as memory, simulate(cell) as simulation:
        arms = Arms(simulation.robot, simulated_look(simulation))
        parts = StateEstimator(memory), RememberedModel(memory), simulation.partner
        learner = Learner(arms, cell.scenario, memory, *parts, **options)
        yield Robot(cell, simulation, arms, memory, learner)
