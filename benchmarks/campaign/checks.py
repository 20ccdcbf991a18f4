"""What must hold after every fault."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from campaign.bench import Bench, require
from devrobo.errors import ErrorCode
from devrobo.memory.format import LOG_FILE
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action

SETTLE_SECONDS = 0.3  # Of robot time after a result. A hold that is sent blind eases in.
WATCH_SECONDS = 0.15
TRIES = 3  # A goal that meets a simulator as it comes back fails, and says so.


class Checks:
    """Keeps its own record of the memory's finished actions."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._seen: dict[int, Action] = {}

    def arms_rest(self, since: float) -> None:
        """From the robot time of a goal's result until now, through any restart."""
        relay, settled = self._bench.relay, since + SETTLE_SECONDS
        self._bench.until(lambda: relay.elapsed > settled + WATCH_SECONDS, "Robot time stands.")
        late = relay.moved - since
        require(relay.moved <= settled, f"An arm moved {late:.2f} s after its goal had ended.")

    def robot_works(self) -> None:
        """With no help from anyone."""
        for _ in range(TRIES):
            if (ending := self._bench.do("rest")).success:
                return
        require(False, f"The robot did not recover: {ending.message}")

    def memory_is_whole(self) -> None:
        """It opens, nothing in it has changed, and it has all that the clients were told of."""
        with MemoryReader(self._bench.cell.folder) as memory:
            actions = {action.id: action for action in memory.actions()}
            for action in actions.values():
                if action.seconds and action.id not in self._seen:
                    memory.trace(action.id, "whole")
        require(all(actions.get(n) == a for n, a in self._seen.items()), "An action has changed.")
        require(all(a.seconds is not None for a in actions.values()), "An action was left open.")
        new = [action for action in actions.values() if action.id not in self._seen]
        told, self._seen = sum(self._bench.finished), actions
        self._bench.finished.clear()
        kept = sum(not _was_cut_off(action) for action in new)
        require(kept >= told, f"Of {told} finished actions, {kept} are on record.")

    def no_orphans(self) -> None:
        """Each process but this one has its parent. One whose parent has died may need a moment."""

        def all_have_parents() -> bool:
            parents = own_processes()
            return set(parents.values()) <= {*parents, os.getpid()}

        self._bench.until(all_have_parents, "A process was orphaned.")


def after_the_end(bench: Bench) -> None:
    """Once the graph has ended: nothing is left, and the memory is sound."""
    require(not own_processes(), "A process outlived the graph.")
    require(not list(Path("/dev/shm").glob("*fast*")), "DDS left files in /dev/shm.")
    bench.cell.open_memory().close()
    with closing(sqlite3.connect(bench.cell.folder / LOG_FILE)) as database:
        require(database.execute("PRAGMA integrity_check").fetchone() == ("ok",), "It is corrupt.")


def own_processes() -> dict[int, int]:
    """The parent of every other process in this mount namespace, which is the campaign's own."""
    ours, parents = Path("/proc/self/ns/mnt").readlink(), {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "ns/mnt").readlink() == ours and int(process.name) != os.getpid():
                parent = (process / "stat").read_text().rpartition(")")[2].split()[1]
                parents[int(process.name)] = int(parent)
    return parents


def _was_cut_off(action: Action) -> bool:
    unrecorded = (ErrorCode.PEER_LOST.name, ErrorCode.MEMORY_FAULT.name)
    return not action.seconds and (action.error or "").startswith(unrecorded)
