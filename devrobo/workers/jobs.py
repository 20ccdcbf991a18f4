"""A job and its result as bytes, which is all that an executor carries."""

import hashlib
import pickle
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cloudpickle

from devrobo.errors import BadInputError, DevroboError, ErrorCode, error_for

LIBRARIES = ("mujoco", "numpy", "scikit-learn", "scipy")  # Results depend on their versions.
SAME_SOFTWARE = "Install the same there, and start it again."

_one_at_a_time = threading.Lock()  # Simulations share caches, and threads would gain nothing.


def pack(job: Callable[[], object]) -> bytes:
    """A job for `answer`. It is wrapped twice, since other software might not unpickle it."""
    return pickle.dumps((software(), cloudpickle.dumps(job)))


def answer(packed: bytes) -> bytes:
    """Run a job, on the worker. The reply is for `unpack`."""
    wanted, job = pickle.loads(packed)
    try:
        require_same("A worker", software(), wanted, SAME_SOFTWARE)
        with _one_at_a_time:
            return bytes(cloudpickle.dumps((ErrorCode.NONE, pickle.loads(job)())))
    except DevroboError as error:
        return pickle.dumps((error.code, str(error)))
    except Exception:
        return pickle.dumps((ErrorCode.INTERNAL, f"A worker failed.\n{traceback.format_exc()}"))


def unpack(reply: bytes) -> Any:
    """What the job returned, or raise what it raised."""
    code, result = pickle.loads(reply)
    if code:
        raise error_for(code, result)
    return result


@cache
def software() -> dict[str, str]:
    """The versions that this process runs. Two checkouts may differ under one number."""
    root, source = Path(__file__).parents[2], hashlib.sha256()
    for package in ("devrobo", "devrobo_cli"):
        for path in sorted((root / package).rglob("*.py")):
            source.update(path.read_bytes())
    return {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "devrobo": f"{version('devrobo')}+{source.hexdigest()[:8]}",
    } | {name: version(name) for name in LIBRARIES}


def require_same(who: str, theirs: Mapping[str, str], ours: Mapping[str, str], remedy: str) -> None:
    """Refuse a worker that would give other results than this process."""
    for name, wanted in ours.items():
        if (found := theirs.get(name, "missing")) != wanted:
            raise BadInputError(f"{who} has another {name}: {found}, and not {wanted}. {remedy}")
