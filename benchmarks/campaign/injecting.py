"""The faults. Each strikes from outside, at a random moment of a goal."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from std_srvs.srv import Trigger

from campaign.bench import CLIENTS, EXAMPLES, SKILL, Bench, require
from campaign.relay import Spoiling
from devrobo.errors import DevroboError, ErrorCode
from devrobo.planning import read_domain, read_problem
from devrobo_msgs import srv
from devrobo_nodes import names
from devrobo_nodes.achieving import RemotePlanner
from devrobo_nodes.ros_robot import SIMULATOR_PATIENCE

SERVICES = {
    "skill_executor": (Trigger, names.PING),
    "watchdog": (Trigger, names.STOP),
    "state_estimator": (srv.SurveySensing, names.SURVEY_SENSING),
    "environment_model": (srv.ListSkills, names.LIST_SKILLS),
    "symbol_learner": (srv.GetSymbols, names.GET_SYMBOLS),
    "planner": None,
    "simulator": (srv.Push, names.PUSH),  # An empty push is refused, which is answer enough.
}
ASKED_IN_PLAY = ("state_estimator", "environment_model")
GOAL_SECONDS = 2.0  # Of robot time, which a sway and the way home take.
UNGUARDED_SECONDS = 0.6  # The watchdog's lapse, its hold, and the arms' settling.
OUTLASTING = 0.03  # The share of pauses and losses that outlast the executor's patience.


class Injector:
    """Each fault returns once it is over, with the robot time at which its goal had a result.

    Attributes:
        killed: The processes that it has ended.
    """

    def __init__(self, bench: Bench, draw: random.Random) -> None:
        self._bench, self._draw, self._planner = bench, draw, RemotePlanner(bench.node)
        self.killed: set[int] = set()

    def faults(self) -> dict[str, Callable[[], float]]:
        """By name."""
        return {f"kill {node}": partial(self.kill, node) for node in SERVICES} | {
            "pause the clock": self.pause_clock,
            "drop sensor data": self.drop,
            "delay sensor data": self.delay,
            "fill the disk": self.fill_disk,
            "second graph": self.second_graph,
        }

    def kill(self, node: str) -> float:
        """SIGKILL, and no help with what follows."""
        bench = self._bench
        goal = self._search() if node == "planner" else self._goal(node in ASKED_IN_PLAY)
        self._kill(node)
        killed = bench.relay.elapsed
        ended = self._end(goal)
        if service := SERVICES[node]:
            bench.await_answer(*service)
        else:
            require(bench.result(self._search()), "The planner did not rejoin.")
        if node == "skill_executor":
            late = bench.relay.moved - killed
            require(late < UNGUARDED_SECONDS, f"An arm moved {late:.2f} s after the kill.")
        return ended

    def pause_clock(self) -> float:
        """Freeze the simulator."""
        goal, simulator = self._goal(), self._bench.nodes.processes["simulator"]
        simulator.send_signal(signal.SIGSTOP)
        try:
            self._bench.pause(self._duration())
        finally:
            simulator.send_signal(signal.SIGCONT)
        return self._end(goal)

    def drop(self) -> float:
        """Lose half or all of the messages of some sensors."""
        return self._spoil(loss=self._draw.choice([0.5, 1]))

    def delay(self) -> float:
        """Hold back the messages of some sensors."""
        return self._spoil(delay=self._draw.uniform(0.01, 0.3))

    def fill_disk(self) -> float:
        """To its last block. No action may start until there is room again."""
        bench, goal = self._bench, self._goal()
        ballast = bench.cell.folder.parent / "ballast"
        try:
            with ballast.open("wb") as file:
                while free := shutil.disk_usage(ballast).free:
                    with suppress(OSError):  # The executor has just taken some.
                        os.posix_fallocate(file.fileno(), ballast.stat().st_size, free)
            self._end(goal)
            refused = bench.do("rest")
            outcome = refused.code, refused.robot_actions, "no room" in refused.message
            require(outcome == (ErrorCode.MEMORY_FAULT, 0, True), f"On a full disk: {refused}")
            return bench.relay.elapsed
        finally:
            ballast.unlink()

    def second_graph(self) -> float:
        """`devrobo up` on the same memory, in another namespace."""
        cell, goal = self._bench.cell, self._goal()
        command = [sys.executable, "-m", "devrobo_cli", "up", cell.scenario_name]
        command += ["--rig", cell.rig_name, "--memory", str(cell.folder), "--namespace", "second"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as second:
            try:
                ended = self._end(goal)
                self._bench.until(lambda: second.poll() is not None, "A second graph has started.")
            finally:
                second.terminate()
            complaint = second.communicate()[1]
        require(second.returncode == 2 and "is locked" in complaint, f"It said: {complaint}")
        return ended

    def flood(self, goals: int) -> float:
        """Several clients at once: goals that are sound, cancelled, too slow and misspelt."""
        kinds: list[dict[str, Any]] = [
            {},
            {"name": "sway", "timeout": 0.5},
            {"cancel": True},
            {"name": "rets"},
        ]

        def send(client: int, draw: random.Random) -> None:
            for _ in range(client, goals, CLIENTS):
                time.sleep(draw.uniform(0, 0.1))
                ending = self._bench.pursue(client=client, **{"name": "rest"} | draw.choice(kinds))
                require(ending.code < ErrorCode.PEER_LOST, f"In a flood: {ending.message}")

        draws = [random.Random(self._draw.random()) for _ in range(CLIENTS)]
        senders = [self._bench.pool.submit(send, *each) for each in enumerate(draws)]
        return max(map(self._end, senders))

    def _goal(self, plays: bool = False) -> Future[Any]:
        """Begin one, and return at a random moment of it."""
        bench, draw = self._bench, self._draw
        if plays or draw.random() < 0.05:
            goal = bench.pool.submit(bench.pursue, SKILL, max_actions=1)
        else:
            goal = bench.pool.submit(bench.pursue, "sway")
        moment = bench.relay.elapsed + draw.uniform(0, GOAL_SECONDS)
        bench.until(lambda: bench.relay.elapsed >= moment or goal.done(), "A goal hangs.", 0.003)
        return goal

    def _search(self) -> Future[bool]:
        """Likewise for the planner, through the executor's own client of it."""

        def plan() -> bool:
            domain = read_domain((EXAMPLES / "planning/dispatch.pddl").read_text())
            problem = read_problem((EXAMPLES / "planning/one_parcel.pddl").read_text(), domain)
            try:
                return bool(self._planner.plan(problem, True, 0, lambda: None).steps)
            except DevroboError:
                return False

        goal = self._bench.pool.submit(plan)
        self._bench.pause(self._draw.uniform(0, 0.3))
        return goal

    def _end(self, goal: Future[Any]) -> float:
        self._bench.result(goal)
        return self._bench.relay.elapsed

    def _kill(self, node: str) -> None:
        process = self._bench.nodes.processes[node]
        self.killed.add(process.pid)
        process.kill()

    def _spoil(self, **how: float) -> float:
        relay, draw, goal = self._bench.relay, self._draw, self._goal()
        topics = draw.sample(relay.topics, draw.randint(1, len(relay.topics)))
        relay.spoiling = Spoiling(tuple(topics), **how)
        self._bench.pause(self._duration())
        relay.spoiling = Spoiling()
        return self._end(goal)

    def _duration(self) -> float:
        draw = self._draw
        return draw.uniform(0.05, 0.5) + SIMULATOR_PATIENCE * (draw.random() < OUTLASTING)
