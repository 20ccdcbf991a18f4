import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.format import LOG_FILE
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.memory.writer import MemoryWriter
from devrobo.robot.trace import Trace

SKILL = "grasp'); DROP TABLE actions; --"
CATALOGUE = Catalogue(
    "book", "lwr4", "mujoco", ["left"], ["a", "b"], {"slide": "1"}, {"turn": "1"}, {SKILL: "1"}
)
TRACE = Trace(1e6 + np.arange(5) / 100, np.arange(30.0).reshape(5, 6))


def act(memory, episode, kind, name, purpose=Purpose.PLAY, **outcome):
    action = memory.note(episode, purpose, kind, name)
    memory.commit(action, Outcome(**outcome), TRACE)
    return action


def play_turn(memory, purpose=Purpose.PLAY, error=None):
    episode = memory.next_episode()
    act(memory, episode, Kind.SENSE, "slide", purpose, reading={"a": 1.0, "b": 0.0})
    act(memory, episode, Kind.RUN, "turn", purpose, error=error)
    act(memory, episode, Kind.SENSE, "slide", purpose, reading={"a": 0.0, "b": 1.0})
    act(memory, episode, Kind.ATTEMPT, SKILL, purpose, success=True)


def turn_leads_to_b(memory):
    return RememberedModel(memory).knowledge(SKILL).transitions[0, 0, 1]


@pytest.fixture
def memory(tmp_path):
    with MemoryWriter(tmp_path / "my memory #1?", CATALOGUE) as writer:
        writer.choose_sensing({"slide": 0.97})
        yield writer


def test_a_reader_sees_an_action_when_noted_and_its_traces_when_committed(memory):
    with MemoryReader(memory.folder) as reader:
        action = memory.note(1, Purpose.SAMPLE, Kind.SENSE, "slide", "a")
        assert [(a.prepared, a.seconds) for a in reader.actions()] == [("a", None)]
        memory.commit(action, Outcome(haptic=TRACE), TRACE)
        stored = reader.trace(action, "haptic")
    assert np.allclose(stored.times, TRACE.times, rtol=0, atol=1e-6)
    assert (stored.wrenches == TRACE.wrenches).all()


def test_an_action_that_was_cut_off_still_counts_and_teaches_nothing(memory):
    memory.note(1, Purpose.PLAY, Kind.ATTEMPT, SKILL)
    memory.close()
    with MemoryWriter(memory.folder, CATALOGUE) as reopened:
        [action] = reopened.actions()
        assert "mid-action" in action.error
        assert reopened.count(Purpose.PLAY) == 1
        assert not reopened.has_played(SKILL)


def test_following_step_by_step_gives_what_a_replay_gives(memory):
    follower = RememberedModel(memory)
    for _ in range(3):
        play_turn(memory)
        followed = follower.knowledge(SKILL)
    replayed = RememberedModel(memory).knowledge(SKILL)
    assert (followed.transitions == replayed.transitions).all()
    assert followed.transitions[0, 0, 1] > 0.9
    assert follower.checkpoint == 12


def test_performances_and_broken_off_behaviours_teach_no_transition(memory):
    prior = turn_leads_to_b(memory)
    play_turn(memory, Purpose.PERFORM)
    play_turn(memory, error="CANCELLED")
    assert turn_leads_to_b(memory) == prior


def test_a_changed_behaviour_retires_what_was_learned_of_it_and_keeps_the_record(memory):
    prior = turn_leads_to_b(memory)
    play_turn(memory)
    memory.close()
    with MemoryWriter(memory.folder, replace(CATALOGUE, behaviours={"turn": "2"})) as changed:
        assert turn_leads_to_b(changed) == prior
        assert changed.has_played(SKILL)
    with MemoryWriter(memory.folder, CATALOGUE) as restored:
        assert turn_leads_to_b(restored) > prior


def refusal(folder, catalogue=CATALOGUE):
    with pytest.raises(DevroboError) as caught:
        MemoryWriter(folder, catalogue)
    assert caught.value.code is ErrorCode.MEMORY_FAULT
    return str(caught.value)


def test_there_is_one_writer(memory):
    assert "locked by process" in refusal(memory.folder)


@pytest.mark.parametrize("key", ["backend", "rig", "scenario"])
def test_experience_never_passes_for_another_cells(memory, key):
    memory.close()
    assert f"made with the {key}" in refusal(memory.folder, replace(CATALOGUE, **{key: "real"}))
    MemoryWriter(memory.folder, CATALOGUE).close()


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in refusal(tmp_path / "file" / "memory")


def test_a_newer_or_a_foreign_log_is_refused_untouched(memory):
    memory.close()
    log = memory.folder / LOG_FILE
    with closing(sqlite3.connect(log)) as database:
        database.execute("PRAGMA user_version = 99")
    for expected in ("Upgrade devrobo", "not a database"):
        before = log.read_bytes()
        assert expected in refusal(memory.folder)
        assert log.read_bytes() == before
        log.write_bytes(b"my thesis" * 100)
