"""Effects, categories and rules in a toy world, and the PDDL that is written from them."""

import re
from itertools import permutations

import numpy as np
import pytest
from graphs import devrobo, devrobo_json
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_world import KINDS, SINGLES, draw, explore, interact, make, outcome

from devrobo.errors import BadInputError, DevroboError
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.planning import Planner
from devrobo.report.page import write_report
from devrobo.robot.trace import Trace
from devrobo.symbols import (
    Interaction,
    RememberedSymbols,
    Theory,
    choose,
    learn,
    placement,
    pose_problem,
    record,
    trees,
    write_domain,
)
from devrobo.symbols.domain import size_tests
from devrobo.symbols.effects import cluster
from devrobo.symbols.naming import give_name
from devrobo.symbols.theory import Regularities
from devrobo.symbols.trees import fitting, grow


@pytest.fixture(scope="module")
def interactions():
    return explore(seed=0)


@pytest.fixture(scope="module")
def theory(interactions):
    return learn(interactions)


@pytest.fixture(scope="module")
def planner():
    with Planner() as running:
        yield running


def expects(theory, top, base):
    chances = theory.chances(theory.stacking.rule(theory.situation(top, base)))
    return max(chances, key=chances.get)


def loose(objects):
    return [[(name, "table")] for name in objects]


def build(planner, theory, objects, goal, **options):
    plan = planner.plan(
        pose_problem(theory, objects, loose(objects), goal, **options), optimal=True
    )
    return [step for step in map(placement, plan.steps) if step]


@given(st.integers(1, 5), st.integers(0, 2**32))
def test_any_number_of_kinds_is_found_and_numbered_by_first_appearance(kinds, seed):
    random = np.random.default_rng(seed)
    truth = np.concatenate([np.arange(kinds), random.permutation(np.repeat(np.arange(kinds), 9))])
    effects = 5 * np.eye(5)[truth] + random.normal(0, 0.15, (len(truth), 5))
    assert cluster(effects).tolist() == truth.tolist()


def test_two_tight_bunches_are_two_kinds_and_an_even_spread_is_one():
    random = np.random.default_rng(0)
    assert cluster(random.normal([[7], [12]] * 20, 0.3)).tolist() == [0, 1] * 20
    assert not cluster(random.uniform(7, 12, (40, 1))).any()


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_exactly_one_rule_fits_and_noise_misleads_few(seed):
    random = np.random.default_rng(seed)
    examples = [dict(zip("abc", row, strict=True)) for row in random.random((120, 3))]
    rules = grow(
        examples, np.array([int(e["b"] > 0.4) ^ (random.random() < 0.05) for e in examples])
    )
    fresh = [dict(zip("abc", row, strict=True)) for row in random.random((200, 3))]
    assert np.mean([rules[fitting(rules, e)].likeliest == (e["b"] > 0.4) for e in fresh]) > 0.85
    assert all(sum(all(t.holds(e) for t in r.tests) for r in rules) == 1 for e in examples)
    assert sum(sum(rule.counts) for rule in rules) == len(examples)


def test_curiosity_ends_by_itself_with_the_right_categories_and_rules(interactions, theory):
    assert len(interactions) < 490
    names = {kind: theory.category(make(kind, 0.05)).name for kind in KINDS}
    assert names["box"] == names["can"]  # No behaviour tells them apart, so they are one kind.
    assert len(set(names.values())) == len(theory.categories) == 4
    pairs = list(permutations(draw(np.random.default_rng(1), 25).values(), 2))
    assert np.mean([expects(theory, *pair) == outcome(*pair) for pair in pairs]) > 0.97


def test_the_robot_tries_what_is_new_before_what_it_knows(theory):
    objects = {"box": make("box", 0.05), "odd": make("box", 0.05) | {"curved_along": 1.0}}
    assert choose(theory, objects, SINGLES, "stack").object == "odd"


@pytest.mark.filterwarnings("error")
def test_a_threshold_that_was_tried_on_one_side_only_is_doubted(theory):
    tall, low = make("box", 0.05, 0.06), make("box", 0.05, 0.03)
    test = trees.Test(input="relation.height", threshold=0.01, above=True)
    rules = [trees.Rule(tests=[test], counts=[0]), trees.Rule(tests=[], counts=[40])]
    stacking = Regularities(
        effects=theory.stacking.effects[:1],
        rules=rules,
        tried=[theory.situation(low, tall)] * 40,
        outcomes=[0] * 40,
        measured=[],
    )
    settled = theory.model_copy(update={"stacking": stacking})
    assert choose(settled, {"tall": tall, "low": low}, [], "stack").object == "tall"


def test_surprises_refine_a_rule(interactions, theory):
    top, base, random = make("box", 0.08), make("box", 0.03), np.random.default_rng(0)
    toppled = interact("stack", top, make("ball", 0.03), random)
    surprise = type(toppled)("stack", top, base, toppled.effects, toppled.units)
    refined = learn([*interactions, *[surprise] * 4])
    assert (expects(theory, top, base), expects(refined, top, base)) == ("on", "off")
    assert expects(refined, base, top) == "on"


def test_towers_are_planned_by_shape_and_size(planner, theory):
    objects = {
        "ball": make("ball", 0.04),
        "cup": make("cup", 0.07),
        "box": make("box", 0.045, 0.03),
    }
    objects["roll"] = make("roll", 0.06)
    tallest = build(planner, theory, objects, "tallest")
    assert tallest == [("cup", "box", "on"), ("roll", "cup", "on")]
    assert ("ball", "cup", "inside") in build(planner, theory, objects, "compact")
    assert build(planner, theory, objects, "inside")[0][1:] == ("cup", "inside")
    assert build(planner, theory, objects, "(on cup box)") == [("cup", "box", "on")]
    with pytest.raises(DevroboError, match=r"[Nn]o plan"):
        build(planner, theory, objects, "(on box ball)")
    assert ("cup", "box", "on") not in build(
        planner, theory, objects, "tallest", failing=[("cup", "box")]
    )
    with pytest.raises(BadInputError, match="Known: tallest, compact"):
        build(planner, theory, objects, "widest")


def near_fit(theory, cup, margin):
    """A can that is so much wider than the widest that is expected to go into a cup."""
    [test] = size_tests(theory).values()
    return make("can", cup["width"] + test.threshold + margin)


def test_a_near_fit_is_avoided_where_another_order_is_as_tall(planner, theory):
    cup = make("cup", 0.07)
    for names in permutations(["can", "cup"]):
        objects = {name: cup if name == "cup" else near_fit(theory, cup, 0.001) for name in names}
        assert build(planner, theory, objects, "tallest") == [("cup", "can", "on")]


def test_the_loosest_fit_is_tried_first_and_a_tight_one_if_there_is_no_other(planner, theory):
    objects = {"cup": (cup := make("cup", 0.07)), "a": near_fit(theory, cup, 0.001)}
    assert build(planner, theory, objects, "inside") == [("a", "cup", "inside")]
    objects["b"] = near_fit(theory, cup, -0.02)
    assert build(planner, theory, objects, "inside") == [("b", "cup", "inside")]
    failing = [("b", "cup")]
    assert build(planner, theory, objects, "inside", failing=failing) == [("a", "cup", "inside")]


def test_a_smaller_ball_is_expected_to_sit_deeper_in_a_cups_mouth(interactions):
    cup = make("cup", 0.06)

    def seated(width):
        effects = {"rise": width - 0.04 * (1.1 - 10 * width), "strayed": 0}
        return Interaction.read("stack", record(make("ball", width), effects, {}, cup))

    singles = [each for each in interactions if not each.base]
    theory = learn(singles + [seated(width) for width in np.linspace(0.06, 0.08, 9)])
    for width in 0.062, 0.078:
        rise = width - 0.04 * (1.1 - 10 * width)
        assert theory.rise(make("ball", width), cup) == pytest.approx(rise, abs=0.0005)


def test_a_tally_is_dropped_when_the_piles_have_changed(theory):
    objects = {"a": make("box", 0.05), "b": make("box", 0.05)}
    built = [[("a", "table"), ("b", "on")]]
    expected = pose_problem(theory, objects, built, "tallest").facts | {("counted", "a")}
    assert ("counted", "a") in pose_problem(theory, objects, built, "tallest", expected).facts
    assert ("counted", "a") not in pose_problem(
        theory, objects, loose(objects), "tallest", expected
    ).facts


def test_a_less_reliable_operator_costs_more(theory):
    found = re.findall(r"probability ([\d.]+)\..*?\(total-cost\) (\d+)", write_domain(theory), re.S)
    costs = [int(cost) for _, cost in sorted(found, key=lambda pair: (pair[0], -int(pair[1])))]
    assert costs == sorted(costs, reverse=True)
    assert costs[0] > costs[-1]


def test_a_theory_survives_json(theory):
    assert Theory.model_validate_json(theory.model_dump_json()) == theory


def test_a_name_stays_with_its_category_when_the_numbers_change(interactions, theory):
    cup = make("cup", 0.05)
    names = [
        give_name(theory, theory.category(cup).name, "Cup"),
        give_name(theory, "poke_top-2", "hollow"),
    ]
    again = learn(interactions[::-1], names)
    assert again.category(cup).name == "cup"
    assert "hollow" in again.category(cup).effects
    assert "(hollow ?x)" in write_domain(again)


@pytest.mark.parametrize(
    "name", ["on", "category-9", "x) (y", "", "9lives", "poke_top-1", "book-gone"]
)
def test_a_name_that_would_break_the_domain_is_refused(theory, name):
    with pytest.raises(BadInputError):
        give_name(theory, "category-1", name)


def test_the_command_and_the_report_show_a_memorys_symbols(interactions, tmp_path):
    versions = dict.fromkeys([*SINGLES, "stack"], "1")
    catalogue = Catalogue("toy", "lwr4", "mujoco", [], [], {}, {}, {}, interactions=versions)
    with MemoryWriter(tmp_path, catalogue) as memory:
        for each in interactions:
            effects = each.effects
            if each.base:
                sunk = effects["sunk"] * min(each.object["height"], each.base["height"])
                effects = {"rise": each.object["height"] - sunk, "strayed": effects["strayed"]}
            action = memory.note(1, Purpose.PLAY, Kind.INTERACT, each.behaviour)
            reading = record(each.object, effects, each.units, each.base)
            memory.commit(action, Outcome(reading=reading), Trace.of([]))
        cup = RememberedSymbols(memory).theory().category(make("cup", 0.05)).name

    where = "--memory", tmp_path
    shown = devrobo_json("symbols", *where, "--rename", cup, "mug", "--domain", tmp_path / "d.pddl")

    assert any(
        rule.startswith("Put anything on mug") and "inside" in rule for rule in shown["rules"]
    )
    assert "(mug ?x)" in (tmp_path / "d.pddl").read_text()
    told = devrobo("symbols", *where, "--rename", "mug", "beaker").stdout
    assert told.endswith("mug is now called beaker.\n")
    assert re.search(r"poke_side-\d: moved 1\d\d mm", told)
    assert "beaker" in devrobo("status", *where).stdout
    page = write_report(tmp_path).read_text()
    assert (page.count('class="sketch"'), "on beaker" in page, "Learning curve" in page) == (
        4,
        True,
        False,
    )
