"""The goals of the life table: what the generator promises, and how the referee rules."""

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from devrobo.sim.life_goals import ORIENTATIONS, draw_goals
from devrobo.sim.towers import GOALS

seeds = st.integers(0, 2**32)


def skills_on_a_shortest_way(goal):
    """By breadth-first search over what the skills do."""
    ways = [(goal.book, goal.drawer, ["stack"])]
    for book, drawer, way in ways:
        if goal.wanted_book in (None, book) and goal.wanted_drawer in (None, drawer):
            return set(way)
        ways += [
            (book, "open", [*way, "open_drawer"]),
            (book, "closed", [*way, "close_drawer"]),
            *((other, drawer, [*way, "turn"]) for other in ORIENTATIONS if book != "stowed"),
        ]
        if (book, drawer) == ("spine_right", "open"):
            ways.append(("stowed", drawer, [*way, "stow_book"]))
    raise AssertionError("The search ends only at the goal.")


@settings(max_examples=20, derandomize=True)
@given(seeds)
def test_each_goal_takes_three_different_skills(seed):
    for goal in draw_goals(12, np.random.default_rng(seed)):
        assert goal.skills == skills_on_a_shortest_way(goal)
        assert len(goal.skills) >= 3


@settings(max_examples=20, derandomize=True)
@given(seeds)
def test_the_shares_are_even_and_a_seed_fixes_the_draw(seed):
    goals = draw_goals(42, np.random.default_rng(seed))
    assert goals == draw_goals(42, np.random.default_rng(seed))
    assert Counter(goal.toys for goal in goals) == dict.fromkeys(GOALS, 14)
    assert sum("stowed" in goal.layouts for goal in goals) == 21
