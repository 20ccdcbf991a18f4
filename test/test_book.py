"""The book behaviours, in physics. Each runs on MuJoCo, and on Gazebo where that is installed."""

import numpy as np
import pytest

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.sim.startup import simulate


@pytest.fixture(scope="module", params=["mujoco", pytest.param("gazebo", marks=pytest.mark.gazebo)])
def simulation(request):
    with simulate(Cell(request.param, seed=1)) as running:
        yield running


@pytest.fixture
def arms(simulation, scenario):
    arms = Arms(simulation.robot)
    scenario.park(arms)
    arms.tare()
    return arms


def yaw_error(simulation, wanted):
    w, _, _, z = simulation.physics.object_states()["book"].orientation
    return abs(np.angle(np.exp(1j * (2 * np.arctan2(z, w) - wanted))))


def lies_ready(simulation, scenario):
    truth = simulation.physics.object_states()["book"]
    offset = np.abs(truth.position - scenario.objects["book"].position)
    return bool((offset < [0.03, 0.03, 0.003]).all() and abs(truth.joints["hinge"]) < 0.05)


@pytest.mark.parametrize("state", ["spine_right", "spine_far", "spine_left", "spine_near"])
def test_the_grasp_holds_at_the_spine_alone_and_knows_it(simulation, scenario, arms, state):
    skill = scenario.skill("grasp_book")
    simulation.partner.place(state)

    skill.basic(arms)

    assert skill.success(arms) == simulation.referee.judge("grasp_book").success
    assert skill.success(arms) == (state == "spine_right")
    scenario.park(arms)
    assert lies_ready(simulation, scenario)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turn_lands_within_ten_degrees(simulation, scenario, arms, degrees):
    simulation.partner.place("spine_far")
    scenario.behaviours[f"turn_{degrees}"](arms)
    scenario.park(arms)
    assert yaw_error(simulation, np.radians(90 + degrees)) < np.radians(10)
    assert lies_ready(simulation, scenario)


@pytest.mark.parametrize("action", ["slide", "poke", "press"])
def test_sensing_feels_the_book_and_leaves_its_state_alone(simulation, scenario, arms, action):
    simulation.partner.place("spine_left")
    trace = scenario.sensing[action](arms)
    scenario.park(arms)
    assert np.abs(trace.wrenches).max() > 5
    assert yaw_error(simulation, np.pi) < np.radians(10)
    assert lies_ready(simulation, scenario)


def test_an_empty_table_is_reported(simulation, scenario, arms):
    simulation.physics.put({})
    with pytest.raises(DevroboError, match="Lay the book there") as caught:
        scenario.sensing["slide"](arms)
    assert caught.value.code is ErrorCode.OBJECT_NOT_FOUND


def stop_after(simulation, arms, seconds, behaviour):
    deadline = simulation.robot.latest.time + seconds

    def interrupt(reading):
        if reading.time >= deadline:
            arms.guard.interrupt(DevroboError(ErrorCode.STOPPED, "Stop."))

    simulation.robot.onlookers.append(interrupt)
    with pytest.raises(DevroboError, match="Stop"):
        behaviour(arms)
        arms.wait(seconds)
    simulation.robot.onlookers.remove(interrupt)
    arms.guard.resume()
    arms.take_over()


def test_a_stop_keeps_the_grip(simulation, scenario, arms):
    simulation.partner.place("spine_right")
    scenario.skill("grasp_book").basic(arms)
    stop_after(simulation, arms, 0.1, lambda arms: None)
    arms.wait(2)
    assert simulation.referee.judge("grasp_book").success


@pytest.mark.parametrize("seconds", [1.5, 3.4, 4.6, 6.2, 7.3, 8.4, 9.6])
def test_parking_from_a_stopped_grasp_leaves_the_book_ready(simulation, scenario, arms, seconds):
    simulation.partner.place("spine_right")
    stop_after(simulation, arms, seconds, scenario.skill("grasp_book").basic)
    scenario.park(arms)
    assert lies_ready(simulation, scenario)
    assert np.allclose(simulation.robot.latest.positions, arms.rig.home, atol=0.03)


def test_the_partner_waits_for_the_hands_to_leave(simulation, scenario, arms):
    simulation.partner.place("spine_right")
    scenario.sensing["press"](arms)

    assert not simulation.partner.place("spine_left")
    assert yaw_error(simulation, 0) < 0.2
    scenario.park(arms)
    assert yaw_error(simulation, np.pi) < 0.2
    assert lies_ready(simulation, scenario)
