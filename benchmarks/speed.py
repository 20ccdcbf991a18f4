"""What computing costs, through each interface. Run it on an idle machine.

python benchmarks/speed.py [PART...] [--memory FOLDER] [--repeats 5]

The parts: process, play and demo are the speed of simulation; offline and online time each command,
without and with running nodes; library times the Python entry points. Beside a command stands the
ratio of its whole run to importing NumPy and the libraries that it needs, in the same minute.
Without --memory, the robot first plays with the book.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

import speed_inputs as inputs
from timing import (
    DEVROBO,
    NAMESPACE,
    SKILL,
    Cost,
    call,
    cell_options,
    graph,
    median,
    nodes,
    run,
    show,
    train,
)

NUMPY = "numpy, typer, pydantic.type_adapter"  # Typer loads pydantic to read any option.
ROS = f"{NUMPY}, rclpy.action, rclpy.node"
LEARNING = f"{NUMPY}, sklearn.base"
CELL = f"{NUMPY}, mujoco"
BARE_STOP = f"""
import rclpy
from std_srvs.srv import Trigger
rclpy.init()
node = rclpy.create_node("bare")
client = node.create_client(Trigger, "/{NAMESPACE}/stop")
while not client.service_is_ready():
    rclpy.spin_once(node, timeout_sec=0.01)
rclpy.spin_until_future_complete(node, client.call_async(Trigger.Request()), timeout_sec=5)
rclpy.shutdown()
"""


def command(repeats: int, name: str, libraries: str, *words: object, status: int = 0) -> None:
    """Time a command, taking turns with the import of its libraries."""
    pairs = [
        (run(*DEVROBO, *words, status=status), run(sys.executable, "-c", f"import {libraries}"))
        for _ in range(repeats)
    ]
    ours, imports = (median(iter(costs).__next__, repeats) for costs in zip(*pairs, strict=True))
    ratios = f"{ours.wall / imports.wall:4.1f} and {ours.processor / imports.processor:4.1f}"
    show(name, f"{ours}  {ratios} x imports")


def offline(memory: Path, repeats: int) -> None:
    """The commands that need no nodes."""
    timed, scratch = partial(command, repeats), memory.parent
    stored = "--memory", memory
    show("import numpy", median(partial(run, sys.executable, "-c", "import numpy"), repeats))
    timed("--help", "numpy, typer.rich_utils", "--help")
    timed("status", NUMPY, "status", *stored)
    timed("log", NUMPY, "log", *stored)
    timed("forget", NUMPY, "forget", "--last-reward", *stored)
    timed("symbols", NUMPY, "symbols", *stored)
    timed("report", f"{LEARNING}, matplotlib.figure, jinja2", "report", *stored)
    timed("graph", f"{CELL}, rclpy.node", "graph", *cell_options(memory), "--files", scratch)
    for kind, needs in (("csv", CELL), ("mcap", f"{CELL}, rosbags.rosbag2")):
        for name, last in (("one action", 1), ("50 actions", 50)):
            words = "export", kind, scratch / f"{kind}{last}", "--to", last, *stored
            command(1, f"export {kind}, {name}", needs, *words)
    for blocks in (2, 20):
        timed(f"plan, {blocks} blocks", NUMPY, "plan", *inputs.planning_task(scratch, blocks))
    for width in (80, 640):
        cloud = inputs.cloud(scratch, width)
        timed(f"objects, {width} points wide", f"{NUMPY}, scipy.ndimage", "objects", cloud)
    for trials in (8, 200):
        given = inputs.table(scratch, trials), "--model", scratch / "haptic.safetensors"
        timed(f"haptics score, {trials} trials", LEARNING, "haptics", "score", given[0])
        for verb in ("fit", "predict"):
            command(1, f"haptics {verb}, {trials} trials", LEARNING, "haptics", verb, *given)
    runs = scratch / "success.safetensors", inputs.table(scratch, 40), "--label", "state_0"
    for verb in ("fit", "judge"):
        command(1, f"success {verb}, 40 trials", f"{NUMPY}, torch", "success", verb, *runs)


def online(memory: Path, repeats: int) -> None:
    """Commands, and the client's calls, against running nodes."""
    from devrobo_nodes.client import Client

    timed = partial(command, repeats)
    with graph(memory), Client(NAMESPACE) as client:
        show(
            "a bare rclpy call of stop",
            median(lambda: run(sys.executable, "-c", BARE_STOP), repeats),
        )
        for name in ("stop", "place", "status", "log", "disarm", "arm", "clear", "objects"):
            timed(name, ROS, name)
        timed("doctor", f"{CELL}, {ROS}", "doctor")
        timed("confirm, refused", ROS, "confirm", status=1)
        for name in ("do", "play", "teach"):
            timed(f"{name}, refused", ROS, name, "nothing", status=2)
        calls = {name: getattr(client, name) for name in ("status", "skills", "place", "stop")}
        for name in ("do", "play", "achieve", "teach"):
            calls[f"{name}, refused"] = partial(getattr(client, name), "nothing")
        for name, function in calls.items():
            function()
            show(f"Client.{name}", median(partial(call, function), repeats))


def library(_: Path, repeats: int) -> None:
    """The Python entry points, on small inputs and large."""
    from devrobo.perception import HapticClassifier
    from devrobo.play import Player

    def timed(name: str, function: partial) -> None:
        show(name, median(partial(call, function), repeats))

    for count in (4, 50):
        states, behaviours = ([f"{kind}{n}" for n in range(count)] for kind in "sb")
        player, world = Player(states, behaviours, {"slide": 0.95}), inputs.Ring(states)
        timed(f"Player.rollout, {count} states", partial(player.rollout, world, 10))
        timed(f"Player.perform, {count} states", partial(player.perform, world, 10))
    for trials in (8, 200):
        classifier, (traces, labels) = HapticClassifier(), inputs.traces(trials)
        timed(f"HapticClassifier.fit, {trials} trials", partial(classifier.fit, traces, labels))
        timed("  predict, one trace", partial(classifier.predict, traces[:1]))


def process(memory: Path, rollouts: int) -> None:
    """Play in one process, and how much of it is MuJoCo's own stepping."""
    import mujoco

    from devrobo.cell import Cell
    from devrobo_cli.demo.stages import open_stage

    stepping, step = 0.0, mujoco.mj_step

    def timed_step(*arguments: object) -> None:
        nonlocal stepping
        start = time.perf_counter()
        step(*arguments)
        stepping += time.perf_counter() - start

    scenario, _, rig, *_ = cell_options(memory)
    with open_stage(Cell("mujoco", rig, scenario, memory), in_process=True) as stage:
        stage.do("slide")  # The classifier and the camera start on first use.
        before = stage.judge(SKILL).robot_time
        with patch.object(mujoco, "mj_step", timed_step):
            cost = call(partial(stage.play, SKILL, rollouts=rollouts))
        played = stage.judge(SKILL).robot_time - before
    show("play in one process", f"{_pace(played, cost)}; {stepping / cost.wall:.0%} is mj_step")


def play(memory: Path, rollouts: int) -> None:
    """Play through the nodes, and what each of them spends on it, and on standing by."""
    from devrobo_msgs.srv import Judge
    from devrobo_nodes import names
    from devrobo_nodes.client import Client

    def robot_time() -> float:
        return client.call(Judge, names.JUDGE, skill=SKILL).robot_time

    with graph(memory) as up, Client(NAMESPACE) as client:
        client.do("slide")
        start, before = robot_time(), nodes(up)
        cost = call(partial(client.play, SKILL, rollouts=rollouts))
        played, after = robot_time() - start, nodes(up)
        time.sleep(3)
        rested = nodes(up)
    spent = {node: after[node][0] - before[node][0] for node in after}
    show("play through the nodes", _pace(played, Cost(cost.wall, sum(spent.values()))))
    for node, (seconds, megabytes) in after.items():
        idle = (rested[node][0] - seconds) / 3
        show(f"  {node}", f"{spent[node]:6.2f} s; {megabytes:4.0f} MB; idle, {idle:.0%} of a core")


def demo(memory: Path, _: int) -> None:
    """The default demo: its time, and the peak of its nodes' memory."""
    start, peak = time.perf_counter(), 0.0
    words = [*DEVROBO, "demo", "--json", "--memory", str(memory.with_name("demo"))]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as running:
        while running.poll() is None:
            with suppress(OSError):  # A process has just ended.
                peak = max(peak, sum(megabytes for _, megabytes in nodes(running.pid).values()))
            time.sleep(0.5)
        speed = json.loads(running.communicate()[0])["play_speed"]
    show("the demo", f"{time.perf_counter() - start:.0f} s, {peak:.0f} MB; plays at {speed} x")


def _pace(robot_seconds: float, cost: Cost) -> str:
    wall, processor = robot_seconds / cost.wall, robot_seconds / cost.processor
    return f"{wall:.1f} x real time by the wall clock, {processor:.1f} x by processor time"


def main() -> None:
    parts = {part.__name__: part for part in (offline, online, library, process, play, demo)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all")
    parser.add_argument("--memory", type=Path, help="one of the book, trained; it is only read")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each, or rollouts of play")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown part {unknown.pop()!r}; known: {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as scratch:
        if not options.memory:
            train(Path(scratch, "trained"))
        for name in options.parts or parts:
            source = options.memory or Path(scratch, "trained")
            print(f"\n{parts[name].__doc__} Load average: {os.getloadavg()[0]:.1f}.")
            parts[name](shutil.copytree(source, Path(scratch, name, "memory")), options.repeats)


if __name__ == "__main__":
    main()
