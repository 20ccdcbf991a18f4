"""Where on the table the book may lie: fetches a new one, at any yaw, from each point of a grid.

python benchmarks/book_reach.py [--rig iiwa14] [--tries 2] [--seed 1]

Each cell shows how many were brought square onto the workplace. A dot marks one where all others
were refused as out of reach, with no contact; a `!` one where anything else went wrong.
"""

import argparse

import numpy as np
from seeds import fresh_seed

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.rig import DEFAULT_RIG
from devrobo.robot.rotations import from_rpy, to_rpy
from devrobo.sim.eyes import simulated_look
from devrobo.sim.items import Item, ObjectState, quaternion
from devrobo.sim.simulation import Simulation
from devrobo.sim.startup import simulate
from devrobo.skills.props import draw
from devrobo.skills.scenario import Scenario

AHEAD = np.linspace(0.68, 0.38, 6)
ASIDE = np.linspace(0.24, -0.24, 7)
CENTRE = (0.44, 0, 0)
NEAR, SQUARE = 0.02, np.radians(5)


def fetch(simulation: Simulation, arms: Arms, scenario: Scenario, book: Item) -> str:
    """Nothing for a book that was fetched, or else the mark for what happened."""
    simulation.physics.put({"book": book})
    try:
        arms.tare()
        scenario.sensing["press"](arms)
    except DevroboError as error:
        return "." if error.code is ErrorCode.UNSAFE_MOTION else "!"
    else:
        end = simulation.physics.object_states()["book"]
        skew = (to_rpy(end.rotation)[2] + np.pi / 4) % (np.pi / 2) - np.pi / 4
        return "" if np.linalg.norm(end.position - CENTRE) < NEAR and abs(skew) < SQUARE else "!"
    finally:
        simulation.physics.put({})
        scenario.park(arms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rig", default=DEFAULT_RIG)
    parser.add_argument("--tries", type=int, default=2, help="at each point")
    parser.add_argument("--seed", type=int, default=fresh_seed())
    options = parser.parse_args()
    cell = Cell(rig_name=options.rig, seed=options.seed)
    prop, random = cell.scenario.objects["book"], np.random.default_rng(cell.seed)

    def book_at(x: float, y: float) -> Item:
        turn = quaternion(from_rpy([0, 0, random.uniform(-np.pi, np.pi)]))
        pose = ObjectState(np.array([x, y, 0]), turn)
        return Item(prop.describe(draw(prop.spreads, random)), pose)

    print(f"Seed {cell.seed}\n\n| x \\ y | {' | '.join(f'{y:.2f}' for y in ASIDE)} |")
    print("|---" * (len(ASIDE) + 1) + "|")
    with simulate(cell) as simulation:
        arms = Arms(simulation.robot, simulated_look(simulation, cell.seed))
        for x in AHEAD:
            cells = []
            for y in ASIDE:
                books = (book_at(x, y) for _ in range(options.tries))
                marks = [fetch(simulation, arms, cell.scenario, book) for book in books]
                cells.append(f"{marks.count('')}{'!' if '!' in marks else max(marks)}")
            print(f"| {x:.2f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
