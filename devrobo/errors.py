"""The one exception that devrobo raises on purpose, and the codes that name its causes."""

from collections.abc import Iterable
from enum import IntEnum


class ErrorCode(IntEnum):
    """Why a request failed. `devrobo_msgs/msg/ErrorCode` carries the same values."""

    NONE = 0
    FAILED = 1
    UNTRAINED = 2
    OBJECT_NOT_FOUND = 3
    UNSOLVABLE = 4
    BAD_INPUT = 10
    UNKNOWN_NAME = 11
    UNSUPPORTED = 12
    BUSY = 20
    CANCELLED = 21
    STOPPED = 22
    PREEMPTED = 23
    TIMED_OUT = 24
    DISARMED = 25
    UNCHECKED = 26
    EXCESS_FORCE = 30
    UNSAFE_MOTION = 31
    SENSOR_FAULT = 32
    CONTROLLER_FAULT = 33
    FAULTED = 34
    PEER_LOST = 40
    MEMORY_FAULT = 41
    INTERNAL = 50


class DevroboError(Exception):
    """A failure with a named code, and a sentence that gives its cause and its remedy."""

    exit_status = 1

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code


class BadInputError(DevroboError, ValueError):
    """An argument or a file that cannot be used as it is."""

    exit_status = 2

    def __init__(self, message: str, code: ErrorCode = ErrorCode.BAD_INPUT) -> None:
        super().__init__(code, message)


class UnknownNameError(BadInputError):
    """A name that is not among the known ones, which the message lists."""

    def __init__(self, kind: str, name: object, known: Iterable[object]) -> None:
        choices = ", ".join(str(choice) for choice in known) or "none"
        super().__init__(f"Unknown {kind} {name!r}. Known: {choices}.", ErrorCode.UNKNOWN_NAME)


def error_for(code: int, message: str) -> DevroboError:
    """The exception for a code that came from another process."""
    known = ErrorCode(code)
    if known in (ErrorCode.BAD_INPUT, ErrorCode.UNKNOWN_NAME, ErrorCode.UNSUPPORTED):
        return BadInputError(message, known)
    return DevroboError(known, message)
