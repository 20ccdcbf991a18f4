"""A process that starts with an object in the robot's hand, where another one died."""

from contextlib import contextmanager

import numpy as np
import pytest

from devrobo.cell import Cell
from devrobo.robot.arms import Arms
from devrobo.robot.guard import stop_trajectories
from devrobo.robot.hand_notes import HandNotes
from devrobo.scenarios.tower.carrying import stack
from devrobo.sim.eyes import simulated_look
from devrobo.sim.startup import simulate

LIFTED = 0.04
FALLING = 0.45  # Metres a second, which a fall reaches in a centimetre.


class KilledError(Exception):
    pass


def by_skill(name):
    return lambda cell, arms: cell.scenario.skill(name).basic(arms)


def stack_two(_, arms):
    top, pile = sorted(arms.look(), key=lambda toy: toy.size[1])
    stack(arms, top, pile, highest=0.12)


CARRYING = {
    "book": ("spine_right", by_skill("grasp_book")),
    "drawer": ("open", by_skill("place_object")),
    "tower": ("two", stack_two),
}


def start(simulation, folder):
    arms = Arms(simulation.robot, simulated_look(simulation))
    HandNotes(arms.rig, arms.guard, folder)
    arms.take_over()
    return arms


def heights(simulation):
    return np.array([state.position[2] for state in simulation.physics.object_states().values()])


@contextmanager
def killed_while_carrying(scenario, folder, seed=0, rig="", lifted=LIFTED):
    """The dead process sends and writes no more. The arms are held, as the watchdog does it."""
    cell, (state, carry) = Cell("mujoco", rig, scenario, seed=seed), CARRYING[scenario]
    with simulate(cell) as simulation:
        robot, arms = simulation.robot, start(simulation, folder)
        simulation.partner.place(state)
        arms.tare()
        resting = heights(simulation)

        def die(_):
            if arms.guard.clearance.held and (heights(simulation) - resting).max() > lifted:
                arms.guard._stop = arms.guard.on_setpoints = lambda *_: None
                raise KilledError

        with pytest.raises(KilledError), arms.watched_by(die):
            carry(cell, arms)
        holds = stop_trajectories(cell.rig, robot.latest.positions)
        for arm in cell.rig.arms.values():
            robot.send(arm.controller, holds[arm.controller])
        for _ in range(200):
            robot.read()
        yield cell, simulation, arms


def fastest_fall_in_parking(cell, simulation, arms):
    seen = []
    with arms.watched_by(lambda _: seen.append(heights(simulation))):
        cell.scenario.park(arms)
    return -np.diff(seen, axis=0).min() / cell.rig.period


@pytest.mark.parametrize("scenario", CARRYING)
def test_the_grip_is_kept_and_checked_and_parking_puts_the_object_down(tmp_path, scenario):
    with killed_while_carrying(scenario, tmp_path) as (cell, simulation, dead):
        aloft, arms = heights(simulation), start(simulation, tmp_path)
        [(arm, held)], fingers = dead.guard.clearance.held.items(), ~cell.rig.is_arm_joint
        assert arms.guard.clearance.held[arm].size == pytest.approx(held.size)
        assert arms.guard.setpoints[fingers] == pytest.approx(dead.guard.setpoints[fingers])

        assert fastest_fall_in_parking(cell, simulation, arms) < FALLING
        assert (aloft - heights(simulation)).max() > LIFTED / 2
        assert not arms.guard.clearance.held


@pytest.mark.parametrize(("scenario", "later"), [("book", True), ("tower", False)])
def test_notes_that_the_fingers_do_not_bear_out_are_not_believed(tmp_path, scenario, later):
    with killed_while_carrying(scenario, tmp_path) as (cell, _, dead), simulate(cell) as restarted:
        while later and restarted.robot.read().time <= dead.guard.reading.time:
            pass
        guard = start(restarted, tmp_path).guard
    assert not guard.clearance.held
    assert guard.setpoints == pytest.approx(cell.rig.home, abs=0.001)
