"""How much faster workers gather experience: the same `devrobo play`, with each number of them.

python benchmarks/throughput.py [--counts 1 2] [--rollouts 40] [--seed N] [options of play]

The speed-ups hold only if the cores were free: see the processor time of other programs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from seeds import fresh_seed

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action


@dataclass(frozen=True)
class Run:
    actions: list[Action]
    seconds: float
    starting: float  # Until the first action is on record.
    processor: float
    others: float


def clocks() -> np.ndarray:
    """The time; and the processor time of ended children, and of the whole machine."""
    own, machine = psutil.Process().cpu_times(), psutil.cpu_times()
    busy = machine.user + machine.nice + machine.system
    return np.array([time.perf_counter(), own.children_user + own.children_system, busy])


def play(workers: int, arguments: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        own, began = ["--workers", str(workers), "--memory", folder, "--json"], clocks()
        with subprocess.Popen(
            [sys.executable, "-m", "devrobo_cli", "play", *arguments, *own],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as command:
            times = [time.perf_counter() for line in command.stderr if line.startswith("Playing")]
            result = json.loads(command.stdout.read())
        seconds, used, busy = clocks() - began
        if not result["success"]:
            sys.exit(result["message"])
        with MemoryReader(Path(folder)) as memory:
            return Run(memory.actions(), seconds, times[0] - began[0], used, max(0, busy - used))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[1, 2], help="of workers")
    parser.add_argument("--rollouts", type=int, default=40)
    parser.add_argument("--seed", type=int, default=fresh_seed())
    options, others = parser.parse_known_args()
    arguments = ["grasp_book", f"--rollouts={options.rollouts}", f"--seed={options.seed}", *others]

    print(
        f"Seed {options.seed}\n\n| Workers | Actions | Same actions | Seconds | Speed-up "
        "| After the first action | Processor, s | Other programs, s |"
    )
    print("|---" * 8 + "|")
    first = None
    for count in options.counts:
        run = play(count, arguments)
        first = first or run
        started = (first.seconds - first.starting) / (run.seconds - run.starting)
        print(
            f"| {count} | {len(run.actions)} | {'yes' if run.actions == first.actions else 'NO'} "
            f"| {run.seconds:.1f} | {first.seconds / run.seconds:.2f}× | {started:.2f}× "
            f"| {run.processor:.1f} | {run.others:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
