"""The default player, in small worlds given as tables."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import SENSING, TURNS, Cancelled, Table, play_out

from devrobo.errors import BadInputError, UnknownNameError
from devrobo.play import Attempted, Began, EnvironmentModel, Player, Ran, Sensed, frozen_policy
from devrobo.play.creativity import named

repeatable = settings(derandomize=True, deadline=None, database=None, max_examples=15)


class LoggingModel:
    def __init__(self):
        self.inner = EnvironmentModel(list("abcd"), list(TURNS), SENSING)
        self.events, self.asked = [], 0

    def observe(self, event):
        self.events.append(event)
        self.inner.observe(event)

    def knowledge(self, skill):
        self.asked += 1
        return self.inner.knowledge(skill)


def player_for(world, sensing=SENSING, **options):
    return Player(world.states, list(world.effects), sensing, **options)


def played(world, player=None, limit=400):
    return play_out(player or player_for(world), world, limit)


def solved(player, world):
    """The states from which the frozen policy leads to the good one."""
    ends = {}
    for start, preparation in frozen_policy(player.knowledge()).items():
        ends[start] = start
        for behaviour in preparation.behaviours:
            ends[start] = world.effects[behaviour][world.states.index(ends[start])]
    return {start for start, end in ends.items() if end == "a"}


def test_the_book_is_learned_and_play_ends_by_itself():
    worlds = [Table(TURNS, seed, noise=0.02) for seed in range(20)]
    assert all(solved(played(world), world) == set("abcd") for world in worlds)
    assert 35 <= sorted(len(world.log) for world in worlds)[10] <= 55


@repeatable
@given(st.lists(st.text("abcde", min_size=5, max_size=5), max_size=3), st.integers(0, 99))
def test_play_ends_with_every_solvable_state_solved(tables, seed):
    world = Table({f"b{i}": table for i, table in enumerate(tables)}, seed, states="abcde")
    solvable = {"a"}
    for _ in world.states:
        solvable |= {
            s for t in tables for s, end in zip("abcde", t, strict=True) if end in solvable
        }
    assert solved(played(world), world) == solvable


def test_it_composes_the_turns_that_it_lacks():
    world = Table({"quarter": "bcda", "wave": "abcd"})
    player = played(world)
    assert frozen_policy(player.knowledge())["b"].behaviours == ("quarter",) * 3
    assert all(player.perform(world.place(state), max_actions=6).success for state in "abcd")
    assert player.compositions() == {"quarter_x2": ("quarter",) * 2, "quarter_x3": ("quarter",) * 3}


def test_a_composition_is_kept_only_once_it_is_trusted():
    world = Table({"open": "abbd", "fill": "aacd"})
    player = player_for(world)
    player.rollout(world.place("c"), max_actions=5)
    assert player.compositions() == {}
    assert played(world, player).compositions() == {"open_then_fill": ("open", "fill")}


@repeatable
@given(st.lists(st.lists(st.text("a_x2-/ ", min_size=1, max_size=5), max_size=3).map(tuple)))
def test_every_composition_gets_a_plain_name_of_its_own(chains):
    chains += [("a", "a"), ("a_then_a", "x"), ("a", "a_then_x")]
    names = named(chains, ["a_x2"])
    assert set(names.values()) == {chain for chain in chains if len(chain) > 1}
    assert all(re.fullmatch(r"\w[\w -]*", name) and name != "a_x2" for name in names)
    assert names == named(reversed(chains), ["a_x2"])


@pytest.mark.parametrize(
    ("behaviours", "solvable"), [(["half"], "ac"), (["three_quarters", "half"], "abcd"), ([], "a")]
)
def test_a_skill_uses_only_its_share_of_the_models_behaviours(behaviours, solvable):
    world, model = Table(TURNS), EnvironmentModel(list("abcd"), TURNS, SENSING)
    player = played(world, Player(world.states, behaviours, SENSING, model=model))
    assert solved(player, world) == set(solvable)
    assert set(world.log) <= {"slide", "attempt", *behaviours}


def test_in_a_mastered_state_it_moves_itself_to_an_unmastered_one():
    world, model = Table(TURNS), LoggingModel()
    for _ in range(3):
        for event in Began(), Sensed("slide", "a"), Attempted("skill", True):
            model.observe(event)
    player = player_for(world, model=model)
    player.rollout(world.place("a"))
    assert next(action for action in world.log if action != "slide") in TURNS
    assert solved(play_out(player, world, 100, start="a"), world) == set("abcd")


@pytest.mark.parametrize("seed", range(3))
def test_when_a_behaviour_stops_working_it_notices_explores_and_recovers(seed):
    world = Table(TURNS, seed)
    player = played(world)
    broken = frozen_policy(player.knowledge())["d"].behaviours[0]
    world.effects[broken] = "abcd"
    world.log.clear()
    for _ in range(3):
        if player.finished:
            player.rollout(world.place("d"))
    assert not player.finished
    assert solved(played(world, player, limit=100), world) == set("abcd")
    assert broken not in frozen_policy(player.knowledge())["d"].behaviours


def rollouts_until_finished(player, world, place):
    """The robot actions of each rollout."""
    rollouts = []
    while not player.finished:
        actions = player.rollout(place()).actions
        rollouts.append(world.log[-actions:])
        assert len(world.log) < 200, "play does not end"
    return rollouts


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("effects", [TURNS, {"quarter": "bcda", "wave": "abcd"}])
def test_with_no_partner_it_learns_every_state_and_never_waits(effects, seed):
    world = Table(effects, seed).place()
    player = player_for(world, seed=seed)
    rollouts = rollouts_until_finished(player, world, lambda: world)
    assert solved(player, world) == set("abcd")
    assert all(set(actions) != {"slide"} for actions in rollouts)


@pytest.mark.parametrize("start", "abc")
@pytest.mark.parametrize("effects", [{}, {"half": "cdab"}, {"drop": "dddd", "back": "aabd"}])
def test_with_no_partner_play_ends_though_states_are_out_of_reach(effects, start):
    world = Table(effects, noise=0.02).place(start)
    player = player_for(world)
    rollouts = rollouts_until_finished(player, world, lambda: world)
    assert sum(set(actions) == {"slide"} for actions in rollouts) <= 10


def test_a_partner_who_returns_reopens_play():
    world = Table({"back": "aabc"}).place("a")
    player = player_for(world)
    rollouts_until_finished(player, world, lambda: world)
    for state in "dc":
        player.rollout(world.place(state))
    assert solved(played(world, player), world) == set("abcd")


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_start_is_learned_although_no_behaviour_leads_there(seed):
    world = Table({"back": "aabc"}, seed)
    player = player_for(world)
    rollouts_until_finished(player, world, lambda: world.place(world.random.choice("bbbbd")))
    assert solved(player, world) == set("abcd")


@pytest.mark.parametrize("seed", range(3))
def test_it_does_not_chase_a_state_that_nothing_leads_to(seed):
    world = Table({"open": "aac", "close": "bbb", "lift": "abc"}, seed, states="abc")
    player = player_for(world, seed=seed)
    rollouts_until_finished(player, world, lambda: world.place(world.random.choice("ab")))
    assert solved(player, world) >= {"a", "b"}
    assert len(world.log) <= 70


@pytest.mark.parametrize("peak", [0.96, 1.0])
def test_a_performance_senses_twice_when_all_goes_well(peak):
    world = Table(TURNS)
    sense = world.sense
    world.sense = lambda action: dict.fromkeys("abcd", (1 - peak) / 3) | {sense(action): peak}
    player = played(world)
    world.log.clear()
    assert all(player.perform(world.place(state)) for state in "abcd")
    assert world.log.count("slide") == 8


def test_it_senses_differently_when_a_reading_is_unknown():
    world = Table(TURNS)
    player = played(world, player_for(world, {"slide": 0.97, "poke": 0.9, "press": 0.25}))
    sense = world.sense
    world.sense = lambda action: {sense(action): 1.0} if action == "poke" else None
    assert all(player.perform(world.place(state)).success for state in "abcd")
    assert "press" not in world.log


def test_with_nothing_learned_a_performance_simply_attempts():
    world = Table(TURNS)
    player = player_for(world)
    assert player.perform(world.place("a")).success
    assert world.log == ["attempt"]
    assert not player.finished


@repeatable
@given(st.lists(st.tuples(st.booleans(), st.integers(1, 12)), max_size=12), st.integers(0, 99))
def test_an_episode_keeps_its_limit_and_ends_with_at_most_one_attempt(episodes, seed):
    world = Table(TURNS, seed, noise=0.2)
    player = player_for(world, seed=seed)
    for learning, limit in episodes:
        world.log.clear()
        result = (player.rollout if learning else player.perform)(world.place(), limit)
        assert 1 <= result.actions == len(world.log) <= limit
        assert "attempt" not in world.log[:-1]
        assert result.attempted == (world.log[-1] == "attempt")
        assert learning or result.attempted


def test_performing_leaves_later_learning_unchanged():
    quiet, busy = Table(TURNS, noise=0.05), Table(TURNS, noise=0.05)
    undisturbed, disturbed = player_for(quiet), player_for(busy)
    for seed in range(10):
        undisturbed.rollout(quiet.place())
        disturbed.perform(Table(TURNS, seed, noise=0.3).place())
        disturbed.rollout(busy.place())
    assert quiet.log == busy.log


@repeatable
@given(st.integers(0, 30))
def test_after_a_cancel_a_player_rebuilt_from_the_log_plays_on_alike(cancel_at):
    world, model = Table(TURNS), LoggingModel()
    world.cancel_at = cancel_at
    player = player_for(world, model=model)
    with pytest.raises(Cancelled):
        played(world, player)
    assert sum(event != Began() for event in model.events) == cancel_at

    rebuilt = player_for(world)
    for event in model.events:
        rebuilt.model.observe(event)
    one, other = Table(TURNS, seed=1), Table(TURNS, seed=1)
    assert solved(played(one, player), one) == solved(played(other, rebuilt), other) == set("abcd")
    assert one.log == other.log


def test_the_model_is_asked_once_an_action_in_play_and_once_in_a_performance():
    world, model = Table(TURNS), LoggingModel()
    player = player_for(world, model=model)
    for _ in range(8):
        player.rollout(world.place())
    assert model.asked <= len(world.log) + 8
    model.asked = 0
    player.perform(world.place("c"))
    assert model.asked == 1


@pytest.mark.parametrize(
    "change",
    [
        {"states": ["a"]},
        {"states": "ab"},
        {"states": ["a", "a"]},
        {"behaviours": [""]},
        {"behaviours": None},
        {"sensing": {}},
        {"sensing": {"slide": 1.5}},
        {"sensing": {"slide": float("nan")}},
        {"seed": -1},
    ],
)
def test_bad_arguments_are_refused(change):
    with pytest.raises(BadInputError):
        Player(**{"states": ["a", "b"], "behaviours": ["flip"], "sensing": SENSING} | change)


def test_misuse_is_refused():
    world = Table(TURNS).place()
    player = player_for(world)
    with pytest.raises(BadInputError, match="max_actions"):
        player.rollout(world, max_actions=0)
    with pytest.raises(BadInputError, match="begin"):
        player.observe(Ran("half"))
    player.begin(learning=True)
    with pytest.raises(UnknownNameError, match="quarter, half"):
        player.observe(Ran("fly"))
    with pytest.raises(UnknownNameError, match="skill"):
        player.observe(Attempted("another", True))
    with pytest.raises(BadInputError, match="same order"):
        Player(["b", "a", "c", "d"], list(TURNS), SENSING, model=player.model).rollout(world)
