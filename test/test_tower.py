"""The tower: the referee's definitions, keeping track of piles, and stacking in physics."""

from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import toy_world

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.records import Purpose
from devrobo.robot.arms import Arms
from devrobo.robot.rotations import from_rpy
from devrobo.robot.sight import SeenObject
from devrobo.sim.eyes import simulated_look
from devrobo.sim.items import Item, ObjectState, quaternion
from devrobo.sim.meddler import DISTURBANCES, Meddler
from devrobo.sim.scenery import Scene
from devrobo.sim.startup import simulate
from devrobo.sim.towers import Towers
from devrobo.skills.achieving import achieve
from devrobo.skills.learner import Learner
from devrobo.stacking.interacting import FARTHEST, Interacting
from devrobo.stacking.piles import Piles
from devrobo.symbols import Interaction, Theory, learn

SPECIMENS = {
    "box": {"kind": 0, "height": 0.5},  # 50 mm high
    "ball": {"kind": 1, "width": 0},  # 58 mm
    "can": {"kind": 2, "width": 0.1, "height": 0},  # 60 mm wide and 40 high
    "log": {"kind": 3, "width": 0.5},  # 55 mm
    "cup": {"kind": 4, "width": 0.9, "height": 0.5},  # 88 mm wide and 70 high
}


@pytest.fixture(scope="module")
def cell():
    return Cell(scenario_name="tower")


@pytest.fixture(scope="module")
def toys(cell):
    props = cell.scenario.objects.values()
    every = {
        name: Item(prop.describe(specimen), ObjectState(np.array(prop.position)))
        for (name, specimen), prop in zip(SPECIMENS.items(), props, strict=True)
    }
    return lambda *names: {name: every[name] for name in names}


def test_the_best_towers_are_found_by_trying(toys):
    towers = Towers(toys(*SPECIMENS))
    assert towers.tallest == pytest.approx(0.05 + 0.04 + 0.07 + 0.058, abs=0.003)
    assert towers.lowest == pytest.approx(0.04 + 0.07 + 0.05 + 0.055, abs=0.003)


@pytest.mark.parametrize(
    ("order", "reached"),
    [
        (("cup", "box", "ball"), {"tallest"}),
        (("cup", "ball", "box"), {"compact", "inside"}),
        (("ball", "box", "cup"), set()),
    ],
)
def test_each_goal_asks_for_its_own_order(toys, order, reached):
    items = toys("box", "ball", "cup")
    towers = Towers(items)
    built = items | towers.build(order)
    assert {g for g in ("tallest", "compact", "inside") if towers.reached(g, built)} == reached


def test_what_is_slowly_toppling_is_no_tower(toys):
    log, ball = toys("log", "ball").values()
    # Its axis lies nearly along the way in which the ball will be misplaced.
    turned = ObjectState(log.state.position, quaternion(from_rpy([0, 0, np.pi / 4 + 0.13])))
    items = {"log": log.at(turned), "ball": ball}
    hasty, patient = Towers(items, glances=1), Towers(items)
    assert (hasty.tallest, patient.tallest) == pytest.approx((0.055 + 0.058, 0.058), abs=0.002)
    assert not patient.reached("tallest", hasty.build(("log", "ball")))


@pytest.mark.parametrize("goal", ["compact", "inside"])
def test_a_goal_that_nothing_could_meet_is_unsolvable(toys, goal):
    items = toys("box", "ball", "log")
    with pytest.raises(DevroboError) as caught:
        Towers(items).reached(goal, items)
    assert caught.value.code is ErrorCode.UNSOLVABLE


def blob(x, width, height, hollow=0.0):
    size = np.array([width, width, height])
    return SeenObject("", np.array([x, 0, height / 2]), 0, size, {"hollow": hollow})


def arrangement(piles):
    return sorted([(layer.name[-1], layer.how) for layer in pile.layers] for pile in piles.piles)


@pytest.fixture
def piles():
    """A cup (1), a can (2) and a block (3), after the can has gone into the cup."""
    piles = Piles([blob(0, 0.09, 0.07, 0.95), blob(0.2, 0.06, 0.04), blob(0.4, 0.08, 0.05)], 0.1)
    piles.see_stacked("object_2", "object_1", [blob(0, 0.09, 0.07, 0.4), blob(0.4, 0.08, 0.05)])
    return piles


def test_what_is_hidden_in_a_pile_is_remembered(piles):
    effects = piles.see_stacked("object_3", "object_1", [blob(0, 0.09, 0.12)])
    assert effects == pytest.approx({"rise": 0.05, "strayed": 0})
    assert arrangement(piles) == [[("1", "table"), ("2", "inside"), ("3", "on")]]


def test_what_falls_off_is_recognised_where_it_lies(piles):
    after = [blob(0, 0.09, 0.07, 0.4), blob(0.12, 0.081, 0.049)]
    assert piles.see_stacked("object_3", "object_1", after)["strayed"]
    assert arrangement(piles) == [[("1", "table"), ("2", "inside")], [("3", "table")]]


def test_a_pile_that_was_taken_down_is_loose_objects_again(piles):
    piles.see_stacked("object_3", "object_1", [blob(0, 0.09, 0.12)])
    piles.see([blob(0, 0.09, 0.07, 0.95), blob(0.2, 0.08, 0.05), blob(0.4, 0.06, 0.04)])
    assert arrangement(piles) == [[(name, "table")] for name in "123"]
    assert piles.holding("object_2").seen.position[0] == 0.4


@contextmanager
def open_bench(backend, folder, symbols=None):
    cell = Cell(backend, "", "tower", folder)
    with cell.open_memory() as memory, simulate(cell) as simulation:
        arms, partner = Arms(simulation.robot, simulated_look(simulation)), simulation.partner
        yield simulation, Learner(arms, cell.scenario, memory, None, None, partner, symbols=symbols)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with open_bench("mujoco", tmp_path_factory.mktemp("tower")) as opened:
        yield opened


def lay(bench, items):
    """An episode with these toys, and the name that the robot has for each."""
    simulation, learner = bench
    simulation.physics.put(items)
    table = Interacting(learner.actor("", Purpose.PLAY), learner.means.scenario.interactions)

    def name(item):
        piles = table.piles.piles
        nearest = min(piles, key=lambda p: np.linalg.norm(p.seen.position - item.state.position))
        return nearest.layers[0].name

    return table, {toy: name(item) for toy, item in items.items()}


@pytest.mark.parametrize(("behaviour", "rolls"), [("poke_front", False), ("poke_side", True)])
def test_a_lying_cylinder_rolls_one_way_only(bench, toys, behaviour, rolls):
    table, names = lay(bench, toys("log"))
    assert (table.single(behaviour, names["log"]) == FARTHEST) == rolls


@pytest.mark.parametrize(("toy", "depth"), [("cup", 0.86), ("can", 0)])
def test_a_poke_from_the_top_goes_into_a_cup_alone(bench, toys, toy, depth):
    table, names = lay(bench, toys(toy))
    table.single("poke_top", names[toy])
    [action] = bench[1].means.memory.latest(1)
    felt = Interaction.read(action.name, action.reading).effects
    assert felt["depth"] == pytest.approx(depth, abs=0.07)


@pytest.mark.gazebo
def test_a_can_goes_into_a_cup_in_gazebo(toys, tmp_path):
    with open_bench("gazebo", tmp_path) as bench:
        table, names = lay(bench, toys("can", "cup"))
        assert table.stack(names["can"], names["cup"]) == pytest.approx(
            {"rise": 0, "strayed": 0}, abs=0.003
        )
        assert bench[0].physics.object_states()["can"].position == pytest.approx(
            toys("cup")["cup"].state.position, abs=0.015
        )


def test_the_piles_that_the_robot_believes_in_are_the_true_ones(bench, toys):
    items = toys("box", "can", "cup")
    table, names = lay(bench, items)
    table.stack(names["can"], names["cup"])
    table.stack(names["box"], names["cup"])

    [pile] = table.piles.piles
    assert [layer.how for layer in pile.layers] == ["table", "inside", "on"]
    truth = bench[0].physics.object_states()
    assert Towers(items).reached("compact", {name: items[name].at(truth[name]) for name in items})


@pytest.mark.parametrize("seconds", [2.5, 4.5, 6.5])
def test_parking_after_a_stop_leaves_nothing_in_the_hand(bench, toys, seconds):
    simulation, learner = bench
    table, names = lay(bench, toys("box", "can"))
    arms, deadline = learner.means.arms, simulation.robot.latest.time + seconds

    def stop(felt):
        if felt[0] >= deadline:
            raise DevroboError(ErrorCode.STOPPED, "Stop.")

    with pytest.raises(DevroboError, match="Stop"), arms.watched_by(stop):
        table.stack(names["can"], names["box"])
    arms.take_over()
    learner.means.park()
    assert simulation.physics.object_states()["can"].position[2] < 0.055
    assert np.allclose(simulation.robot.latest.positions, arms.rig.home, atol=0.03)


def test_the_referees_verdict_is_a_plain_bool_as_a_service_needs(cell):
    with simulate(cell) as simulation:
        simulation.partner.place("three")
        assert type(simulation.referee.judge("tallest").success) is bool


def test_play_puts_interactions_on_record_within_its_limit(tmp_path):
    with open_bench("mujoco", tmp_path) as (_, learner):
        assert achieve(learner, "tallest").code is ErrorCode.UNTRAINED
        assert learner.play("objects", 3).robot_actions == 3
        assert len(learner.means.symbols.theory().behaviours) == 3


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """A robot with the theory of a world that needs no physics, and a way to give it a goal."""
    theory = learn(toy_world.explore(0))
    symbols = SimpleNamespace(theory=lambda: theory)
    with open_bench("mujoco", tmp_path_factory.mktemp("taught"), symbols) as bench:
        yield *bench, partial(achieve, bench[1])


@pytest.mark.long
@pytest.mark.parametrize("disturbance", DISTURBANCES)
def test_a_tower_is_finished_after_a_disturbance(taught, toys, disturbance):
    simulation, _, reach = taught
    simulation.partner.items = items = toys("box", "can", "log")
    simulation.physics.put(items)
    meddler = Meddler(simulation)
    meddler.plan(disturbance, 1)

    ending = reach("tallest", frozen=True)

    truth = simulation.physics.object_states()
    assert ending.success and meddler.has_acted
    assert ending.robot_actions == (3 if disturbance == "take down" else 2)
    assert Towers(items).reached("tallest", {name: items[name].at(truth[name]) for name in items})


@pytest.mark.long
@pytest.mark.parametrize("frozen", [True, False])
def test_a_surprise_teaches_unless_the_goal_is_frozen(taught, toys, frozen):
    simulation, learner, reach = taught
    items = toys("box", "can")
    simulation.partner.items = items
    simulation.physics.put(items)
    Meddler(simulation).plan("take down", 1)

    assert reach("tallest", frozen=frozen).success

    undone, repeated = learner.means.memory.latest(2)
    assert (undone.reading is None, repeated.reading) == (frozen, None)


@pytest.mark.long
def test_a_tower_that_came_out_lower_than_planned_is_not_claimed(taught, toys, monkeypatch):
    simulation, _, reach = taught
    simulation.physics.put(toys("cup", "ball"))
    monkeypatch.setattr(Theory, "rise", lambda _, top, *__: top["height"])  # Nothing sinks.

    ending = reach("tallest", frozen=True)

    assert ending.code is ErrorCode.FAILED
    assert "cannot take a pile apart" in ending.message


def test_a_window_can_show_one_kind_of_toy_after_another(cell):
    scene = Scene(cell.rig, cell.scenario, {"toy_1": SPECIMENS["ball"]})
    scene.recast({"toy_1": SPECIMENS["cup"]})
    own = scene.model.geom_bodyid == scene.model.body("toy_1/body").id
    assert (scene.model.geom_group[own] < 3).sum() == 11
