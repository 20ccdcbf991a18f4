"""The planner's speed beside unified-planning's, and its plans beside known optimal costs.

python benchmarks/planning.py speed [TRIALS]
python benchmarks/planning.py costs FOLDER

Both use the same Fast Downward and the same search. A request to the `planner` node is timed from
PDDL text to the action's result. unified-planning is timed for `solve` alone, with its engine made
and its problem parsed beforehand. Processor time counts every process that takes part.

FOLDER holds `optimal_costs.csv` (domain, problem, optimal_cost), and a folder for each domain.
"""

import csv
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rclpy.action import ActionClient
from unified_planning.io import PDDLReader
from unified_planning.shortcuts import OneshotPlanner, get_environment

from devrobo import symbols
from devrobo.cell import Cell
from devrobo.symbols.domain import DOMAIN
from devrobo_msgs.action import Plan
from devrobo_nodes import names

sys.path.append(str(Path(__file__).parents[1] / "test"))
import toy_world
from domains import descendants
from graphs import processes_in, running

CASES = [("tallest", 3), ("tallest", 5), *(("given", count) for count in (5, 10, 20, 30))]
GIVEN = "(and (on o1 o0) (on o2 o1) (on o3 o2))"


def scene(theory: symbols.Theory, goal: str, count: int, random: np.random.Generator) -> str:
    """New objects on the table. A given tower is of four boxes among them."""
    objects = toy_world.draw(random, count)
    for name in list(objects)[:4] if goal == "given" else ():
        objects[name] = toy_world.make("box", *random.uniform(0.03, 0.06, 2), random)
    text = symbols.write_problem(theory, objects, [[(name, "on")] for name in objects], goal)
    return text.replace("(:goal (and))", f"(:goal {GIVEN})")


def renamed(problem: str, count: int, random: np.random.Generator) -> str:
    """The same scene, with its objects shuffled and under other names."""
    order = random.permutation(count)
    return re.sub(r"\bo(\d+)", lambda found: f"thing{order[int(found[1])]}", problem)


def own_seconds(pid: int) -> float:
    """A living process's processor time."""
    return time.clock_gettime(~pid << 3 | 2)  # Linux's id for its clock.


def processor_seconds(node: int) -> float:
    """Of the node and all that it has started, and of this process's ended children."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    total = ended.ru_utime + ended.ru_stime
    for pid in node, *descendants(node):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
        total += (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
        total += own_seconds(pid)
    return total


def timed(node: int, work: Callable[[], Any]) -> tuple[Any, tuple[float, float]]:
    """What some work gives, and its milliseconds by the wall clock and of the processor."""
    others, own, start = processor_seconds(node), time.process_time(), time.perf_counter()
    result = work()
    wall, own = time.perf_counter() - start, time.process_time() - own
    return result, (1000 * wall, 1000 * (own + processor_seconds(node) - others))


@contextmanager
def planner_node() -> Iterator[tuple[int, Callable[[str, str, bool], Any]]]:
    """A running node's process id, and a way to ask it."""
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Cell(memory=Path(folder)), only=["planner"]) as graph,
    ):
        client: Any = ActionClient(graph.witness.node, Plan, names.PLAN)
        assert client.wait_for_server(60)

        def wait(future: Any) -> Any:
            graph.witness.spinner.spin_until_future_complete(future)
            return future.result()

        def ask(domain: str, problem: str, optimal: bool) -> Any:
            goal = Plan.Goal(domain=domain, problem=problem, optimal=optimal)
            result = wait(wait(client.send_goal_async(goal)).get_result_async()).result
            assert result.success, result.message
            return result

        yield processes_in(graph.graph.namespace)["planner"], ask


def speed(trials: str = "3") -> None:
    """Print mean milliseconds, as wall clock / processor."""
    theory, random = symbols.learn(toy_world.explore(0)), np.random.default_rng(0)
    domain = symbols.write_domain(theory)
    get_environment().credits_stream = None
    engines = {True: "fast-downward-opt", False: "fast-downward"}
    peers = {optimal: OneshotPlanner(name=name) for optimal, name in engines.items()}
    with planner_node() as (node, ask):
        print(f"Start-up: {own_seconds(node):.2f} s of processor time")
        time.sleep(1)
        before = own_seconds(node)
        time.sleep(2)
        print(f"Idle: {(own_seconds(node) - before) / 2:.1%} of a core")
        first = scene(theory, "tallest", 3, random)
        wall, processor = timed(node, partial(ask, domain, first, True))[1]
        print(f"The first request, which starts the child: {wall:.0f} / {processor:.0f} ms")
        peers[True].solve(PDDLReader().parse_problem_string(domain, first))
        print("| Goal | Objects | unified-planning | Search | Share | Macro | Share |")
        for goal, count in CASES:
            optimal, times = goal == "tallest", defaultdict(list)
            for trial in range(int(trials)):
                problem = scene(theory, goal, count, random)
                other = renamed(problem, count, random)
                # Under a new name the domain has no macros, and must be read afresh.
                own_domain, problem, other = (
                    text.replace(f"domain {DOMAIN}", f"domain {goal}-{count}-{trial}")
                    for text in (domain, problem, other)
                )
                parsed = PDDLReader().parse_problem_string(own_domain, problem)
                theirs, spent = timed(node, partial(peers[optimal].solve, parsed))
                times["peer"].append(spent)
                ours, spent = timed(node, partial(ask, own_domain, problem, optimal))
                times["search"].append(spent)
                assert theirs.plan and not ours.from_macro
                ours, spent = timed(node, partial(ask, own_domain, other, optimal))
                times["macro"].append(spent)
                assert ours.from_macro
            peer, search, macro = (np.mean(each, axis=0) for each in times.values())
            cells = [
                form.format(*pair)
                for form, pair in zip(
                    ["{:.0f} / {:.0f}", *["{:.0f} / {:.0f}", "{:.1%} / {:.1%}"] * 2],
                    [peer, search, search / peer, macro, macro / peer],
                    strict=True,
                )
            ]
            print("|", " | ".join([goal, str(count), *cells]), "|")


def costs(folder: str) -> None:
    """Run `devrobo plan --optimal` on each problem, and fail if any cost differs."""
    with Path(folder, "optimal_costs.csv").open() as file:
        rows = list(csv.DictReader(file))
    right = 0
    for row in rows:
        files = [Path(folder, row["domain"], f"{name}.pddl") for name in ("domain", row["problem"])]
        command = [sys.executable, "-m", "devrobo_cli", "plan", *map(str, files), "--optimal"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        cost = json.loads(subprocess.check_output([*command, "--json"]))["cost"]
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
        right += cost == int(row["optimal_cost"])
        print(*row.values(), f"found {cost} in {seconds:.1f} s of processor time", flush=True)
    print(f"{right} of {len(rows)} at the optimal cost")
    sys.exit(right < len(rows))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["speed", *trials] if len(trials) < 2:
            speed(*trials)
        case ["costs", folder]:
            costs(folder)
        case _:
            sys.exit(__doc__)
