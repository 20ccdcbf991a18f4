"""Bags that the tests write, in both storages, read as topics and as trials."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from typer.testing import CliRunner

from devrobo.bags import JOINT_STATE_TYPES, Bag, storage_files
from devrobo.errors import BadInputError
from devrobo.perception.haptic_sources import read_recording
from devrobo_cli.haptics import app

STORE = get_typestore(Stores.ROS2_JAZZY)
storages = pytest.mark.parametrize("storage", [StoragePlugin.MCAP, StoragePlugin.SQLITE3])


def make(name, *fields):
    return STORE.types[name.replace("/", "/msg/")](*fields)


def header(stamp):
    return make(
        "std_msgs/Header", make("builtin_interfaces/Time", *divmod(int(stamp * 1e9), 10**9)), ""
    )


def wrench(stamp, force):
    vectors = [make("geometry_msgs/Vector3", x, 0.0, 1.0) for x in (float(force), 2.0)]
    return make(
        "geometry_msgs/WrenchStamped", header(stamp), make("geometry_msgs/Wrench", *vectors)
    )


def joints(stamp, **positions):
    values, empty = np.array(list(positions.values()), float), np.empty(0)
    return make("sensor_msgs/JointState", header(stamp), list(positions), values, empty, empty)


def text(label):
    return make("std_msgs/String", label)


def write(path, messages, storage=StoragePlugin.MCAP):
    """`messages` are (time of recording, topic, message)."""
    with Writer(path, version=9, storage_plugin=storage) as writer:
        kinds = {topic: message.__msgtype__ for _, topic, message in messages}
        connections = {t: writer.add_connection(t, k, typestore=STORE) for t, k in kinds.items()}
        for time, topic, message in sorted(messages, key=lambda each: each[0]):
            raw = STORE.serialize_cdr(message, kinds[topic])
            writer.write(connections[topic], int(time * 1e9), raw)
    return path


def push(start, force, topic="/wrench", count=20):
    """A second of pushing, stamped by a simulator's clock."""
    noise = np.random.default_rng(start).normal(0, 0.1, count)
    times = start + np.arange(count) / count
    forces = force * (np.arange(count) >= count / 2) + noise
    return [(1000 + t, topic, wrench(t, f)) for t, f in zip(times, forces, strict=True)]


@storages
def test_a_folder_with_or_without_metadata_and_a_bare_file_read_alike(tmp_path, storage):
    messages = [(9, "/ns/wrench", wrench(2, 5)), (10, "/ns/wrench", wrench(2.5, 6))]
    folder = write(tmp_path / "bag", messages, storage)
    for path in (folder, *storage_files(folder), folder):
        with Bag(path) as bag:
            times, wrenches = bag.wrenches("wrench")
        assert bag.topics == {"/ns/wrench": "geometry_msgs/msg/WrenchStamped"}
        assert (times.tolist(), wrenches[1].tolist()) == ([2, 2.5], [6, 0, 1, 2, 0, 1])
        (folder / "metadata.yaml").unlink(missing_ok=True)


def test_joints_are_found_by_name_without_embedded_types(tmp_path):
    states = [joints(1, a=1, b=2), joints(2, b=3, a=4), joints(3, b=5, a=np.nan), joints(4)]
    folder = write(tmp_path / "bag", [(7, "/js", each) for each in states], StoragePlugin.SQLITE3)
    [file] = storage_files(folder)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("DELETE FROM message_definitions")
    with Bag(file) as bag:
        read = {name: np.array(each).tolist() for name, each in bag.joint_positions("/js").items()}
    assert read == {"a": [[1, 2], [1, 4]], "b": [[1, 2, 3], [2, 3, 5]]}


@pytest.mark.parametrize("stamps", [(0, 0, 0), (50, 51, 1)])
def test_stamps_that_lack_or_start_over_give_way_to_the_recorder(tmp_path, stamps):
    messages = [(7 + n, "/wrench", wrench(stamp, n)) for n, stamp in enumerate(stamps)]
    with Bag(write(tmp_path / "bag", messages)) as bag:
        assert bag.wrenches("/wrench")[0].tolist() == [7, 8, 9]


@storages
@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_cut_off_bag_is_named(tmp_path, storage, share):
    folder = write(tmp_path / "bag", push(1, 3), storage)
    [file] = storage_files(folder)
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    with pytest.raises(BadInputError, match="cut off"):
        read_recording([folder])


def test_what_a_bag_lacks_is_named(tmp_path):
    path = write(tmp_path / "bag", [(1, "/chat", text("hi")), (1, "/w", wrench(1, np.nan))])
    with Bag(path) as bag:
        for read, argument, cause in [
            (bag.wrenches, "/ft", r"no topic '/ft'. Its topics: /chat \(std_msgs/msg/String\), /w"),
            (bag.wrenches, "/chat", "/chat is not of geometry_msgs"),
            (bag.wrenches, "/w", "wrench 1 on /w is not finite"),
            (bag.topics_of, JOINT_STATE_TYPES, "no topic of sensor_msgs/msg/JointState"),
        ]:
            with pytest.raises(BadInputError, match=cause):
                read(argument)
    for other, cause in ((tmp_path, "not a ROS 2 bag"), (tmp_path / "gone", "no bag at")):
        with pytest.raises(BadInputError, match=cause):
            Bag(other)


def test_a_folder_a_class_is_scored_in_the_order_of_recording(tmp_path):
    labels = ["Soft", "hard", "hard", "Soft", "hard", "Soft"]
    for number, label in enumerate(labels):
        messages = push(10 - number, 2 if label == "Soft" else 9, count=20 + 10 * number)
        bag = write(tmp_path / label / f"run{number}", messages, list(StoragePlugin)[number % 2])
        if number == 0:  # A bare file is a trial too.
            [file] = storage_files(bag)
            file.rename(bag.with_suffix(file.suffix))
            (bag / "metadata.yaml").unlink()
    for paths in ([tmp_path], [tmp_path / "Soft", tmp_path / "hard"]):
        assert read_recording(paths).labels == [label.lower() for label in reversed(labels)]
    result = CliRunner().invoke(app, ["score", str(tmp_path), "--json"])
    expected = {"accuracy": 1, "trials": 6, "duplicates": 0, "confounded": False}
    assert json.loads(result.stdout) == expected
    one = CliRunner().invoke(app, ["score", str(tmp_path / "hard")])
    assert "only one class, 'hard'" in str(one.exception)


def test_a_label_topic_marks_trials_and_sensors_of_unequal_rate_are_joined(tmp_path):
    messages = [(1000 + t, "/trial/label", text(s)) for t, s in ((1, "a"), (2, ""), (3, "B"))]
    for start in (1, 2, 3):
        messages += push(start, start, "/left") + push(start, -start, "/right", count=50)
    path = write(tmp_path / "bag", messages)
    recording = read_recording([path])
    assert (recording.labels, recording.channels[5:7]) == (["a", "b"], ["/left/tz", "/right/fx"])
    forces = [trace[[9, 10], ::6].round().tolist() for trace in recording.traces]
    assert forces == [[[0, 0], [1, -1]], [[0, 0], [3, -3]]]
    renamed = read_recording([path], ["right", "left"], channels=recording.channels)
    assert renamed.traces[1][-1, ::6].round().tolist() == [-3, 3]
    late = write(tmp_path / "late", [*messages, (2000, "/trial/label", text("c"))])
    with pytest.raises(BadInputError, match="late#3 has 0 message"):
        read_recording([late])
