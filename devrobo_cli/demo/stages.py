"""Where the experiment runs: in this process, or on the node graph."""

import gc
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from devrobo.cell import Cell
from devrobo.life.showing import show
from devrobo.memory.replay import RememberedModel
from devrobo.memory.writer import MemoryWriter
from devrobo.planning import Planner
from devrobo.robot.arms import Arms
from devrobo.sim.eyes import simulated_look
from devrobo.sim.film import Film
from devrobo.sim.referee import Verdict
from devrobo.sim.simulation import Simulation
from devrobo.sim.startup import simulate, speed_limit
from devrobo.skills.achieving import achieve
from devrobo.skills.ending import Ending
from devrobo.skills.learner import Learner

T = TypeVar("T")


@dataclass(frozen=True)
class Stage:
    """The robot, its partner and the referee.

    Attributes:
        simulation: There in one process alone, as is `learner`.
        spread: Stands in for `each`, where there are workers.
    """

    do: Callable[..., Ending]
    play: Callable[..., Ending]
    place: Callable[[str], object]
    judge: Callable[[str], Verdict]
    achieve: Callable[..., Ending]
    show: Callable[..., Ending]
    simulation: Simulation | None = None
    learner: Learner | None = None
    spread: Callable[[Iterable[Callable[["Stage"], Any]]], Iterator[Any]] | None = None

    def each(self, trials: Iterable[Callable[["Stage"], T]]) -> Iterator[T]:
        """Run trials that each lay out their own start, and give their results in order."""
        return self.spread(trials) if self.spread else (trial(self) for trial in trials)


def open_stage(cell: Cell, in_process: bool) -> AbstractContextManager[Stage]:
    """Start all that the experiment needs."""
    return _in_process(cell) if in_process else _on_nodes(cell)


@contextmanager
def _in_process(cell: Cell) -> Iterator[Stage]:
    with cell.open_memory() as memory, stage_over(cell, memory) as stage:
        gc.freeze()  # Spares each full collection all that was imported.
        yield stage


@contextmanager
def stage_over(cell: Cell, memory: MemoryWriter) -> Iterator[Stage]:
    """A new simulation in this process, whose robot has this memory."""
    from devrobo.perception.estimator import StateEstimator

    with simulate(cell) as simulation, Planner(cell.folder) as planner:
        if cell.top_speed:
            simulation.robot.onlookers.append(speed_limit(cell.rig.period / cell.top_speed))
        estimator, model = StateEstimator(memory), RememberedModel(memory)
        look = simulated_look(simulation, cell.seed) if cell.rig.camera else None
        arms, partner = Arms(simulation.robot, look), simulation.partner
        learner = Learner(
            arms, cell.scenario, memory, estimator, model, partner, cell.seed, planner=planner
        )
        judge, goals = simulation.referee.judge, (partial(achieve, learner), partial(show, learner))
        yield Stage(
            learner.perform, learner.play, partner.place, judge, *goals, simulation, learner
        )


@contextmanager
def _on_nodes(cell: Cell) -> Iterator[Stage]:
    from devrobo_cli.terminal import attended
    from devrobo_msgs.srv import Judge
    from devrobo_nodes import names
    from devrobo_nodes.graph import describe
    from devrobo_nodes.supervisor import Supervisor

    def judge(skill: str) -> Verdict:
        reply = client.call(Judge, names.JUDGE, skill=skill)
        specimen = json.loads(reply.specimens)
        film = Film(specimen, np.reshape(reply.frames, (max(1, reply.frame_count), -1)))
        return Verdict(reply.success, reply.placements, reply.robot_time, film)

    # A namespace of its own, so that it can run beside any other graph.
    graph = describe(cell, f"{names.DEFAULT_NAMESPACE}_demo_{os.getpid()}")
    with Supervisor(graph) as nodes, attended(graph.namespace, False, check=nodes.check) as client:
        client.status()
        yield Stage(client.do, client.play, client.place, judge, client.achieve, client.show)
