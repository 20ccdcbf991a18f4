"""Starts the simulation that a user chose, with its window if one is wanted."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from devrobo.cell import Cell
from devrobo.robot.protocol import Reading
from devrobo.sim.simulation import Simulation, open_physics
from devrobo.sim.viewer import LiveView


@contextmanager
def simulate(cell: Cell) -> Iterator[Simulation]:
    """A running simulation of a cell. Gazebo has a window of its own."""
    own_window = cell.gui and cell.backend == "gazebo"
    rig, scenario = cell.rig, cell.scenario
    with ExitStack() as stack:
        physics = open_physics(cell.backend, rig.as_built, own_window, cell.world)
        simulation = stack.enter_context(Simulation(rig, scenario, physics, cell.seed))
        if cell.gui and not own_window:
            stack.enter_context(closing(LiveView(simulation, cell.rig_name, cell.scenario_name)))
        yield simulation


def speed_limit(seconds_a_period: float) -> Callable[[Reading], None]:
    """An onlooker that slows a simulation in this process down."""
    due = 0.0

    def wait(_: Reading) -> None:
        nonlocal due
        now = time.monotonic()
        due = max(due + seconds_a_period, now)
        time.sleep(due - now)

    return wait
