"""The book with the playing partner switched off, and with the quarter turn alone."""

import numpy as np
import pytest
import yaml

from devrobo.cell import Cell
from devrobo.config import find_config
from devrobo.errors import ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.perception.estimator import StateEstimator
from devrobo.robot.arms import Arms
from devrobo.sim.eyes import simulated_look
from devrobo.sim.startup import simulate
from devrobo.skills.learner import Learner
from devrobo_cli.demo.stages import open_stage

SKILL = "grasp_book"


@pytest.mark.long
def test_the_robot_learns_alone_and_composes_the_turns_that_it_lacks(tmp_path):
    keys = yaml.safe_load(find_config("scenario", "book").read_text())
    del keys["rigs"], keys["behaviours"]["turn_180"], keys["behaviours"]["turn_270"]
    (tmp_path / "quarter.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    cell = Cell(scenario_name=str(tmp_path / "quarter.yaml"), memory=tmp_path / "memory", seed=2)

    with open_stage(cell, in_process=True) as stage, MemoryReader(cell.folder) as memory:
        ending = stage.play(SKILL, 250, unattended=True)

        assert "Nothing is left to learn" in ending.message
        assert stage.judge(SKILL).placements == 1
        assert ending.robot_actions == memory.spent_learning() > memory.count(Purpose.PREPARE) > 0
        assert memory.compositions() == {
            "turn_90_x2": ["turn_90"] * 2,
            "turn_90_x3": ["turn_90"] * 3,
        }
        stage.place("spine_left")
        assert stage.do("turn_90_x2").robot_actions == 2
        assert stage.do(SKILL).success
        assert memory.latest(2)[0].name == "slide"  # It lay ready, so nothing more was turned.


def test_a_lost_object_parks_the_arms_and_is_reported(tmp_path):
    cell = Cell(memory=tmp_path)
    with cell.open_memory() as memory, simulate(cell) as simulation:
        parts = StateEstimator(memory), RememberedModel(memory), None
        arms = Arms(simulation.robot, simulated_look(simulation))
        learner = Learner(arms, cell.scenario, memory, *parts)

        def steal(_, count):
            if count == 3:
                simulation.physics.put({})

        ending = learner.play(SKILL, listener=steal, unattended=True)

        assert (ending.code, ending.robot_actions) == (ErrorCode.OBJECT_NOT_FOUND, 3)
        assert np.allclose(simulation.robot.latest.positions, cell.rig.home, atol=0.03)
