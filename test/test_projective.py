"""Projective simulation, in small worlds given as tables."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import SENSING, TURNS, Recorded, Table, play_out

from devrobo.errors import BadInputError, UnknownNameError
from devrobo.play import Attempted, Began, ProjectivePlayer, Ran, Sensed

QUARTER = {"quarter": "bcda", "wave": "abcd"}
repeatable = settings(derandomize=True, deadline=None, database=None, max_examples=25)


class Vague(Table):
    """Its readings are probabilities, and now and then nothing."""

    def sense(self, action):
        state = super().sense(action)
        return None if self.slips() else dict.fromkeys(self.states, 0.1) | {state: 0.7}


def player_for(world, **options):
    return ProjectivePlayer(world.states, list(world.effects), SENSING, **options)


def solved(player, world):
    return {state for state in world.states if player.perform(world.place(state))}


def test_a_walk_is_rewarded_by_the_published_rule():
    player = player_for(Table(TURNS))
    for behaviour, success in [("half", True), *7 * [("quarter", False)], ("half", False)]:
        for event in Began(), Sensed("slide", "c"), Ran(behaviour), Attempted("skill", success):
            player.recall(event)
    expected = {(): 200, ("quarter",): 1, ("half",): 1170, ("three_quarters",): 200}
    assert player.clips.preparing["slide"]["c"] == expected


@pytest.mark.parametrize("boredom", [False, True])
@pytest.mark.parametrize("creativity", [False, True])
def test_the_book_is_learned_and_play_ends_by_itself(boredom, creativity):
    world = Table(TURNS)
    player = play_out(player_for(world, boredom=boredom, creativity=creativity), world, 1000)
    assert solved(player, world) == set("abcd")


def test_only_creativity_composes_the_missing_turns():
    world = Table(QUARTER)
    plain = play_out(player_for(world, creativity=False), world, 2000)
    assert (solved(plain, world), plain.compositions()) == ({"a", "d"}, {})
    creative = play_out(player_for(world), world, 2000)
    assert solved(creative, world) == set("abcd")
    assert list(creative.compositions()) == ["quarter_x2", "quarter_x3"]


@pytest.mark.parametrize("boredom", [False, True])
def test_only_boredom_takes_it_to_states_in_which_it_is_never_placed(boredom):
    world = Table(TURNS)
    player = player_for(world, boredom=boredom, creativity=False)
    for state, behaviour, after in ("b", "half", "d"), ("b", "quarter", "c"):
        for event in 3 * [Began(), Sensed("slide", state), Ran(behaviour), Sensed("slide", after)]:
            player.recall(event)
    play_out(player, world, 2000, start="b")
    rewarded = {
        s for s, edges in player.clips.preparing["slide"].items() if max(edges.values()) > 200
    }
    assert rewarded >= set("bcd") if boredom else rewarded == {"b"}


@repeatable
@given(st.lists(st.integers(1, 14), min_size=60, max_size=80), st.booleans(), st.integers(0, 99))
def test_a_log_rebuilds_it_exactly_and_episodes_keep_their_limits(limits, boredom, seed):
    world, events = Vague(QUARTER, seed, noise=0.05), []
    player, rebuilt = (player_for(world, seed=seed, boredom=boredom) for _ in range(2))
    for limit in limits:
        for episode in (player.rollout, player.perform):
            world.log.clear()
            log = events if episode == player.rollout else []
            assert episode(Recorded(world.place(), log), limit).actions == len(world.log) <= limit
            assert world.log.index("attempt") == len(world.log) - 1
    for event in events:
        rebuilt.recall(event)
    one, other = Table(QUARTER), Table(QUARTER)
    for _ in range(5):
        player.rollout(one.place())
        rebuilt.rollout(other.place())
    assert (vars(rebuilt.clips), one.log) == (vars(player.clips), other.log)


def test_other_skills_and_their_behaviours_earn_no_reward():
    player = player_for(Table(TURNS))
    here = [Began(), Sensed("slide", "b")]
    foreign = [*here, Ran("fly"), Sensed("slide", "a"), Attempted("skill", True)]
    for event in [*foreign, *here, Ran("half"), Attempted("another", True), Ran("half")]:
        player.recall(event)
    assert vars(player.clips) == vars(player_for(Table(TURNS)).clips)


def test_misuse_is_refused():
    world = Table(TURNS).place()
    player = player_for(world)
    with pytest.raises(BadInputError, match="max_actions"):
        player.perform(world, 0)
    with pytest.raises(UnknownNameError, match="slide"):
        player.recall(Sensed("sniff", "a"))
    with pytest.raises(BadInputError, match="event"):
        player.recall("began")
