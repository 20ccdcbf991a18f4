"""A long log is read in pages, stored compactly, and not replayed from its start."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from test_memory import CATALOGUE, SKILL, act, play_turn

from devrobo.errors import DevroboError
from devrobo.memory import checkpoints, reader, replay
from devrobo.memory.packing import pack, unpack
from devrobo.memory.records import Kind, Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.memory.writer import MemoryWriter


@pytest.fixture
def memory(tmp_path):
    with MemoryWriter(tmp_path, CATALOGUE) as writer:
        writer.choose_sensing({"slide": 0.97})
        yield writer


@given(arrays.arrays(np.float32, arrays.array_shapes(min_dims=2, max_dims=2, max_side=20)))
def test_packing_loses_nothing_of_a_float32(table):
    np.testing.assert_array_equal(unpack(pack(np.asfortranarray(table))), table)


def test_a_damaged_trace_is_named(memory):
    play_turn(memory)
    with closing(sqlite3.connect(memory.folder / "experience.sqlite")) as database, database:
        database.execute("UPDATE traces SET samples = substr(samples, 1, 40)")
    with pytest.raises(DevroboError, match="forget --action 2"):
        memory.trace(2, "whole")


@pytest.mark.parametrize("page", [1, 3, 8, 9])
def test_pages_join_without_gap_or_overlap(memory, monkeypatch, page):
    for purpose in (Purpose.PLAY, Purpose.PERFORM, Purpose.PLAY):
        play_turn(memory, purpose)
    monkeypatch.setattr(reader, "PAGE", page)
    assert [action.id for action in memory.stream(0, Purpose.PLAY)] == [1, 2, 3, 4, 9, 10, 11, 12]


def known(memory, resume=True):
    model = RememberedModel(memory)
    if not resume:
        list(model.follow())
    return {key: np.array(value).tolist() for key, value in asdict(model.knowledge(SKILL)).items()}


def saved(memory):
    return sorted(memory.folder.glob("checkpoints/*/*"))


@pytest.fixture
def played(memory, monkeypatch):
    monkeypatch.setattr(replay, "CHECKPOINT_GAP", 4)
    for _ in range(5):
        play_turn(memory)
    known(memory)
    return memory


STEPS = st.one_of(
    st.tuples(st.just("sense"), st.floats(0, 1)),
    st.tuples(st.sampled_from(["run", "attempt", "break", "place", "forget"]), st.booleans()),
)


@settings(max_examples=20)
@given(st.lists(STEPS, min_size=10, max_size=25))
def test_a_resumed_model_knows_exactly_what_a_replayed_one_does(tmp_path_factory, steps):
    with (
        pytest.MonkeyPatch.context() as patch,
        MemoryWriter(tmp_path_factory.mktemp("memory"), CATALOGUE) as memory,
    ):
        patch.setattr(replay, "CHECKPOINT_GAP", 2)
        memory.choose_sensing({"slide": 0.9})
        follower, episode, last = RememberedModel(memory), 1, 0
        for step, value in steps:
            if step == "sense":
                last = act(
                    memory, episode, Kind.SENSE, "slide", reading={"a": value, "b": 1 - value}
                )
            elif step == "attempt":
                last = act(memory, episode, Kind.ATTEMPT, SKILL, success=value)
            elif step == "place":
                episode += 1
            elif step == "forget" and last:
                memory.forget([last if value else 1])
            else:
                last = act(memory, episode, Kind.RUN, "turn", error="X" * (step == "break") or None)
            follower.knowledge(SKILL)
        assert known(memory) == known(memory, resume=False)


def test_a_new_model_skips_to_the_last_checkpoint(played):
    model = RememberedModel(played)
    assert model.leap()
    assert [action.id for action in model.follow()] == [17, 18, 19, 20]


def test_forgetting_spares_the_checkpoints_before_it(played):
    played.forget([10])
    model = RememberedModel(played)
    assert (model.leap(), model.checkpoint) == (True, 8)


@pytest.mark.parametrize("change", ["behaviour", "sensing", "code", "log", "damage", "deletion"])
def test_a_checkpoint_is_not_taken_after_a_change(played, monkeypatch, change):
    match change:
        case "behaviour":
            played.describe(replace(CATALOGUE, behaviours={"turn": "2"}))
        case "sensing":
            played.choose_sensing({"slide": 0.8})
        case "code":
            monkeypatch.setattr(checkpoints, "_CODE", "another release")
        case "log":
            with closing(sqlite3.connect(played.folder / "experience.sqlite")) as log, log:
                log.execute("UPDATE actions SET began = '2001-01-01T00:00:00.000Z'")
        case "damage":
            for index, path in enumerate(saved(played)):
                path.write_bytes(path.read_bytes()[: 20 * index])
        case "deletion":
            shutil.rmtree(played.folder / "checkpoints")
    assert not RememberedModel(played).leap()
    assert saved(played) == []
    assert known(played) == known(played, resume=False)


def test_a_model_does_without_checkpoints_that_it_cannot_write(played):
    before = known(played)
    shutil.rmtree(played.folder / "checkpoints")
    (played.folder / "checkpoints").touch()
    assert known(played) == before


def test_the_latest_episodes_and_readings_of_an_action(memory):
    for purpose in (Purpose.PLAY, Purpose.PLAY, Purpose.PLAY, Purpose.PERFORM):
        play_turn(memory, purpose)
    memory.forget([9])
    assert [action.id for action in memory.episodes("slide", 2)] == list(range(5, 13))
    assert memory.last_readings(Kind.SENSE, "slide", 3) == [5, 7, 11]


def test_what_a_decision_asks_does_not_grow_with_the_log(memory):
    def work():
        steps, last = [], memory.latest(1)[0].id
        memory._database.set_progress_handler(lambda: steps.append(1), 1)
        memory.actions(last - 4, Purpose.PLAY), memory.episodes("turn", 2), memory.broken(last)
        memory.last_readings(Kind.SENSE, "slide", 2), memory.is_trained(SKILL)
        memory.next_episode(), memory.spent_between(last - 4, last)
        memory._database.set_progress_handler(None, 1)
        return len(steps)

    costs = []
    for rounds in (3, 30):
        for _ in range(rounds):
            play_turn(memory)
        costs.append(work())
    assert costs[1] < 1.1 * costs[0]
