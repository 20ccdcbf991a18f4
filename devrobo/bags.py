"""Reads ROS 2 bags, MCAP or sqlite3, with no ROS installed."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_typestore

from devrobo.arrays import Array
from devrobo.errors import BadInputError, DevroboError, ErrorCode

WRENCH_TYPES = ("geometry_msgs/msg/WrenchStamped", "geometry_msgs/msg/Wrench")
JOINT_STATE_TYPES = ("sensor_msgs/msg/JointState",)
TEXT_TYPES = ("std_msgs/msg/String",)
MAX_MESSAGES = 2_000_000  # On one topic: over half an hour at 1 kHz.

Series = tuple[Array, Array]
"""Strictly increasing times in seconds, and a value or a row for each."""

_SUFFIXES = (".mcap", ".db3")
_SMALLEST_SQLITE_PAGE = 512
_CLOCK_RESET = 1.0  # Seconds. Two publishers on one topic step back by less.
# The types that are read are the same in every distribution, so a bag need not embed them.
_TYPES = get_typestore(Stores.ROS2_JAZZY)


def is_bag(path: Path) -> bool:
    """Whether `path` is a storage file, or a folder that a recorder finished."""
    return (path / "metadata.yaml").is_file() if path.is_dir() else path.suffix in _SUFFIXES


def storage_files(folder: Path) -> list[Path]:
    """The MCAP and sqlite3 files directly in `folder`."""
    return sorted(path for suffix in _SUFFIXES for path in folder.glob(f"*{suffix}"))


class Bag:
    """A bag's folder, with or without `metadata.yaml`, or a bare `.mcap` or `.db3` file.

    Times are the messages' own stamps. Where those are missing or start over, they are the times
    of recording.

    Attributes:
        topics: The message type of each topic.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._translating_errors(), ExitStack() as stack:
            self._readers = [stack.enter_context(Reader(part)) for part in self._parts()]
            self._open = stack.pop_all()
        self.topics = {c.topic: c.msgtype for reader in self._readers for c in reader.connections}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def topics_of(self, types: Collection[str]) -> list[str]:
        """The topics that have one of `types`, by name. There is at least one."""
        if names := sorted(name for name, kind in self.topics.items() if kind in types):
            return names
        raise BadInputError(f"{self.path} has no topic of {' or '.join(types)}. {self._listing()}")

    def wrenches(self, topic: str) -> Series:
        """Times, and (n, 6) rows of force and torque."""
        _, times, wrenches = self.recorded_wrenches(topic)
        return _series(times, wrenches)

    def recorded_wrenches(self, topic: str) -> tuple[Array, Array, Array]:
        """When each wrench was recorded, on the clock of `texts`; its time; and its row."""
        rows = []
        for recorded, message in self._messages(topic, WRENCH_TYPES):
            wrench = getattr(message, "wrench", message)
            f, t = wrench.force, wrench.torque
            rows.append((recorded, _stamp(message), f.x, f.y, f.z, t.x, t.y, t.z))
        table = np.array(rows)
        if len(bad := np.flatnonzero(~np.isfinite(table).all(axis=1))):
            raise BadInputError(
                f"{self.path}: wrench {bad[0] + 1} on {topic} is not finite. Check the sensor, "
                "and record again."
            )
        return table[:, 0], _times(table[:, 0], table[:, 1]), table[:, 2:]

    def joint_positions(self, topic: str) -> dict[str, Series]:
        """Each joint's times and positions, from the messages that name it."""
        clocks: list[tuple[float, float]] = []
        joints: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for index, (recorded, message) in enumerate(self._messages(topic, JOINT_STATE_TYPES)):
            clocks.append((recorded, _stamp(message)))
            if len(message.position) not in (0, len(message.name)):
                raise BadInputError(
                    f"{self.path}: message {index + 1} on {topic} has {len(message.name)} names "
                    f"for {len(message.position)} positions. Mend its publisher, and record again."
                )
            for name, position in zip(message.name, message.position.tolist(), strict=False):
                # ros2_control writes NaN for a joint that reports no position.
                if np.isfinite(position):
                    joints[name].append((index, position))
        if not joints:
            raise BadInputError(f"{self.path}: {topic} holds no positions. Choose another topic.")
        times = _times(*np.array(clocks).T)
        tables = {name: np.array(rows) for name, rows in joints.items()}
        return {name: _series(times[t[:, 0].astype(int)], t[:, 1]) for name, t in tables.items()}

    def texts(self, topic: str) -> list[tuple[float, str]]:
        """When each string was recorded, and what it says."""
        return [(recorded, text.data) for recorded, text in self._messages(topic, TEXT_TYPES)]

    def _parts(self) -> list[Path]:
        if not self.path.exists():
            raise BadInputError(f"There is no bag at {self.path}.")
        files = storage_files(self.path) if self.path.is_dir() else [self.path]
        for file in files:
            # SQLite would read the missing end of its last page as zeros.
            if file.suffix == ".db3" and file.stat().st_size % _SMALLEST_SQLITE_PAGE:
                raise self._damaged(f"{file.name} ends in the middle of a page")
        if is_bag(self.path):
            return [self.path]
        if not files or not self.path.is_dir():
            raise BadInputError(
                f"{self.path} is not a ROS 2 bag. Give a bag's folder, or a .mcap or .db3 file. "
                "`rosbags-convert` converts a ROS 1 bag."
            )
        return files

    def _resolve(self, topic: str) -> str:
        """A relative name may lie in any namespace, as long as it lies in only one."""
        found = [name for name in self.topics if name in (topic, f"/{topic}")]
        found = found or [name for name in self.topics if name.endswith(f"/{topic}")]
        if len(found) != 1:
            message = f"{self.path} has {'more than one' if found else 'no'} topic {topic!r}."
            raise BadInputError(f"{message} {self._listing()}", ErrorCode.UNKNOWN_NAME)
        return found[0]

    def _messages(self, topic: str, types: Collection[str]) -> Iterator[tuple[float, Any]]:
        """Yield a topic's messages with their times of recording, in that order."""
        name = self._resolve(topic)
        if self.topics[name] not in types:
            raise BadInputError(
                f"{self.path}: {name} is not of {' or '.join(types)}. {self._listing()}"
            )
        readers = sorted(self._readers, key=lambda reader: reader.start_time)
        parts = [(r, found) for r in readers if (found := _connections(r, name))]
        expected = sum(connection.msgcount for _, found in parts for connection in found)
        if not 0 < expected <= MAX_MESSAGES:
            raise BadInputError(
                f"{self.path} has {expected:,} messages on {name}, where 1 to {MAX_MESSAGES:,} "
                "can be used. Choose another topic, or record again."
            )
        count = 0
        with self._translating_errors():
            for reader, found in parts:
                for connection, nanoseconds, raw in reader.messages(found):
                    count += 1
                    yield nanoseconds / 1e9, _TYPES.deserialize_cdr(raw, connection.msgtype)
        if count < expected:
            raise self._damaged(f"{name} has {count} of its {expected} messages")

    def _listing(self) -> str:
        listed = ", ".join(f"{name} ({kind})" for name, kind in sorted(self.topics.items()))
        return f"Its topics: {listed or 'none'}."

    def _damaged(self, cause: object) -> BadInputError:
        return BadInputError(
            f"{self.path} is cut off or damaged: {str(cause).rstrip('.')}. Copy it again, or "
            "recover it with `mcap recover` or sqlite3's `.recover`, then `ros2 bag reindex`."
        )

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except DevroboError:
            raise
        except PermissionError as error:
            raise BadInputError(f"{self.path} cannot be read: {error.strerror}.") from error
        except Exception as error:  # Damage surfaces as whatever a decoder happens to raise.
            raise self._damaged(error) from error


def _connections(reader: Reader, topic: str) -> list[Any]:
    return [connection for connection in reader.connections if connection.topic == topic]


def _stamp(message: Any) -> float:
    header = getattr(message, "header", None)
    return float(header.stamp.sec + header.stamp.nanosec / 1e9) if header else 0.0


def _times(recorded: Array, stamps: Array) -> Array:
    """Stamps are free of the jitter of transport, so they are preferred where they run on."""
    runs_on = np.ptp(stamps) > 0 and np.all(np.diff(stamps) > -_CLOCK_RESET)
    return stamps if runs_on and np.all(stamps[1:]) else recorded


def _series(times: Array, values: Array) -> Series:
    distinct, first = np.unique(times, return_index=True)
    return distinct, values[first]
