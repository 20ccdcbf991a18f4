"""What computing costs, through each interface. Run it on an idle machine.

python benchmarks/speed.py [process] [demo] [commands]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import mujoco

from devrobo.cell import Cell
from devrobo_cli.demo.stages import open_stage

DEVROBO = [sys.executable, "-m", "devrobo_cli"]
SKILL = "grasp_book"


def process(folder: Path) -> None:
    """Play in one process, and how much of it is MuJoCo's own stepping."""
    stepping, step = 0.0, mujoco.mj_step

    def timed_step(*arguments: object) -> None:
        nonlocal stepping
        start = time.perf_counter()
        step(*arguments)
        stepping += time.perf_counter() - start

    with open_stage(Cell(memory=folder), in_process=True) as stage:
        start = time.perf_counter()
        with patch.object(mujoco, "mj_step", timed_step):
            stage.play(SKILL, 0, lambda *_: None)
        seconds, robot_time = time.perf_counter() - start, stage.judge(SKILL).robot_time
    print(
        f"In one process: {robot_time / seconds:.1f} x real time, {stepping / seconds:.0%} MuJoCo"
    )


def demo(folder: Path) -> None:
    """The default demo: its time, its peak memory, and the speed of play through the nodes."""
    start, peak = time.perf_counter(), 0
    command = [*DEVROBO, "demo", "--json", "--memory", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as running:
        while running.poll() is None:
            peak = max(peak, resident_bytes(running.pid))
            time.sleep(0.5)
        result = json.loads(running.communicate()[0])
    print(
        f"The demo: {time.perf_counter() - start:.0f} s and {peak / 1e9:.2f} GB; "
        f"play through the nodes at {result['play_speed']} x real time"
    )


def resident_bytes(pid: int | str) -> int:
    """Of a process and its descendants, with shared pages counted in each."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return 4096 * pages + sum(map(resident_bytes, children))


def commands(folder: Path) -> None:
    """Commands and calls against a running graph with a trained memory."""
    from devrobo_nodes.client import Client

    with open_stage(Cell(memory=folder), in_process=True) as stage:
        stage.play(SKILL, 0, lambda *_: None)
    start, namespace = time.perf_counter(), ["--namespace", "benchmark"]
    up = [*DEVROBO, "up", "book", "--json", "--memory", str(folder), *namespace]
    with subprocess.Popen(up, stdout=subprocess.PIPE) as graph, Client("benchmark") as client:
        try:
            graph.stdout.readline()
            print(f"{'devrobo up, until ready':28} {time.perf_counter() - start:7.3f} s")
            median("python -c 'import numpy'", run(sys.executable, "-c", "import numpy"))
            median("devrobo --help", run(*DEVROBO, "--help"))
            for words in (["stop"], ["place"], ["status"], ["report"]):
                median(f"devrobo {words[0]}", run(*DEVROBO, *words, *namespace))
            median("devrobo do", run(*DEVROBO, "do", SKILL, *namespace))
            median("Client.do", lambda: client.do(SKILL))
            median("Client.do, refused", lambda: client.do("no such skill"))
            median("Client.stop", client.stop)
        finally:
            graph.terminate()


def run(*command: str) -> Callable[[], object]:
    return lambda: subprocess.run(command, check=True, capture_output=True)


def median(name: str, call: Callable[[], object], repeats: int = 5) -> None:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    print(f"{name:28} {statistics.median(seconds):7.3f} s", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (process, demo, commands)}
    for chosen in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[chosen](Path(scratch))
