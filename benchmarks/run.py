"""Runs the benchmarks behind the figures in the docs, each beside its peers. `make bench` calls it.

python benchmarks/run.py [NAME...] [--data FOLDER] [--install] [--list]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GAZEBO = ROOT / ".gazebo/bin/python"
PEERS = {  # What to import, and what to install for that.
    "aeon": "aeon>=1.6",
    "distributed": "dask[distributed]",
    "open3d": "open3d>=0.19",
    "torch": "torch>=2.2",
    "unified_planning": "unified-planning>=1.3",
}


@dataclass(frozen=True)
class Benchmark:
    """Shell lines, each a script in this folder with its arguments.

    Attributes:
        page: Where its figures are, in docs/.
        data: The paths that it reads under `$DATA`.
        gazebo: Whether it runs in the environment that `make install-gazebo` makes.
    """

    page: str
    lines: tuple[str, ...]
    peers: tuple[str, ...] = ()
    data: tuple[str, ...] = ()
    gazebo: bool = False


BENCHMARKS = {
    "speed": Benchmark("benchmarks", ("speed.py",), ("torch",)),
    "growth": Benchmark("benchmarks", ("growth.py",)),
    "stop": Benchmark("drivers", ("stop.py",)),
    "players": Benchmark("learning", ('players.py --seed 193455 --plots "$SCRATCH"',)),
    "haptics": Benchmark(
        "haptics",
        (
            'haptics.py "$DATA"',
            'haptics.py "$DATA" --draws 10 --bundled GunPoint ArrowHead BasicMotions',
        ),
        ("aeon", "torch"),
        ("haptic",),
    ),
    "objects": Benchmark(
        "objects", ('objects.py "$DATA" --scenes 32',), ("open3d",), ("pointclouds",)
    ),
    "success": Benchmark("success", ('success.py "$DATA" --grasps 40',), ("torch",), ("haptic",)),
    "planning": Benchmark("planning", ("planning.py speed",), ("unified_planning",)),
    "costs": Benchmark("planning", ('planning.py costs "$DATA/pddl"',), data=("pddl",)),
    "symbols": Benchmark(
        "symbols", ('symbols.py public "$DATA/interaction"',), data=("interaction",)
    ),
    "book": Benchmark(
        "benchmarks",
        ("book.py --rig iiwa14", "book.py", "book.py --unattended 200 --runs 1 --trials 20"),
    ),
    "book-nodes": Benchmark("benchmarks", ("book.py --nodes --runs 1",)),
    "book-gazebo": Benchmark(
        "benchmarks", ("book.py --backend gazebo --nodes --runs 3 --trials 20",), gazebo=True
    ),
    "reach": Benchmark(
        "book", ("book_reach.py --rig lwr4 --seed 1", "book_reach.py --rig iiwa14 --seed 1")
    ),
    "drawer": Benchmark("drawer", ("book.py drawer",)),
    "calibration": Benchmark("calibration", ("calibration.py --rig iiwa14 --book 20",)),
    "tower": Benchmark(
        "tower",
        (
            'tower.py --disturbed 40 --keep "$SCRATCH"',
            "tower_baseline.py --goals 90 --seed 4622",
            'symbols.py claim "$SCRATCH"/*/',
        ),
    ),
    "states": Benchmark("states", ("book.py book_unlabelled",)),
    "life": Benchmark("life", ("life_table.py", "life.py")),
    "faults": Benchmark("faults", ('faults.py "$SCRATCH/faults.jsonl" 4 5 6 7 8 9 10 11 12',)),
    "press": Benchmark("faults", ("press.py 4",)),
    "workers": Benchmark(
        "workers",
        (
            "throughput.py",
            "players.py together --robots 100 --seed 632316",
            "book.py --rig iiwa14 --crew --trials 8",
        ),
        ("distributed",),
    ),
}


def obstacle(benchmark: Benchmark, data: Path | None, install: bool) -> str | None:
    """Why it cannot run, if it cannot, after installing any peers that it lacks."""
    if absent := [path for path in benchmark.data if not (data and (data / path).exists())]:
        where = f"{data} has no" if data else "DATA must name a folder with"
        return f"{where} {', '.join(absent)}/. docs/benchmarks.md says where it comes from"
    if benchmark.gazebo and not GAZEBO.exists():
        return "it needs Gazebo. Run `make install-gazebo`"
    if lacking := [PEERS[peer] for peer in benchmark.peers if not find_spec(peer)]:
        if not install:
            return f"it needs {', '.join(lacking)}. Add --install"
        if subprocess.call([sys.executable, "-m", "pip", "install", "--quiet", *lacking]):
            return f"pip could not install {', '.join(lacking)}"
    return None


def passes(benchmark: Benchmark, data: Path | None) -> bool:
    """Run its lines, up to the first that fails."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {
            "PYTHON": str(GAZEBO) if benchmark.gazebo else sys.executable,
            "DATA": str(data or ""),
            "SCRATCH": scratch,
            "OMP_NUM_THREADS": "1",
        }
        for line in benchmark.lines:
            print(f"$ python benchmarks/{line}", flush=True)
            command = f'"$PYTHON" benchmarks/{line}'
            if subprocess.call(command, shell=True, cwd=ROOT, env=environment):
                return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, all")
    parser.add_argument("--data", help="the folder of public data")
    parser.add_argument("--install", action="store_true", help="get missing peers from PyPI")
    parser.add_argument("--list", action="store_true", help="only say what would run")
    options = parser.parse_args()
    names = " ".join(options.names).replace(",", " ").split() or list(BENCHMARKS)
    data = Path(options.data).expanduser().absolute() if options.data else None
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"unknown benchmark {unknown.pop()!r}; known: {', '.join(BENCHMARKS)}")

    endings = {}
    for name in names:
        benchmark = BENCHMARKS[name]
        print(f"\n== {name}, for docs/{benchmark.page}.md", flush=True)
        if reason := obstacle(benchmark, data, options.install and not options.list):
            endings[name] = f"skipped: {reason}."
        elif options.list:
            endings[name] = f"would run {'; '.join(benchmark.lines)}"
        else:
            start = time.perf_counter()
            verdict = "ran" if passes(benchmark, data) else "FAILED"
            endings[name] = f"{verdict} in {time.perf_counter() - start:,.0f} s"
        print(endings[name], flush=True)
    print("\n== Summary", *(f"{name:12} {ending}" for name, ending in endings.items()), sep="\n")
    sys.exit(any(ending.startswith("FAILED") for ending in endings.values()))


if __name__ == "__main__":
    main()
