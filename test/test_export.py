"""Exports, read back by the standard library and by MCAP's own reader."""

import csv
import json
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from typer.testing import CliRunner

from devrobo.errors import BadInputError
from devrobo.export.folder import drafted
from devrobo.export.tables import as_text
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.robot.trace import Trace
from devrobo_cli.main import app

FORMULA = '=HYPERLINK("x"),\n本'
RANDOM = np.random.default_rng(0)
WHOLE = Trace(500 + np.arange(300) / 100, RANDOM.normal(size=(300, 12)).astype(np.float32))
HAPTIC = Trace(WHOLE.times[100:120], WHOLE.wrenches[100:120])


@pytest.fixture
def memory(tmp_path, rig):
    """A sample, an attempt, an action that broke off at once, and one that is under way."""
    catalogue = Catalogue("s", rig.name, "mujoco", list(rig.arms), ["007", "b"], {}, {}, {})
    basic = replace(HAPTIC, positions=np.tile(rig.home, (20, 1)))
    with MemoryWriter(tmp_path / "memory", catalogue) as memory:
        sample = memory.note(1, Purpose.SAMPLE, Kind.SENSE, "slide", "007")
        memory.commit(sample, Outcome(haptic=HAPTIC, reading={"007": 0.25, "b": 0.75}), WHOLE)
        attempt = memory.note(2, Purpose.PLAY, Kind.ATTEMPT, "grasp")
        memory.commit(attempt, Outcome(basic=basic, success=False), WHOLE)
        memory.commit(
            memory.note(2, Purpose.PLAY, Kind.RUN, "turn"), Outcome(error=FORMULA), Trace.of([])
        )
        memory.note(3, Purpose.PLAY, Kind.RUN, "turn")
        yield memory


def export(memory, kind, *options):
    folder = memory.folder.with_name("out")
    words = ["export", kind, str(folder), "--memory", str(memory.folder), "--json", *options]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    return folder, json.loads(result.stdout)["actions"]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_tables_hold_every_finished_action_and_its_exact_samples(memory, rig):
    folder, count = export(memory, "csv")
    sample, attempt, broken = rows(folder / "actions.csv")
    assert count == 3 and json.loads(sample["reading"]) == {"007": 0.25, "b": 0.75}
    assert (sample["prepared"], attempt["success"], broken["error"]) == (
        "'007",
        "False",
        f"'{FORMULA}",
    )
    whole = np.loadtxt(
        folder / "whole.csv", np.float32, delimiter=",", skiprows=1, encoding="utf-8"
    )
    assert (whole[whole[:, 0] == 2, 2:] == WHOLE.wrenches).all()
    assert float(rows(folder / "haptic.csv")[0]["t"]) == pytest.approx(1)
    assert [float(rows(folder / "basic.csv")[0][j]) for j in rig.joints] == pytest.approx(rig.home)


@given(st.text(min_size=1))
def test_no_text_opens_as_a_formula_or_a_number_and_all_can_be_restored(text):
    cell = as_text(text)
    assert (cell[0] == "'" or cell[0].isalpha()) and cell.removeprefix("'") == text


def test_a_bag_is_read_by_an_independent_reader(memory, rig):
    folder, _ = export(memory, "mcap")
    with (folder / "out.mcap").open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        read = list(reader.iter_decoded_messages(log_time_order=False))
    times = [message.log_time for _, _, message, _ in read]
    assert times == sorted(times)
    assert times[0] / 1e9 == pytest.approx(memory.began(1).timestamp(), abs=1e-3)
    metadata = yaml.safe_load((folder / "metadata.yaml").read_text())
    assert metadata["rosbag2_bagfile_information"]["message_count"] == len(read)

    def on(topic):
        return [
            decoded for _, channel, _, decoded in read if channel.topic == f"/experience/{topic}"
        ]

    actions = [json.loads(message.data) for message in on("action")]
    assert [action["error"] for action in actions] == [None, None, FORMULA]
    assert datetime.fromisoformat(actions[1]["began"]) == memory.began(2)
    name, arm = list(rig.arms.items())[1]
    felt = on(f"haptic/{name}/wrench")
    assert [each.wrench.torque.z for each in felt] == HAPTIC.wrenches[:, 11].tolist()
    assert felt[0].header.frame_id == arm.hand.frame
    assert felt[0].header.stamp.nanosec == on(f"whole/{name}/wrench")[100].header.stamp.nanosec
    state = on("basic/joint_states")[0]
    assert state.name == list(rig.joints) and state.position == pytest.approx(rig.home)


def test_a_span_of_actions_needs_no_rig_without_its_traces(memory):
    folder, _ = export(memory, "csv", "--from", "2", "--to", "2", "--no-traces", "--rig", "none")
    assert [path.name for path in folder.iterdir()] == ["actions.csv"]
    assert [row["id"] for row in rows(folder / "actions.csv")] == ["2"]


@pytest.mark.parametrize("kind", ["csv", "mcap"])
def test_a_refused_export_leaves_nothing_behind(memory, rig, kind):
    with pytest.raises(BadInputError, match="no such actions"):
        export(memory, kind, "--from", "4", "--no-traces")
    assert [path.name for path in memory.folder.parent.iterdir()] == ["memory"]


def test_another_rig_is_refused(memory, rig):
    with pytest.raises(BadInputError, match=f"made with the rig '{rig.name}'"):
        export(memory, "csv", "--rig", ({"lwr4", "iiwa14"} - {rig.name}).pop())


def test_nothing_is_overwritten_even_if_it_comes_meanwhile(tmp_path):
    with pytest.raises(BadInputError, match="cannot be written"), drafted(tmp_path / "x") as draft:
        draft.mkdir()
        (tmp_path / "x").write_text("mine")
    with pytest.raises(BadInputError, match="exists already"), drafted(tmp_path / "x"):
        pass
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
