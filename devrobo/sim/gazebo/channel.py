"""The messages between `GazeboPhysics` and its server, over a socket pair."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from socket import socket

HEADER = struct.Struct("=BQI")
CHUNK = 65536


class Request(IntEnum):
    """What the server is asked. Each request gets one answer with the same number."""

    START = 0
    STEP = 1
    PUT = 2
    PUSH = 3
    OBJECT_STATES = 4
    DEPTH = 5


@dataclass(frozen=True)
class Setup:
    """What the server must know of the rig. It is the payload of `START`, as JSON.

    Attributes:
        joints: The rig's joints and then those that mimic them. The other lists follow this one.
        wrists: The topic of each arm's force-torque sensor.
        substeps: Physics steps in one control period.
    """

    world_file: str
    world_name: str
    gui: bool
    joints: list[str]
    start: list[float]
    stiffness: list[float]
    damping: list[float]
    max_effort: list[float]
    wrists: list[str]
    substeps: int
    timestep: float


class Channel:
    """One end of the connection. A closed other end is a `ConnectionError`."""

    def __init__(self, connection: socket) -> None:
        self._connection = connection
        self._received = bytearray()

    def send(self, request: Request, number: int, payload: bytes) -> None:
        """Send a request, or the answer to one."""
        self._connection.sendall(HEADER.pack(request, number, len(payload)) + payload)

    def receive(self) -> tuple[Request, int, bytes]:
        """Wait for a message. If the wait is interrupted, the next call takes it up again."""
        self._fill(HEADER.size)
        request, number, length = HEADER.unpack_from(self._received)
        end = HEADER.size + length
        self._fill(end)
        payload = bytes(self._received[HEADER.size : end])
        del self._received[:end]
        return Request(request), number, payload

    def _fill(self, size: int) -> None:
        while len(self._received) < size:
            if not (chunk := self._connection.recv(CHUNK)):
                raise ConnectionResetError("the other end has closed")
            self._received += chunk
