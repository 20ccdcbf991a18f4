"""Experience as a ROS 2 bag in MCAP, of standard message types alone."""

import json
import re
from collections.abc import Iterable, Iterator
from heapq import merge
from operator import itemgetter
from pathlib import Path
from typing import Any, Final

import numpy as np
from rosbags.interfaces import Connection
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from devrobo.export.entries import Entry
from devrobo.memory.reader import TraceRole
from devrobo.robot.rig import Rig
from devrobo.robot.trace import Trace

# No driver's name, so that a bag which is played beside a robot never passes for its sensors.
NAMESPACE = "/experience"
BAG_VERSION: Final = 8  # Every distribution since Jazzy reads it.
SECOND = 10**9
PAUSE = SECOND // 100  # Between actions that are laid end to end.

_STORE = get_typestore(Stores.ROS2_JAZZY)
_Time, _Header, _String, _Vector, _Wrench, _WrenchStamped, _JointState = (
    _STORE.types[name.replace("/", "/msg/")]
    for name in (
        "builtin_interfaces/Time",
        "std_msgs/Header",
        "std_msgs/String",
        "geometry_msgs/Vector3",
        "geometry_msgs/Wrench",
        "geometry_msgs/WrenchStamped",
        "sensor_msgs/JointState",
    )
)

_Messages = Iterator[tuple[int, str, Any]]
"""Each with its time in nanoseconds and its topic."""


def write_bag(folder: Path, entries: Iterable[Entry], rig: Rig | None) -> None:
    """Make a bag's folder.

    An action starts when it did by the wall clock, or once the last has ended if that is later:
    robot time may race, and it starts over with each simulator.
    """
    writer = Writer(folder, version=BAG_VERSION, storage_plugin=StoragePlugin.MCAP)
    writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
    connections: dict[str, Connection] = {}
    time = 0
    with writer:
        for entry in entries:
            start = max(time + PAUSE, round(entry.began.timestamp() * 1000) * 10**6)
            for time, topic, message in _messages(entry, start, rig):
                kind = message.__msgtype__
                if topic not in connections:
                    name = f"{NAMESPACE}/{topic}"
                    connections[topic] = writer.add_connection(name, kind, typestore=_STORE)
                writer.write(connections[topic], time, _STORE.serialize_cdr(message, kind))


def _messages(entry: Entry, start: int, rig: Rig | None) -> _Messages:
    yield start, "action", _String(json.dumps(entry.fields))
    if rig:
        streams = (_samples(role, trace, start, rig) for role, trace in entry.traces.items())
        yield from merge(*streams, key=itemgetter(0))


def _samples(role: TraceRole, trace: Trace, start: int, rig: Rig) -> _Messages:
    wrists = [
        (f"{role}/{_topic_name(name, number)}/wrench", arm.hand.frame)
        for number, (name, arm) in enumerate(rig.arms.items(), 1)
    ]
    times = start + 1000 * (trace.times * 1e6).round().astype(int)
    wrenches = trace.wrenches.reshape(len(times), len(wrists), 2, 3).tolist()
    for row, time in enumerate(times.tolist()):
        stamp = _Time(*divmod(time, SECOND))
        for (topic, frame), (force, torque) in zip(wrists, wrenches[row], strict=True):
            wrench = _Wrench(_Vector(*force), _Vector(*torque))
            yield time, topic, _WrenchStamped(_Header(stamp, frame), wrench)
        if trace.positions is not None and trace.positions.size:
            positions, unknown = trace.positions[row], np.empty(0)
            state = _JointState(_Header(stamp, ""), rig.joints, positions, unknown, unknown)
            yield time, f"{role}/joint_states", state


def _topic_name(arm: str, number: int) -> str:
    """An arm may have any name, and a topic may not."""
    return arm if re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", arm) else f"arm_{number}"
