"""The book behaviours, in physics: on both rigs, on MuJoCo, and on Gazebo where installed."""

import numpy as np
import pytest

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.rotations import from_rpy
from devrobo.sim.eyes import simulated_look
from devrobo.sim.gazebo.physics import GazeboPhysics
from devrobo.sim.items import Item, ObjectState, quaternion
from devrobo.sim.startup import simulate

CENTRE = np.array([0.44, 0, 0])
CELLS = [
    pytest.param(Cell(backend, rig, seed=1), id=f"{backend}-{rig}", marks=marks)
    for backend, marks in (("mujoco", ()), ("gazebo", pytest.mark.gazebo))
    for rig in ("lwr4", "iiwa14")
]


@pytest.fixture(scope="module", params=CELLS)
def cell(request):
    return request.param


@pytest.fixture(scope="module")
def scenario(cell):
    return cell.scenario


@pytest.fixture(scope="module")
def simulation(cell):
    with simulate(cell) as running:
        yield running


@pytest.fixture(scope="module")
def look(simulation):
    return simulated_look(simulation)


@pytest.fixture
def arms(simulation, scenario, look):
    arms = Arms(simulation.robot, look)
    arms.tare()
    yield arms
    scenario.park(arms)


def book_at(scenario, x, y, yaw=0.0, **size):
    state = ObjectState(np.array([x, y, 0]), quaternion(from_rpy([0, 0, yaw])))
    return Item(scenario.objects["book"].describe(size), state)


def yaw_error(simulation, wanted):
    w, _, _, z = simulation.physics.object_states()["book"].orientation
    return abs(np.angle(np.exp(1j * (2 * np.arctan2(z, w) - wanted))))


def lies_ready(simulation):
    truth = simulation.physics.object_states()["book"]
    offset = np.abs(truth.position - CENTRE)
    return bool((offset < [0.03, 0.03, 0.003]).all() and abs(truth.joints["hinge"]) < 0.05)


@pytest.mark.parametrize("state", ["spine_right", "spine_far", "spine_left", "spine_near"])
def test_the_grasp_holds_at_the_spine_alone_and_knows_it(simulation, scenario, arms, state):
    skill = scenario.skill("grasp_book")
    simulation.partner.place(state)

    skill.basic(arms)

    assert skill.success(arms) == simulation.referee.judge("grasp_book").success
    assert skill.success(arms) == (state == "spine_right")
    scenario.park(arms)
    assert lies_ready(simulation)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turn_lands_within_ten_degrees(simulation, scenario, arms, degrees):
    simulation.partner.place("spine_far")
    scenario.behaviours[f"turn_{degrees}"](arms)
    scenario.park(arms)
    assert yaw_error(simulation, np.radians(90 + degrees)) < np.radians(10)
    assert lies_ready(simulation)


@pytest.mark.parametrize("action", ["slide", "poke", "press"])
def test_sensing_feels_the_book_and_leaves_its_state_alone(simulation, scenario, arms, action):
    simulation.partner.place("spine_left")
    trace = scenario.sensing[action](arms)
    scenario.park(arms)
    assert np.abs(trace.wrenches).max() > 5
    assert yaw_error(simulation, np.pi) < np.radians(10)
    assert lies_ready(simulation)


@pytest.mark.parametrize(("x", "y", "yaw"), [(0.53, 0.19, 0.5), (0.6, -0.1, -0.3)])
def test_a_book_at_the_edge_of_the_reach_is_fetched(simulation, scenario, arms, x, y, yaw):
    worst = {"mass": 0.6, "table_friction": 0.5, "page_friction": 0.08, "length": 0.235}
    simulation.physics.put({"book": book_at(scenario, x, y, np.pi / 2 + yaw, **worst)})
    scenario.sensing["press"](arms)
    assert yaw_error(simulation, np.pi / 2) < np.radians(3)
    assert lies_ready(simulation)


def test_a_book_out_of_reach_is_refused_and_left_alone(simulation, scenario, arms):
    simulation.physics.put({"book": book_at(scenario, 0.75, 0.2)})
    with pytest.raises(DevroboError, match="cannot reach"):
        scenario.sensing["press"](arms)
    assert simulation.physics.object_states()["book"].position[:2] == pytest.approx(
        [0.75, 0.2], abs=0.001
    )


def test_without_a_camera_the_book_is_found_at_the_workplace(simulation, scenario):
    simulation.physics.put({"book": book_at(scenario, 0.45, -0.01, 0.14)})
    arms = Arms(simulation.robot)
    arms.tare()
    scenario.skill("grasp_book").basic(arms)
    assert simulation.referee.judge("grasp_book").success
    scenario.park(arms)


@pytest.mark.parametrize("sees", [True, False])
def test_an_empty_table_is_reported(simulation, scenario, look, sees):
    simulation.physics.put({})
    arms = Arms(simulation.robot, look if sees else None)
    with pytest.raises(DevroboError, match="Lay the book flat") as caught:
        scenario.sensing["slide"](arms)
    assert caught.value.code is ErrorCode.OBJECT_NOT_FOUND
    scenario.park(arms)


def test_a_smaller_thing_is_not_taken_for_the_book(simulation, scenario, arms):
    simulation.physics.put({"book": book_at(scenario, 0.44, 0, length=0.1, width=0.07)})
    with pytest.raises(DevroboError, match="nothing of a closed book's size"):
        scenario.sensing["slide"](arms)


def pick_up(simulation, scenario, arms):
    simulation.physics.put({"book": book_at(scenario, 0.45, 0.01, 0.1)})
    scenario.skill("grasp_book").basic(arms)
    is_held = simulation.referee.judge("grasp_book").success
    if not is_held and isinstance(simulation.physics, GazeboPhysics) and arms.rig.name == "iiwa14":
        pytest.xfail("A known fault: in Gazebo, the gripper's grasp sometimes gives up.")
    assert is_held


def test_a_held_book_counts_in_the_checks_until_it_is_down(simulation, scenario, arms):
    pick_up(simulation, scenario, arms)
    thumb = arms.pose("right", "thumb")
    with pytest.raises(DevroboError, match="what the right hand holds into table"):
        arms.move({"right": thumb.shifted([0, 0, 0.015 - thumb.position[2]])})
    scenario.park(arms)
    assert not arms.guard.clearance.held


def test_parking_after_a_restart_carries_the_book_down(simulation, scenario, look):
    pick_up(simulation, scenario, Arms(simulation.robot, look))
    arms, held = Arms(simulation.robot, look), []
    with arms.watched_by(lambda _: held.append("right" in arms.guard.clearance.held)):
        scenario.park(arms)
    assert any(held)
    assert not held[-1]
    assert lies_ready(simulation)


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
    pick_up(simulation, scenario, arms)
    stop_after(simulation, arms, 0.1, lambda arms: None)
    arms.wait(2)
    assert simulation.referee.judge("grasp_book").success


@pytest.mark.long
@pytest.mark.parametrize("seconds", [1.5, 3.4, 5.2, 6.3, 7.3, 8.4, 9.6])
def test_parking_from_a_stopped_grasp_leaves_the_book_ready(simulation, scenario, arms, seconds):
    simulation.physics.put({"book": book_at(scenario, 0.45, 0.01, 0.1)})
    stop_after(simulation, arms, seconds, scenario.skill("grasp_book").basic)
    scenario.park(arms)
    assert lies_ready(simulation)
    assert np.allclose(simulation.robot.latest.positions, arms.rig.home, atol=0.03)


def test_the_partner_waits_for_the_hands_to_leave(simulation, scenario, arms):
    simulation.partner.place("spine_right")
    scenario.sensing["press"](arms)

    assert not simulation.partner.place("spine_left")
    assert yaw_error(simulation, 0) < 0.2
    scenario.park(arms)
    assert yaw_error(simulation, np.pi) < 0.2
