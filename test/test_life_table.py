"""The life table in physics: each action does its one thing, beside a standing tower."""

import sys
from pathlib import Path

import numpy as np
import pytest

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.sim.dealing import lay_for
from devrobo.sim.life_goals import DRAWERS, ORIENTATIONS, STOWED, draw_goals
from devrobo.sim.startup import simulate
from devrobo.stacking.piles import Piles

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from life_table import Bench

LONG = pytest.mark.long


@pytest.fixture
def bench():
    cell = Cell(scenario_name="life", seed=1)
    with simulate(cell) as simulation:
        yield Bench(cell, simulation)


@pytest.mark.parametrize(
    ("action", "book", "drawer"),
    [
        ("stow_book", "spine_right", "open"),
        ("stow_book", "stowed", "open"),
        pytest.param("stow_book", "spine_right", "closed", marks=LONG),
        *(pytest.param("stow_book", book, "open", marks=LONG) for book in ORIENTATIONS[1:]),
        pytest.param("grasp_book", "spine_right", "open", marks=LONG),
        pytest.param("turn_180", "spine_far", "open", marks=LONG),
        pytest.param("slide", "spine_near", "closed", marks=LONG),
        pytest.param("slide", "stowed", "closed", marks=LONG),
        pytest.param("open_drawer", "stowed", "closed", marks=LONG),
        pytest.param("open_drawer", "spine_left", "open", marks=LONG),
        pytest.param("close_drawer", "stowed", "open", marks=LONG),
    ],
)
def test_an_action_does_its_one_thing(bench, action, book, drawer):
    bench.lay(f"{book} {drawer} five")
    assert bench.trial(action, book, drawer) == ""


@LONG
@pytest.mark.parametrize(
    ("action", "drawer", "seconds"),
    [
        *(("stow_book", "open", seconds) for seconds in (13, 15, 17, 19)),
        ("stow_book", "closed", 17),
        ("open_drawer", "closed", 11),
    ],
)
def test_parking_after_a_stop_loses_nothing(bench, action, drawer, seconds):
    bench.lay(f"spine_right {drawer} three")
    assert bench.stopped(action, seconds) == ""


@LONG
def test_a_poke_meets_the_table_the_floor_and_the_book_at_other_moments(bench):
    moments = []
    for start in ("stowed open", "spine_left open", "spine_left closed"):
        bench.lay(start)
        pressed = bench.scenario.sensing["poke"](bench.arms).wrenches[:, 8] < -4
        bench.scenario.park(bench.arms)
        moments.append(pressed.argmax() if pressed.any() else np.inf)
    assert moments[0] + 30 < moments[1] < moments[2] == np.inf


@pytest.mark.parametrize("start", ["spine_far open five", "stowed open five"])
def test_only_the_toys_are_taken_for_toys(bench, start):
    bench.simulation.partner.place(start)
    assert len(Piles(bench.arms.look(), bench.scenario.interactions.widest).present) == 5


@LONG
@pytest.mark.parametrize("seconds", [2.5, 4.5, 6])
def test_parking_after_a_stopped_stacking_leaves_the_book_alone(bench, seconds):
    bench.simulation.partner.place("spine_left open three")
    arms, before = bench.arms, bench.simulation.physics.object_states()["book"].row
    top, base, _ = Piles(arms.look(), bench.scenario.interactions.widest).piles

    def stop(felt):
        if felt[0] >= seconds:
            raise DevroboError(ErrorCode.STOPPED, "Stop.")

    with pytest.raises(DevroboError, match="Stop"), arms.watched_by(stop):
        bench.scenario.interactions.stack(arms, top.seen, base.seen, 0.1)
    arms.take_over()
    bench.scenario.park(arms)
    assert not arms.guard.clearance.held
    assert np.allclose(bench.simulation.robot.latest.positions, arms.rig.home, atol=0.03)
    assert bench.simulation.physics.object_states()["book"].row == pytest.approx(before, abs=0.001)


@pytest.mark.parametrize(
    ("book", "drawer"), [*zip([*ORIENTATIONS, STOWED], DRAWERS * 3, strict=False)]
)
def test_the_referee_tells_each_layout_from_the_others(bench, book, drawer):
    bench.simulation.partner.place(f"{book} {drawer} three")
    assert [n for n in (*ORIENTATIONS, STOWED, *DRAWERS) if bench.holds(n)] == [book, drawer]
    assert bench.holds(f"{book} {drawer}")
    assert not bench.holds(f"{book} {drawer} tallest")


@LONG
def test_a_goal_can_be_laid_and_does_not_hold_at_its_start(bench):
    partner, referee = bench.simulation.partner, bench.simulation.referee
    for goal in draw_goals(6, np.random.default_rng(0)):
        lay_for(goal.name, goal.start, partner.place, referee.judge)
        assert not bench.holds(goal.wanted_book)
        assert not bench.holds(goal.name)
