"""States without a teacher, on synthetic traces and once in physics."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from felt_world import SKILL, TIMES, World, bump, playing_in, ring, succeeds_from
from hypothesis import given, settings
from hypothesis import strategies as st
from parcels import SKILL as DOCK
from parcels import parcel_robot

from devrobo.errors import DevroboError
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.perception.haptic_likeness import Profile
from devrobo.perception.haptic_reader import HapticReader
from devrobo.report.summary import summarise
from devrobo.robot.trace import Trace
from devrobo.skills.pursuit import SpentError
from devrobo.skills.scenario import Scenario
from devrobo.states.discovery import name_states
from devrobo.states.evidence import Step
from devrobo.states.partition import partition
from devrobo.states.readings import Rereader

seeds = st.integers(0, 10**6)
few = settings(max_examples=8, deadline=None, derandomize=True)
DRAWER = {"open": [1, 1, 2], "close": [0, 0, 0]}  # Closed, open and filled.


def sort(feel, moves, seed, good=0, episodes=45):
    """Sense, run, sense and attempt from each state in turn. Gives what each found state holds."""
    random, traces, truth, steps = np.random.default_rng(seed), [], [], []
    for episode in range(episodes):
        turn, before = divmod(episode, len(next(iter(moves.values()))))
        behaviour = list(moves)[turn % len(moves)]
        truth += [before, moves[behaviour][before]]
        traces += [feel(state, random) for state in truth[-2:]]
        steps.append(Step(2 * episode, behaviour, 2 * episode + 1))
        if good is not None:
            steps.append(Step(2 * episode + 1, SKILL, success=truth[-1] == good))
    found = partition(list(map(Profile.of, traces)), np.arange(len(traces)) // 2, steps)
    return sorted(sorted({truth[trace] for trace in state}) for state in found.states), found


def episode(playing, *names, purpose=Purpose.PLAY):
    actor = playing.actor("", purpose)
    for name in names:
        (actor.sense if name in playing.partner.feels else actor.run)(name)


@pytest.mark.parametrize("count", range(1, 7))
@few
@given(seed=seeds)
def test_the_count_of_states_is_right(count, seed):
    states, found = sort(bump, ring(count), seed, episodes=20)
    assert states == [[state] for state in range(count)]
    assert not found.strays


@few
@given(seed=seeds, good=st.sampled_from([0, None]))
def test_states_that_feel_alike_are_split_only_if_something_in_the_traces_separates_them(
    seed, good
):
    def feel(faint):
        return lambda state, random: bump(max(state, 1), random, faint * (state == 0))

    states, found = sort(feel(0.5), ring(3), seed, good)
    assert (states, found.splits) == ([[0], [1], [2]], 1)
    assert sort(feel(0), ring(3), seed, good)[0] == [[0, 1], [2]]


@few
@given(seed=seeds)
def test_a_faint_difference_that_predicts_nothing_splits_nothing(seed):
    def feel(state, random):
        return bump(max(state, 1), random, 0.5 * random.integers(2))

    assert sort(feel, ring(3), seed)[0] == [[0, 1], [2]]


@few
@given(seed=seeds, good=st.sampled_from([0, None]))
def test_two_clusters_that_behave_alike_are_merged(seed, good):
    def feel(state, random):
        return bump(state + (state == 2) * random.integers(2), random)

    states, found = sort(feel, ring(3), seed, good)
    assert (states, found.merges) == ([[0], [1], [2]], 1)


@few
@given(seed=seeds)
def test_states_from_which_all_behaviours_lead_to_the_same_places_stay_apart(seed):
    assert sort(bump, {"open": [1, 1], "close": [0, 0]}, seed, None)[0] == [[0], [1]]
    assert sort(bump, DRAWER, seed, None)[0] == [[0], [1], [2]]


@few
@given(seed=seeds)
def test_a_lasting_difference_that_matters_to_no_skill_is_merged(seed):
    moves = {"idle": [0, 1, 2], "close": [0, 0, 0]}
    assert sort(bump, moves, seed)[0] == [[0], [1, 2]]
    assert sort(bump, moves, seed, good=2)[0] == [[0], [1], [2]]


def test_names_stay_with_most_of_their_samples_and_are_never_given_again():
    old = {"state_1": [1, 2, 3], "state_2": [4, 5], "state_4": [6]}
    named = name_states([[4, 5, 6], [1, 7], [2, 3]], old, given=4)
    assert named == {"state_1": [2, 3], "state_2": [4, 5, 6], "state_5": [1, 7]}


@few
@given(seed=seeds)
def test_a_faint_cue_that_fades_does_not_outweigh_a_plain_one(seed):
    random = np.random.default_rng(seed)

    def feel(state, cue):
        wrenches = np.zeros((len(TIMES), 12))
        wrenches[:, :6] = bump(state, random).wrenches
        wrenches[:, 6:] = cue * (1 + TIMES[:, None] + random.normal(0, 0.1, (len(TIMES), 6))) / 40
        return Trace(TIMES, wrenches)

    read = HapticReader({"a": [feel(0, 1) for _ in range(4)], "b": [feel(1, 0) for _ in range(4)]})
    assert read(feel(0, 0))["a"] > 0.9
    assert read(feel(1, 1))["b"] > 0.9
    assert read(feel(2, 0)) is None


@few
@given(seed=seeds)
def test_a_bias_that_flickers_at_the_edge_of_a_dead_band_changes_no_state(seed):
    random, times = np.random.default_rng(seed), np.arange(240) / 100

    def poke(state, flicker):
        wrenches = np.zeros((len(times), 6))
        wrenches[80 * state :][:4, 2] = -25 * bool(state)
        wrenches[:, 0] = 2.5 * ((random.random(len(times)) < flicker) - flicker)
        return Trace(times, wrenches)

    read = HapticReader({str(state): [poke(state, 0)] for state in range(3)})
    for state in range(3):
        assert read(poke(state, 0.5))[str(state)] == 1
    traces = [poke(state, flicker) for flicker in (0, 0, 0, 0.5, 0.5, 0.5) for state in range(3)]
    assert len(partition(list(map(Profile.of, traces)), range(18), []).states) == 3


def test_the_telling_action_is_found_and_the_skill_learned_however_often_play_is_cut_off(tmp_path):
    def size(_, random):
        return bump(5, random)

    def coin(_, random):
        return bump(random.integers(2), random)

    world = World(ring(4), [0, 1, 2, 3], feels={"size": size, "coin": coin, "stroke": bump})
    for world.limit in range(13, 200, 13):
        with playing_in(world, tmp_path) as playing, suppress(SpentError):
            if playing.play(SKILL):
                break
    world.limit = 1000
    with playing_in(world, tmp_path) as playing:
        memory = playing.means.memory
        assert list(memory.sensing()) == ["stroke"]
        assert memory.catalogue().states == ["state_1", "state_2", "state_3", "state_4"]
        assert [action.name for action in memory.actions()].count("size") <= 12
        assert all(succeeds_from(state, playing) for state in range(4))


def test_play_goes_on_while_a_state_is_erratic_and_so_tells_two_that_feel_nearly_alike(tmp_path):
    def feel(state, random):
        return bump(max(state, 1), random, 0.5 * (state == 0))

    with playing_in(World(ring(3), [0, 1, 2], feels={"stroke": feel}), tmp_path) as playing:
        assert playing.play(SKILL)
        assert Rereader(playing.means.memory).found().sentence().endswith("called for 1 split.")
        assert all(succeeds_from(state, playing) for state in range(3))


def test_a_state_that_comes_later_is_added_and_the_past_is_read_again(tmp_path):
    def feel(state, random):
        return None if state == 3 else bump(state, random)

    world = World(DRAWER, [0, 1], good=None, feels={"poke": feel})
    with playing_in(world, tmp_path) as playing, MemoryReader(tmp_path) as memory:
        with pytest.raises(DevroboError, match="no states to model yet"):
            playing.means.model.knowledge("")
        playing.settle()
        read, first = Rereader(memory), memory.actions()[0]
        assert memory.catalogue().states == ["state_1", "state_2"]
        assert read(first) == {"state_1": 1, "state_2": 0}

        world.state = 3
        with pytest.raises(DevroboError):
            episode(playing, "poke")
        assert read(*memory.latest(1)) is None
        world.state = 2
        for purpose in [Purpose.PERFORM] * 3 + [Purpose.PLAY]:
            episode(playing, "poke", "open", "poke", "poke", purpose=purpose)
            assert not playing.revise()
        [filled] = memory.latest(1)
        assert read(filled) is None

        episode(playing, "poke", "close", "poke")
        assert playing.revise()
        assert read(first) == {"state_1": 1, "state_2": 0, "state_3": 0}
        assert read(filled)["state_3"] == 1
        assert playing.means.model.knowledge("").transitions[2, 0].argmax() == 2
        revision = memory.catalogue().revision
        assert (playing.revise(), memory.catalogue().revision) == (False, revision)

        playing.means.memory.forget(episodes=[filled.episode, filled.episode + 1])
        assert list(read.samples()) == ["state_1", "state_2"]
        assert playing.revise()
        assert memory.catalogue().states == ["state_1", "state_2"]


def test_found_states_end_with_the_sensing_action_that_told_them(tmp_path):
    world = World(ring(2), [0, 1])
    with playing_in(world, tmp_path) as playing:
        playing.settle()
    with MemoryWriter(tmp_path, replace(world.catalogue, sensing={"stroke": "2"})) as memory:
        assert (memory.catalogue().states, memory.sensing()) == ([], {})


def test_if_all_feels_alike_play_ends_and_says_so(tmp_path):
    world = World(ring(3), [0, 1, 2], feels={"stroke": lambda _, random: bump(0, random)})
    with playing_in(world, tmp_path) as playing, pytest.raises(DevroboError, match="two states"):
        playing.play(SKILL)
    assert world.spent == 120


@pytest.mark.parametrize("name", ["book", "drawer"])
def test_an_unlabelled_scenario_has_the_same_starts_and_tells_the_robot_of_none(name):
    told, untold = Scenario.load(name), Scenario.load(f"{name}_unlabelled")
    catalogue = untold.catalogue("lwr4", ["left", "right"], "mujoco")
    assert (catalogue.states, catalogue.never_fresh) == ([], [])
    assert untold.fresh_starts == told.fresh_starts


@pytest.mark.long
def test_the_tutorials_skill_is_learned_with_no_states_given(tmp_path):
    with parcel_robot(tmp_path, {"unlabelled": True}) as robot:
        assert "Nothing is left to learn" in robot.learner.play(DOCK, 200).message
        assert list(robot.memory.sensing()) == ["tap"]
        assert "states by itself" in summarise(robot.memory).text()
        assert robot.succeeds_from("too_near")
        assert robot.succeeds_from("in_lane")
