"""A book and a drawer with no physics, for a real learner. A whole life takes seconds here."""

from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import yaml

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.replay import RememberedModel
from devrobo.perception.estimator import StateEstimator
from devrobo.planning import Planner
from devrobo.robot.arms import Arms
from devrobo.robot.trace import Trace
from devrobo.sim.startup import simulate
from devrobo.skills.learner import Learner

STOWED = None


@dataclass
class Table:
    """The book is turned by so many quarters, and can be grasped at none."""

    book: int | None = 0
    is_open: bool = False
    turn_is_broken: bool = False
    placements: int = 0
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def place(self, state=None):
        self.placements += 1
        self.book = int(state[-1]) if state else int(self.random.integers(4))
        self.is_open = bool(self.random.integers(2))


table = Table()


def felt(kind):
    times = np.linspace(0, 2, 100)
    wrenches = table.random.normal(0, 0.15, (len(times), 12))
    wrenches[:, kind] += 6 * table.random.uniform(0.9, 1.1) * np.sin(np.pi * times / 2) ** 2
    return Trace(times, wrenches)


def find_book():
    if table.book is STOWED:
        raise DevroboError(ErrorCode.OBJECT_NOT_FOUND, "There is no book.")
    return table.book


def slide(arms):
    return felt([0, 1, 2, 6][find_book()])


def poke(arms):
    return felt(0 if not table.is_open else 1 if table.book is not STOWED else 2)


def turn(arms):
    table.book = (find_book() + (not table.turn_is_broken)) % 4


def move_drawer(arms, opens):
    table.is_open = opens


def grasp(arms):
    if find_book():
        raise DevroboError(ErrorCode.FAILED, "The fingers slipped.")


def stow(arms):
    grasp(arms)
    if not table.is_open:
        raise DevroboError(ErrorCode.FAILED, "The drawer is in the way.")
    table.book = STOWED


def succeeds(arms):
    return True


def stay(arms):
    pass


def call(function, **arguments):
    return {"function": f"{__name__}:{function.__name__}", "arguments": arguments}


BOOK_ALONE = {
    "name": "book",
    "park": call(stay),
    "states": dict.fromkeys(f"turned_{quarters}" for quarters in range(4)),
    "sensing": {"slide": call(slide)},
    "behaviours": {"turn": call(turn)},
    "skills": {"grasp": {"basic": call(grasp), "success": call(succeeds)}},
}
BOTH = {
    "name": "both",
    "budget": 800,
    "park": call(stay),
    "sensing": {"slide": call(slide), "poke": call(poke)},
    "behaviours": {
        "turn": call(turn),
        "open": call(move_drawer, opens=True),
        "close": call(move_drawer, opens=False),
    },
    "skills": BOOK_ALONE["skills"] | {"stow": {"basic": call(stow), "success": call(succeeds)}},
    "subjects": {
        "book": ["slide", "turn", "grasp", "stow"],
        "drawer": ["poke", "open", "close", "stow"],
    },
}


def scenario_file(folder, keys):
    (folder / "table.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    return str(folder / "table.yaml")


@contextmanager
def learner_at_table(folder, keys, seed=0):
    table.__init__(random=np.random.default_rng(seed))
    cell = Cell("mujoco", "lwr4", scenario_file(folder, keys), folder / "memory")
    with cell.open_memory() as memory, simulate(cell) as simulation, Planner() as planner:
        parts = memory, StateEstimator(memory), RememberedModel(memory), table, seed
        yield Learner(Arms(simulation.robot), cell.scenario, *parts, planner=planner)
