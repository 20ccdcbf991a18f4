"""Fast Downward as a child, macros, and `devrobo plan`."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from domains import (
    ENDLESS,
    LAMPS,
    PILES,
    TWO_LAMPS,
    descendants,
    heaps,
    is_alive,
    piles,
    piles_text,
    read,
)
from graphs import DEVROBO, devrobo, devrobo_json, wait_until
from hypothesis import given, settings
from hypothesis import strategies as st

from devrobo.errors import DevroboError, ErrorCode
from devrobo.planning import Planner, downward
from devrobo.planning.likeness import fingerprint
from devrobo.planning.macros import Macros
from devrobo.planning.states import solves

ANY_PAIR = "(exists (?a ?b - block) (on ?a ?b))"


@pytest.fixture
def planner():
    with Planner() as planner:
        yield planner


def failure(planner, problem, **options):
    with pytest.raises(DevroboError) as caught:
        planner.plan(problem, **options)
    return caught.value.code


def files(folder, domain, problem):
    (folder / "d.pddl").write_text(domain)
    (folder / "p.pddl").write_text(problem)
    return folder / "d.pddl", folder / "p.pddl"


def test_the_cheapest_plan_is_found_whatever_the_domain_uses(planner):
    light = planner.plan(piles("abc", ANY_PAIR, {"a": 9, "b": 2, "c": 5}), optimal=True)
    assert (light.steps[0][:2], light.cost) == (("stack", "b"), 2)
    lamps = read(LAMPS, TWO_LAMPS)
    assert solves(lamps, planner.plan(lamps).steps)
    assert planner.plan(lamps, optimal=True).cost == 4
    assert planner.plan(piles(["ab"], "ab")).steps == ()
    assert planner.plan(piles(["ab"], "(and)"), optimal=True).steps == ()
    assert not {"fast_downward", "up_fast_downward"} & sys.modules.keys()


@pytest.mark.parametrize("optimal", [False, True])
def test_an_impossible_goal_is_unsolvable(planner, optimal):
    weightless = replace(piles("ab", "ab"), values={})
    for problem in piles("ab", "aba"), piles("ab", "(on a a)"), weightless:
        assert failure(planner, problem, optimal=optimal) is ErrorCode.UNSOLVABLE


def test_a_timeout_leaves_no_process_and_the_planner_works_on(planner):
    before = descendants(os.getpid())
    assert failure(planner, read(PILES, ENDLESS), timeout=0.5) is ErrorCode.TIMED_OUT
    assert descendants(os.getpid()).keys() <= before.keys()
    assert planner.plan(piles("ab", "ab")).cost == 1


def test_a_search_that_outgrows_its_memory_says_so(planner, monkeypatch):
    monkeypatch.setattr(downward, "MAX_MEMORY", 2**26)
    with pytest.raises(DevroboError, match="has used up"):
        planner.plan(piles([*"ab", *([f"o{n}"] for n in range(500))], "ab"))


def test_a_child_that_is_killed_takes_its_search_along_and_is_replaced(planner):
    before, searches = descendants(os.getpid()), []

    def kill_host():
        new = {pid: name for pid, name in descendants(os.getpid()).items() if pid not in before}
        if "downward" in new.values() and not searches:
            searches.extend(pid for pid in new if new[pid] == "downward")
            os.kill(next(pid for pid in new if searches[0] in descendants(pid)), signal.SIGKILL)

    assert failure(planner, read(PILES, ENDLESS), check=kill_host) is ErrorCode.PEER_LOST
    wait_until(lambda: not is_alive(searches[0]))
    assert planner.plan(piles("ab", "ab")).cost == 1


def test_threads_share_a_planner(planner):
    problems = [piles("abcde", "abcde"[:count]) for count in (2, 3, 4)]
    with ThreadPoolExecutor() as pool:
        assert [plan.cost for plan in pool.map(planner.plan, problems)] == [1, 2, 3]


def test_a_macro_serves_other_objects_among_others_and_outlasts_a_restart(tmp_path):
    with Planner(tmp_path) as planner:
        assert not planner.plan(piles(["ab", "c"], "bac")).from_macro
    with (tmp_path / "macros.jsonl").open("ab") as file:
        file.write(b'\n{"domain": "piles", "needs": [[\xff')
    with Planner(tmp_path) as planner:
        other = piles(["uv", "xy", "w", "z"], "yxz")
        plan = planner.plan(other)
        assert plan.from_macro and solves(other, plan.steps)
        assert not planner.plan(piles(["xy", "z"], "yxz", {"z": 7})).from_macro
        assert not planner.plan(piles(["xy", "zw"], "yxz")).from_macro
    assert Macros(tmp_path / "macros.jsonl").recall(piles(["ab", "cd"], "bac"), optimal=False)


def test_a_macro_answers_for_the_cheapest_only_when_that_is_proved(planner):
    def cheapest(names, weights):
        problem = piles(names, ANY_PAIR, dict(zip(names, weights, strict=True)))
        plan = planner.plan(problem, optimal=True)
        return plan.steps[0][1], plan.from_macro

    planner.plan(piles("abc", ANY_PAIR, {"a": 5, "b": 3, "c": 4}))
    assert cheapest("abc", [5, 3, 4]) == ("b", False)
    assert cheapest("xyz", [4, 5, 3]) == ("z", True)
    assert cheapest("xyz", [2, 5, 3]) == ("x", False)
    assert cheapest("wxyz", [1, 4, 5, 3]) == ("w", False)


def test_a_macro_of_a_domain_that_has_changed_is_not_trusted(planner):
    planner.plan(piles("ab", "ab"))
    for old, new in ("action stack", "action put"), ("(loose ?a) (clear", "(on ?a ?a) (clear"):
        problem = read(PILES.replace(old, new), piles_text("ab", "ab"))
        assert planner._macros.recall(problem, optimal=False) is None


def test_with_macros_plans_stay_valid_and_the_cheapest_stay_cheapest(planner):
    reference, recalled = downward.FastDownward(), []

    @settings(max_examples=25)
    @given(heaps("abc"), heaps("abc"), st.booleans())
    def check(start, goal, optimal):
        problem = piles(start, max(goal, key=len))
        plan = planner.plan(problem, optimal)
        assert solves(problem, plan.steps)
        if plan.from_macro and optimal:
            assert plan.cost == len(reference.solve(problem, True, lambda: None))
        recalled.append(plan.from_macro)

    check()
    reference.close()
    assert any(recalled)


@given(heaps("abcdef"), heaps("abcdef"), st.permutations("uvwxyz"))
def test_a_fingerprint_ignores_names_and_nothing_else(start, goal, names):
    renaming = str.maketrans("abcdef", "".join(names))
    renamed = sorted(pile.translate(renaming) for pile in start)
    digest, _ = fingerprint(piles(start, goal[0]))
    assert fingerprint(piles(renamed, goal[0].translate(renaming)))[0] == digest
    assert fingerprint(piles(start, goal[0], {"a": 2}))[0] != digest


def test_the_command_tells_its_results_apart(tmp_path):
    solved = devrobo_json("plan", *files(tmp_path, PILES, piles_text("ab", "ab")), "--optimal")
    assert (solved["plan"], solved["cost"]) == (["(stack b a)"], 1)
    arguments = files(tmp_path, PILES, piles_text("ab", "aba"))
    assert devrobo_json("plan", *arguments, status=1)["error"] == "UNSOLVABLE"
    malformed = devrobo("plan", *files(tmp_path, PILES, piles_text("ab", "(onn a b)")))
    assert malformed.returncode == 2
    assert f"BAD_INPUT: {tmp_path}/p.pddl:4: at 'onn'" in malformed.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_command_that_is_ended_leaves_no_process_and_no_file(tmp_path, number):
    (scratch := tmp_path / "scratch").mkdir()
    command = [*DEVROBO, "plan", *files(tmp_path, PILES, ENDLESS)]
    with subprocess.Popen(command, cwd=scratch, env=os.environ | {"TMPDIR": scratch}) as process:
        wait_until(lambda: "downward" in descendants(process.pid).values())
        children = descendants(process.pid)
        process.send_signal(number)
    wait_until(lambda: not any(map(is_alive, children)), 5)
    assert not list(scratch.iterdir())
