"""Guards against a hang in Fast DDS 3.2.

A participant that is destroyed while it hears of another's departure spins for ever, holding the
GIL. That is likely when a whole graph ends at once.
"""

import ctypes
import sys

TEARDOWN_SECONDS = 4
SIGEV_THREAD = 2
CLOCK_MONOTONIC = 1


class _SignalEvent(ctypes.Structure):
    _fields_ = (
        ("value", ctypes.c_long),
        ("signal", ctypes.c_int),
        ("notify", ctypes.c_int),
        ("function", ctypes.c_void_p),
        ("rest", ctypes.c_byte * 64),
    )


def exit_soon(status: int) -> None:
    """Have libc end this process with a status if it is still here shortly. It needs no GIL."""
    sys.stdout.flush()
    sys.stderr.flush()
    libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
    event = _SignalEvent(status, 0, SIGEV_THREAD, ctypes.cast(libc._exit, ctypes.c_void_p))
    once_after = (ctypes.c_long * 4)(0, 0, TEARDOWN_SECONDS, 0)
    if libc.timer_create(CLOCK_MONOTONIC, ctypes.byref(event), ctypes.byref(timer)) == 0:
        libc.timer_settime(timer, 0, once_after, None)
