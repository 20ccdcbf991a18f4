"""Triangle tables, and the loop that follows them in a world which interferes."""

from dataclasses import replace

import pytest
from domains import LAMPS, PILES, TWO_LAMPS, heaps, piles, read
from hypothesis import given, settings
from hypothesis import strategies as st

from devrobo.errors import DevroboError, ErrorCode
from devrobo.planning import Monitor, Planner, read_domain
from devrobo.planning.monitor import MAX_REPLANS, MAX_TRIES
from devrobo.planning.states import solves, successor
from devrobo.planning.triangle import kernels, latest_kernel

TOWER = [("stack", "b", "a"), ("stack", "c", "b"), ("stack", "d", "c")]


class Table:
    """After its nth step, someone leaves it as `meddling(n)` says, if that says anything."""

    def __init__(self, meddling):
        self.problem, self.meddling, self.count = piles("abcd", "abcd"), meddling, 0

    def perceive(self, expected):
        return self.problem

    def act(self, step):
        facts = successor(self.problem, self.problem.facts, step)
        assert facts is not None
        self.count += 1
        changed = self.meddling(self.count) or replace(self.problem, facts=facts)
        self.problem = piles(changed, "abcd") if isinstance(changed, list) else changed


@pytest.fixture(scope="module")
def monitor():
    with Planner() as planner:
        yield lambda meddling: Monitor(Table(meddling), lambda p: planner.plan(p, True).steps)


def test_a_kernel_is_what_the_rest_of_the_plan_needs_and_does_not_supply():
    table = kernels(piles("abcd", "abcd"), TOWER)
    assert {" ".join(fact) for fact, _ in table[2]} == {
        *("on b a", "on c b", "loose d", "clear d", "clear c")
    }
    assert {fact[0] for fact, _ in table[0]} == {"loose", "clear"}


@given(heaps())
def test_in_strips_a_kernel_holds_just_when_the_rest_of_the_plan_works(heap):
    problem = piles(heap, "abcd")
    for index, kernel in enumerate(kernels(problem, TOWER)):
        assert ({fact for fact, _ in kernel} <= problem.facts) == solves(problem, TOWER[index:])


def test_conditional_effects_and_derived_predicates_are_heeded():
    problem = read(LAMPS, TWO_LAMPS)
    steps = [("close", "near"), ("close", "far"), ("look",), ("open", "near")]

    def with_facts(*facts):
        return latest_kernel(replace(problem, facts=problem.facts | set(facts)), steps)

    assert with_facts() == 0
    assert with_facts(("closed", "near")) == 1
    assert with_facts(("closed", "near"), ("seen", "far")) == 3
    assert with_facts(("closed", "far")) is None


@pytest.mark.parametrize(
    ("meddling", "taken", "replans"),
    [
        ({}, "bcd", 0),
        ({1: ["abc", "d"]}, "bd", 0),  # Someone helps.
        ({2: ["ab", "c", "d"]}, "bccd", 0),  # A step fails.
        ({3: [*"abcd"]}, "bcdbcd", 0),  # The tower falls.
        ({1: ["abd", "c"]}, "bdcd", 1),  # Something is in the way.
        ({1: ["ab", *"cde"]}, "bcd", 1),  # A new object.
    ],
)
def test_it_skips_and_repeats_and_replans_only_when_it_must(monitor, meddling, taken, replans):
    run = monitor(meddling.get)
    run.run()
    assert ("".join(step[1] for step in run.steps), run.replans) == (taken, replans)


def test_new_rules_make_a_new_plan(monitor):
    domain = read_domain(PILES.replace("action stack", "action put"))
    run = monitor({1: replace(piles(["ab", *"cd"], "abcd"), domain=domain)}.get)
    run.run()
    assert [step[0] for step in run.steps] == ["stack", "put", "put"]


def test_it_gives_up_on_a_step_that_never_works_and_on_a_scene_that_never_rests(monitor):
    futile = monitor(lambda _: [*"abcd"])
    with pytest.raises(DevroboError, match=r"\(stack b a\) has been tried") as caught:
        futile.run()
    assert (caught.value.code, len(futile.steps)) == (ErrorCode.FAILED, MAX_TRIES)
    restless = monitor(lambda count: [*"abcd", [f"new{count}"]])
    with pytest.raises(DevroboError, match="plans have each gone astray"):
        restless.run()
    assert restless.replans == MAX_REPLANS


@settings(max_examples=15)
@given(st.dictionaries(st.integers(1, 6), heaps(), max_size=3))
def test_whatever_is_done_to_the_table_the_goal_is_reached(monitor, meddling):
    run = monitor(meddling.get)
    run.run()
    assert solves(run.world.problem, [])
    assert run.replans <= len(meddling)
