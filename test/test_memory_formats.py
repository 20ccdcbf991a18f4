"""Memories as earlier releases wrote them. They are never made again: a new format adds its own.

`parcel` is play with the tutorial's skill, with a performance, a retraction and a killed action.
`life` is a life in MuJoCo. To keep them small, `life` has no traces, and `parcel` has only the
haptic ones and those of its last actions.
"""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from devrobo.life.development import read_development
from devrobo.memory.format import FORMAT_VERSION
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.report.summary import summarise
from devrobo.robot.trace import Trace

MEMORIES = Path(__file__).with_name("memories")
FIELDS = "id episode purpose kind name version prepared seconds reading success error"


def digest(memory, actions, facts):
    """Of the first actions, their traces and some facts, as they are read."""
    total = sha256(json.dumps([memory.fact(key) for key in facts]).encode())
    for action in memory.actions()[:actions]:
        total.update(json.dumps([getattr(action, field) for field in FIELDS.split()]).encode())
        for _, trace in sorted(memory.traces(action.id).items()):
            for values in (trace.times, trace.wrenches, trace.positions):
                total.update(b"" if values is None else values.astype("<f8").tobytes())
    return total.hexdigest()


def test_each_format_has_a_memory():
    formats = {f"format-{version}" for version in range(1, FORMAT_VERSION + 1)}
    assert {folder.name for folder in MEMORIES.iterdir()} == formats


@pytest.mark.parametrize("kept", sorted(MEMORIES.glob("*/*")), ids=lambda kept: kept.name)
def test_an_earlier_memory_opens_whole_and_can_be_added_to(kept, tmp_path):
    folder = shutil.copytree(kept, tmp_path / "memory")
    expected = json.loads((kept / "expected.json").read_text())
    read = expected["actions"], expected["facts"]
    with MemoryReader(folder) as memory:
        assert digest(memory, *read) == expected["digest"]
        assert memory.spent_learning() == expected["robot_actions"]
        catalogue = Catalogue(**memory.fact("catalogue"))
    with MemoryWriter(folder, catalogue) as memory:
        added = memory.note(memory.next_episode(), Purpose.PERFORM, Kind.RUN, "anything")
        memory.commit(added, Outcome(), Trace.of([]))
        assert added == expected["actions"] + 1
        assert digest(memory, *read) == expected["digest"]


def test_an_earlier_memory_is_still_trained(tmp_path):
    with MemoryReader(shutil.copytree(MEMORIES / "format-1/parcel", tmp_path / "m")) as memory:
        assert summarise(memory).skills["dock_parcel"].expected_success > 0.8


def test_an_earlier_life_keeps_its_found_states_and_its_stages(tmp_path):
    with MemoryReader(shutil.copytree(MEMORIES / "format-1/life", tmp_path / "m")) as memory:
        assert all(len(memory.about(part).catalogue().states) > 1 for part in ("book", "drawer"))
        assert len(read_development(memory)) == len(memory.fact("development")) > 1
