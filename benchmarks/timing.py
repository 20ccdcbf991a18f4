"""What the benchmarks of speed and of growth share: timing, and a running graph."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from devrobo.memory.reader import MemoryReader

DEVROBO = [sys.executable, "-m", "devrobo_cli"]
SKILL = "grasp_book"
NAMESPACE = f"benchmark_{os.getpid()}"

# A process inherits its parent's peak memory, so a small one starts what is measured.
LAUNCHER = """
import os, sys, time
start, quiet = time.perf_counter(), [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, ending, used = os.wait4(child, 0)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(ending))
"""

os.environ["DEVROBO_NAMESPACE"] = NAMESPACE
os.environ.setdefault("OMP_NUM_THREADS", "1")


class Cost(NamedTuple):
    """Seconds by the wall clock and of processor time, and peak resident megabytes."""

    wall: float
    processor: float
    megabytes: float = 0

    def __str__(self) -> str:
        memory = f" {self.megabytes:5.0f} MB" if self.megabytes else ""
        return f"{self.wall:8.4f} s wall {self.processor:8.4f} s processor{memory}"


def run(*command: object, status: int = 0) -> Cost:
    """One run of a program, with the children that it waits for."""
    words = [str(word) for word in command]
    ended = subprocess.run(
        [sys.executable, "-S", "-c", LAUNCHER, *words], capture_output=True, text=True, check=False
    )
    if ended.returncode != status:
        sys.exit(f"{' '.join(words)} ended with {ended.returncode}:\n{ended.stderr}")
    return Cost(*map(float, ended.stdout.split()))


def call(function: Callable[[], object]) -> Cost:
    """One call in this process."""
    wall, processor = time.perf_counter(), time.process_time()
    function()
    return Cost(time.perf_counter() - wall, time.process_time() - processor)


def median(measure: Callable[[], Cost], repeats: int) -> Cost:
    return Cost(*map(statistics.median, zip(*(measure() for _ in range(repeats)), strict=True)))


def show(name: str, figures: object) -> None:
    print(f"{name:38} {figures}", flush=True)


def train(folder: Path) -> None:
    """Make a memory by playing with the book."""
    run(*DEVROBO, "demo", "--in-process", "--rig", "iiwa14", "--trials", 4, "--memory", folder)


def cell_options(folder: Path) -> list[str]:
    """The scenario, the rig and the folder of a memory, as `devrobo up` takes them."""
    with MemoryReader(folder) as memory:
        catalogue = memory.catalogue()
    return [catalogue.scenario, "--rig", catalogue.rig, "--memory", str(folder)]


@contextmanager
def graph(folder: Path) -> Iterator[int]:
    """`devrobo up` on a memory, once it is ready. Gives its process id."""
    up = [*DEVROBO, "up", *cell_options(folder), "--json"]
    start = time.perf_counter()
    with subprocess.Popen(up, stdout=subprocess.PIPE, text=True) as running:
        try:
            if "namespace" not in running.stdout.readline():
                sys.exit("The nodes did not start.")
            show("devrobo up, until ready", f"{time.perf_counter() - start:8.4f} s wall")
            yield running.pid
        finally:
            running.terminate()


def nodes(parent: int | str) -> dict[str, tuple[float, float]]:
    """The processor seconds so far and the resident megabytes of each node under a process."""
    found = {}
    for task in Path(f"/proc/{parent}/task").iterdir():
        for child in (task / "children").read_text().split():
            words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
            if "devrobo_nodes" in words:
                stat = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()
                seconds = (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")
                megabytes = int(stat[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20
                found[words[words.index("devrobo_nodes") + 1]] = seconds, megabytes
    return found
