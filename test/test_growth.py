"""A long log is read in pages, stored compactly, and not replayed from its start."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays
from test_memory import CATALOGUE, play_turn

from devrobo.errors import DevroboError
from devrobo.memory import reader
from devrobo.memory.packing import pack, unpack
from devrobo.memory.records import Purpose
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
