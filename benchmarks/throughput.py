"""How much faster workers gather experience: the same `devrobo play`, with each number of them.

python benchmarks/throughput.py [--counts 1 2] [--rollouts 32] [--seed N]
"""

import argparse
import json
import os
import resource
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Action


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def play(workers: int, arguments: list[str]) -> tuple[list[Action], float, float, float]:
    """The actions; and the seconds in all, before the first action, and of the processors."""
    with tempfile.TemporaryDirectory() as folder:
        own = "--workers", str(workers), "--memory", folder, "--json"
        began, used = time.perf_counter(), processor_seconds()
        with subprocess.Popen(
            [sys.executable, "-m", "devrobo_cli", "play", *arguments, *own],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as command:
            times = [time.perf_counter() for line in command.stderr if line.startswith("Playing")]
            result = json.loads(command.stdout.read())
        seconds = time.perf_counter() - began
        if not result["success"]:
            sys.exit(result["message"])
        with MemoryReader(Path(folder)) as memory:
            return memory.actions(), seconds, times[0] - began, processor_seconds() - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[1, 2], help="of workers")
    parser.add_argument("--rollouts", type=int, default=32)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options, others = parser.parse_known_args()  # The others, such as --rig, are for `play`.
    arguments = ["grasp_book", f"--rollouts={options.rollouts}", f"--seed={options.seed}", *others]

    print(f"Seed {options.seed}; load average {os.getloadavg()[0]:.1f}\n")
    print("| Workers | Actions | Seconds | Of them, starting | Processor | Throughput | Same |")
    print("|---" * 7 + "|")
    first = None
    for count in options.counts:
        actions, seconds, starting, used = run = play(count, arguments)
        first = first or run
        print(
            f"| {count} | {len(actions)} | {seconds:.1f} | {starting:.1f} | {used:.1f} "
            f"| {first[1] / seconds:.2f}× | {'yes' if actions == first[0] else 'NO'} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
