"""Short forms of benchmarks/players.py: the same measures, with fewer robots."""

import pickle
import random
import sys
from pathlib import Path
from statistics import fmean

import pytest

from devrobo.play import EnvironmentModel, Player, ProjectivePlayer

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

import curves
import paper
import worlds
from baselines import SimpleLearner
from players import FAMILIES, PROTOCOL


@pytest.fixture(autouse=True)
def fewer_trials(monkeypatch):
    monkeypatch.setattr(curves, "ROUGH_TRIALS", 100)
    monkeypatch.setattr(curves, "CLOSE_TRIALS", 600)


def actions(method, family, robots):
    return curves.Curve(method, family, range(robots)).actions_to_mastery


@pytest.mark.long
@pytest.mark.parametrize(("book", "times"), [("6 behaviours", 7), ("20 behaviours", 14)])
def test_the_player_needs_a_fraction_of_the_papers_actions(book, times):
    family = PROTOCOL[book]
    assert times * actions(Player, family, 100) <= actions(paper.PLAIN, family, 100) < 1000


@pytest.mark.long
def test_the_quarter_turn_alone_is_mastered_within_50_actions():
    assert actions(Player, PROTOCOL["quarter turn among 10"], 60) <= 50


@pytest.mark.long
@pytest.mark.parametrize("name", ["2 states", "dead ends"])
def test_the_player_beats_the_simple_learner_by_a_quarter(name):
    assert actions(Player, FAMILIES[name], 40) <= 0.75 * actions(SimpleLearner, FAMILIES[name], 40)


@pytest.mark.long
def test_after_300_actions_97_percent_of_performances_succeed():
    robots = [curves.Robot(Player, family, seed) for family in PROTOCOL.values() for seed in (0, 1)]
    for robot in robots:
        while robot.world.actions < 300:
            robot.play()
    assert fmean(robot.score(600) for robot in robots) >= 0.97
    assert all(robot.exam.actions < 5.5 * robot.exam.placements for robot in robots)


def test_projective_simulation_rests_at_a_half_until_it_composes():
    success = paper.Lives(ProjectivePlayer, paper.QUARTER_ONLY, range(20)).mean(aligned=True)
    early, late, creative = (fmean(success[r + i] for i in range(10)) for r in (-20, -10, 60))
    assert 0.35 < early < 0.5 and 0.35 < late < 0.5
    assert creative > 0.7


def test_the_model_does_not_grow_with_its_log():
    rules, sizes = worlds.tangle(random.Random(0), count=10), []
    for stored in (200, 2000):
        model = EnvironmentModel(rules.states, rules.behaviours, rules.sensing)
        for event in worlds.random_play(worlds.AbstractWorld(rules, 0), "skill", stored):
            model.observe(event)
        model.knowledge("skill")
        sizes.append(len(pickle.dumps(model)))
    assert sizes[1] <= 1.01 * sizes[0]
