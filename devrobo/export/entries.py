"""What is exported of each action, one at a time, whatever the format."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from math import inf
from typing import Any

from devrobo.errors import BadInputError, UnknownNameError
from devrobo.memory.reader import MemoryReader, TraceRole
from devrobo.memory.records import Action
from devrobo.robot.rig import Rig
from devrobo.robot.trace import Trace


@dataclass(frozen=True)
class Entry:
    """An action, and its traces with times in seconds since the earliest of them began."""

    action: Action
    began: datetime
    traces: dict[TraceRole, Trace]

    @property
    def fields(self) -> dict[str, Any]:
        """The action's row in the log."""
        return vars(self.action) | {"began": self.began.isoformat(timespec="milliseconds")}


def recorded_rig(memory: MemoryReader, name: str = "") -> Rig:
    """The rig of a memory: the shipped one of that name, or else the given file."""
    catalogue = memory.catalogue()
    unfit = _wrong_rig(f"the rig {catalogue.rig!r} and the arms {', '.join(catalogue.arms)}")
    try:
        rig = Rig.load(name or catalogue.rig)
    except UnknownNameError as error:
        raise (error if name else unfit) from None
    if (rig.name, list(rig.arms)) != (catalogue.rig, catalogue.arms):
        raise unfit
    return rig


def entries(
    memory: MemoryReader, rig: Rig | None, first: int = 1, last: float = inf
) -> Iterator[Entry]:
    """The actions within a span of ids that had ended when this began.

    Args:
        rig: That of the memory, which names the traces' columns. None leaves the traces out.
    """
    last = min(last, sum(newest.id for newest in memory.latest(1)))
    for action in takewhile(lambda action: action.id <= last, memory.stream(first - 1)):
        if action.seconds is not None:
            yield Entry(
                action, memory.began(action.id), _traces(memory, action, rig) if rig else {}
            )


def _traces(memory: MemoryReader, action: Action, rig: Rig) -> dict[TraceRole, Trace]:
    traces = memory.traces(action.id)
    start = min((trace.times[0] for trace in traces.values()), default=0)
    for trace in traces.values():
        if trace.positions is not None and trace.positions.shape[1] not in (0, len(rig.joints)):
            raise _wrong_rig(f"{trace.positions.shape[1]} joints, and not {len(rig.joints)}")
    return {role: Trace(t.times - start, t.wrenches, t.positions) for role, t in traces.items()}


def _wrong_rig(what: str) -> BadInputError:
    return BadInputError(f"This memory was made with {what}. Give its rig file with --rig.")
