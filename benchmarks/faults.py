"""The fault campaign: real processes and real DDS, with every fault injected from outside.

python benchmarks/faults.py RESULTS.jsonl SEED... [--short]

Each seed runs one graph through a shuffled deck of faults and a flood of goals, and adds a line
to the results. Seeds that are there already are skipped. It needs `unshare` and `ip`: each graph
has a network of its own, and its memory lies on a small tmpfs, which is the disk that gets filled.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

# Of each kind, for a seed. Any that is not named here kills a node.
DECK = {
    "pause the clock": 19,
    "drop sensor data": 19,
    "delay sensor data": 18,
    "fill the disk": 18,
    "second graph": 1,
    "kill skill_executor": 2,
}
KILLS, FLOOD, SHORT_FLOOD = 1, 168, 20
SEED_SECONDS = 275  # On a busy machine the rest of the deck is left out, and not counted.
SETUP = """
ip link set lo up
mount -t tmpfs tmpfs /dev/shm
mount -t tmpfs -o size=48m tmpfs "$ROS_LOG_DIR/disk"
exec "$@"
"""


def run_seed(seed: int, short: bool, folder: Path) -> dict[str, Any]:
    """In the namespaces that `SETUP` has prepared."""
    from campaign.bench import ViolationError, bench, require
    from campaign.checks import Checks, after_the_end
    from campaign.injecting import Injector

    from devrobo.errors import DevroboError

    if not (folder / "disk").is_mount():
        sys.exit("That is no disk of the campaign's own, so it must not be filled.")
    draw, faults, violations = random.Random(seed), Counter[str](), list[str]()
    deadline = time.monotonic() + SEED_SECONDS

    def noting(name: str, step: Callable[[], None]) -> None:
        start = time.monotonic()
        try:
            step()
            print(f"{name}: {time.monotonic() - start:.1f} s", file=sys.stderr)
        except (ViolationError, DevroboError) as violation:
            violations.append(f"Seed {seed}, after {faults.total()} faults, {name}: {violation}")
            print(violations[-1], file=sys.stderr)

    def survive(inject: Callable[[], float]) -> None:
        before = dict(graph.nodes.processes)
        checks.arms_rest(since=inject())
        checks.robot_works()
        checks.memory_is_whole()
        checks.no_orphans()
        for name, process in before.items():
            require(process.poll() is None or process.pid in injector.killed, f"{name} crashed.")

    with bench(folder, folder / "disk/memory", seed) as graph:
        checks, injector = Checks(graph), Injector(graph, draw)
        checks.robot_works()
        kinds = injector.faults()
        deck = [kind for kind in kinds for _ in range(1 if short else DECK.get(kind, KILLS))]
        goals = SHORT_FLOOD if short else FLOOD
        noting("flood", partial(survive, partial(injector.flood, goals)))
        for kind in draw.sample(deck, len(deck)):
            if time.monotonic() < deadline or short:
                noting(kind, partial(survive, kinds[kind]))
                faults[kind] += 1
    noting("the end", partial(after_the_end, graph))
    return {"faults": faults, "flood": goals, "endings": graph.endings, "violations": violations}


def run_inside(arguments: argparse.Namespace) -> NoReturn:
    """Run one seed, and add its line."""
    [seed], start = arguments.seeds, time.monotonic()
    result = run_seed(seed, arguments.short, arguments.inside)
    cost = {"seconds": time.monotonic() - start, "cpu_seconds": sum(os.times()[:4])}
    with arguments.results.open("a") as file:
        print(json.dumps({"seed": seed} | result | cost), file=file)
    os._exit(0)  # A client that was left waiting has been reported, and must not be waited for.


def main(arguments: argparse.Namespace) -> int:
    """Run the seeds, and sum up all results. The status is 1 if there was any violation."""

    def results() -> list[Any]:
        return [json.loads(line) for line in arguments.results.read_text().splitlines()]

    arguments.results.touch()
    for seed in sorted(set(arguments.seeds) - {result["seed"] for result in results()}):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "disk").mkdir()
            apart = ["unshare", "--map-root-user", "--mount", "--net", "sh", "-ec", SETUP, "sh"]
            own = [__file__, arguments.results, str(seed), f"--inside={folder}"]
            environment = os.environ | {"ROS_LOG_DIR": folder, "DEVROBO_OWNS_DDS": "1"}
            command = [*apart, sys.executable, *own, *["--short"] * arguments.short]
            subprocess.run(command, env=environment, check=True)
    every = results()
    for key in ("faults", "endings"):
        counts = sum((Counter(result[key]) for result in every), Counter[str]())
        print(f"{counts.total()} {key}:", ", ".join(f"{n} {what}" for what, n in counts.items()))
    flood, cpu = (sum(result[key] for result in every) for key in ("flood", "cpu_seconds"))
    violations = [violation for result in every for violation in result["violations"]]
    print(f"{flood} goals in floods; {cpu / 60:.1f} minutes of processor time")
    print(f"{len(violations)} violations", *violations, sep="\n")
    return bool(violations)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("seeds", type=int, nargs="*")
    parser.add_argument("--short", action="store_true", help="One fault of each kind for a seed.")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    sys.exit(run_inside(given) if given.inside else main(given))
