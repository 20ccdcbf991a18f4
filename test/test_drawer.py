"""The drawer's behaviours and predicates, in physics, from every state."""

import numpy as np
import pytest

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.sim.eyes import simulated_look
from devrobo.sim.startup import simulate

SHELF = [0.63, -0.15, 0]
STATES = ["closed", "open", "filled"]


class Bench:
    def __init__(self, cell, simulation):
        self.scenario, self.simulation = cell.scenario, simulation
        self.arms = Arms(simulation.robot, simulated_look(simulation))

    def start(self, state):
        self.scenario.park(self.arms)
        assert self.simulation.partner.place(state)
        self.arms.tare()

    def run(self, behaviour):
        result = behaviour(self.arms)
        self.scenario.park(self.arms)
        return result

    def attempt(self, name):
        """Whether the skill succeeded, on which its predicate and the referee must agree."""
        skill = self.scenario.skill(name)
        skill.basic(self.arms)
        claimed = self.run(skill.success)
        assert claimed == self.simulation.referee.judge(name).success
        return claimed

    def truth(self):
        """Whether the drawer is `in`, `out` or `ajar`, and where the upright block is."""
        drawer, block = self.simulation.physics.object_states().values()
        slide = drawer.joints["slide"]
        assert block.rotation[2, 2] > 0.99
        waiting = np.allclose(block.position, SHELF, atol=0.03)
        assert block.position[2] == pytest.approx(0 if waiting else 0.02, abs=0.002)
        how_far = "in" if slide < 0.005 else "out" if slide > 0.2 else "ajar"
        return how_far, "waiting" if waiting else "inside"


def open_bench(backend, rig):
    cell = Cell(backend, rig, "drawer", seed=1)
    with simulate(cell) as simulation:
        yield Bench(cell, simulation)


@pytest.fixture(scope="module")
def bench():
    yield from open_bench("mujoco", "lwr4")


@pytest.fixture(
    params=[
        ("mujoco", "lwr4"),
        ("mujoco", "iiwa14"),
        pytest.param(("gazebo", "lwr4"), marks=pytest.mark.gazebo),
    ],
    ids="-".join,
)
def any_bench(request):
    yield from open_bench(*request.param)


def test_opening_placing_and_closing_fill_a_closed_drawer(any_bench):
    any_bench.start("closed")
    any_bench.run(any_bench.scenario.behaviours["open_drawer"])
    assert any_bench.attempt("place_object")
    assert any_bench.attempt("fill_and_close")
    assert any_bench.truth() == ("in", "inside")


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("name", ["open_drawer", "close_drawer", "lift_block"])
def test_a_behaviour_does_its_one_thing_from_any_state(bench, name, state):
    bench.start(state)
    drawer, block = bench.truth()
    bench.run(bench.scenario.behaviours[name])
    assert bench.truth() == ({"open_drawer": "out", "close_drawer": "in"}.get(name, drawer), block)


@pytest.mark.parametrize(
    ("skill", "state", "success", "after"),
    [
        ("place_object", "closed", False, ("in", "waiting")),
        ("place_object", "filled", True, ("out", "inside")),
        ("fill_and_close", "closed", False, ("in", "waiting")),
        ("fill_and_close", "open", False, ("in", "waiting")),
    ],
)
def test_an_unprepared_attempt_is_harmless_and_judged_right(bench, skill, state, success, after):
    bench.start(state)
    assert bench.attempt(skill) == success
    assert bench.truth() == after


def test_a_block_shut_in_the_drawer_is_not_placed(bench):
    bench.start("filled")
    bench.run(bench.scenario.behaviours["close_drawer"])
    assert not bench.attempt("place_object")
    assert bench.truth() == ("in", "inside")


def test_a_poke_meets_each_state_at_another_moment_and_leaves_it_alone(bench):
    moments = {}
    for state in STATES:
        bench.start(state)
        before = bench.truth()
        trace = bench.run(bench.scenario.sensing["poke"])
        pressed = trace.wrenches[:, 8] < -4
        moments[state] = pressed.argmax() if pressed.any() else np.inf
        assert bench.truth() == before
    assert moments["filled"] + 30 < moments["open"] < moments["closed"] == np.inf


@pytest.mark.parametrize(
    ("missing", "skill", "remedy"),
    [("drawer", "fill_and_close", "Stand the cabinet"), ("block", "place_object", "Lay it there")],
)
def test_a_missing_object_is_reported(bench, missing, skill, remedy):
    bench.start("open")
    items = bench.simulation.partner.items
    bench.simulation.physics.put({name: items[name] for name in items if name != missing})
    with pytest.raises(DevroboError, match=remedy) as caught:
        bench.attempt(skill)
    assert caught.value.code is ErrorCode.OBJECT_NOT_FOUND


@pytest.mark.parametrize(
    ("state", "name", "seconds"),
    [
        *(("open", "place_object", seconds) for seconds in (3.2, 3.8, 5.5, 7.6, 8.2)),
        *(("filled", "open_drawer", seconds) for seconds in (3, 7, 9)),
    ],
)
def test_parking_after_a_stop_loses_nothing(bench, state, name, seconds):
    bench.start(state)
    scenario, arms, robot = bench.scenario, bench.arms, bench.simulation.robot
    deadline = robot.latest.time + seconds

    def stop(felt):
        if felt[0] >= deadline:
            raise DevroboError(ErrorCode.STOPPED, "Stop.")

    with pytest.raises(DevroboError, match="Stop"), arms.watched_by(stop):
        (scenario.behaviours.get(name) or scenario.skill(name).basic)(arms)
    arms.take_over()
    scenario.park(arms)

    _, block = bench.truth()
    assert block == "inside" or state == "open"
    assert not arms.guard.clearance.held
    assert np.allclose(robot.latest.positions, arms.rig.home, atol=0.03)
