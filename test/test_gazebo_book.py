"""The book behaviours on Gazebo's contact physics, judged by the referee."""

import numpy as np
import pytest

from devrobo.robot.arms import Arms
from devrobo.scenarios.book.grasping import grasp, holds_book
from devrobo.scenarios.book.hands import Workplace
from devrobo.scenarios.book.parking import park
from devrobo.scenarios.book.turning import turn
from devrobo.sim.simulation import Simulation, open_physics

pytestmark = pytest.mark.gazebo

PLACE = Workplace(centre=(0.44, 0, 0), radius=0.16, touch_height=0.02, clear_height=0.08)


@pytest.fixture(scope="module")
def simulation(rig, scenario):
    with Simulation(rig, scenario, open_physics("gazebo", rig)) as running:
        yield running


@pytest.fixture(scope="module")
def arms(simulation):
    arms = Arms(simulation.robot)
    arms.tare()
    return arms


@pytest.mark.parametrize("state", ["spine_right", "spine_far", "spine_left", "spine_near"])
def test_the_grasp_holds_at_the_spine_alone_and_the_skill_knows(simulation, arms, state):
    assert simulation.partner.place(state)
    grasp(arms, PLACE)
    verdicts = holds_book(arms), simulation.referee.judge("grasp_book").success
    park(arms, PLACE)
    assert verdicts == (state == "spine_right",) * 2
    book = simulation.physics.object_state()
    assert book.position == pytest.approx(PLACE.centre, abs=0.04)
    assert abs(book.position[2]) < 0.005
    assert book.joints == pytest.approx([0], abs=0.05)


@pytest.mark.parametrize("quarters", [1, -1])
def test_a_turn_lands_within_ten_degrees(simulation, arms, quarters):
    assert simulation.partner.place("spine_right")
    turn(arms, PLACE, quarters)
    park(arms, PLACE)
    w, _, _, z = simulation.physics.object_state().orientation
    assert np.degrees(2 * np.arctan(z / w)) == pytest.approx(90 * quarters, abs=10)
