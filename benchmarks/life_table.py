"""Whether each action of the life table does its one thing, from every layout, beside a tower.

python benchmarks/life_table.py [--actions stow_book] [--books spine_right] [--rounds 1] [--seed 1]

Each trial has a new book, cabinet and five toys, of which the firm ones form a tower. With
--stops, each action is stopped at a random moment instead, and the arms must then park harmlessly.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
from rows import heading, line
from seeds import fresh_seed

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.trace import Felt
from devrobo.sim.eyes import simulated_look
from devrobo.sim.life_goals import DRAWERS, GRASPABLE, ORIENTATIONS, STOWED
from devrobo.sim.simulation import Simulation
from devrobo.sim.startup import simulate
from devrobo.sim.towers import Towers
from devrobo.skills.parking import rise_and_go_home

QUARTERS = {"turn_90": 1, "turn_180": 2, "turn_270": 3}
FIRM = [0, 2, 4]  # Kinds of toy. The others would roll off a tower by themselves, in time.
UNMOVED, AT_HOME = 0.005, 0.03


def expected(action: str, book: str, drawer: str) -> tuple[str, str, bool]:
    """How the book and the drawer should lie afterwards, and whether a skill should succeed."""
    succeeds = book == GRASPABLE and (action == "grasp_book" or drawer == "open")
    if action in QUARTERS and book != STOWED:
        book = ORIENTATIONS[(ORIENTATIONS.index(book) + QUARTERS[action]) % 4]
    if action == "stow_book" and succeeds:
        book = STOWED
    return book, {"open_drawer": "open", "close_drawer": "closed"}.get(action, drawer), succeeds


class Bench:
    """Each trial gives what went wrong, or nothing."""

    def __init__(self, cell: Cell, simulation: Simulation) -> None:
        self.scenario, self.simulation = cell.scenario, simulation
        self.arms = Arms(simulation.robot, simulated_look(simulation, cell.seed))

    def lay(self, start: str) -> None:
        """Place these layouts, and pile the toys that do not roll."""
        partner = self.simulation.partner
        assert partner.place(start)
        toys = {name: item for name, item in partner.items.items() if name.startswith("toy")}
        kinds = {name: int(partner.specimens[name]["kind"]) for name in toys}
        order = [name for kind in FIRM for name in toys if kinds[name] == kind] or ["toy_1"]
        foot = toys[order[0]].state.position
        pile = {
            name: item.at(replace(item.state, position=item.state.position + foot))
            for name, item in Towers(toys).build(tuple(order)).items()
        }
        self.simulation.physics.put(partner.items | pile)
        self.arms.tare()
        self._toys = self._toy_positions()

    def trial(self, action: str, book: str, drawer: str) -> str:
        """Do an action where the book and the drawer lie so."""
        *layouts, succeeds = expected(action, book, drawer)
        is_gone = book == STOWED and action in self.scenario.subjects["book"]
        try:
            self.scenario.behaviour(action)(self.arms)
            fault = "it found a book" * is_gone
            if skill := self.scenario.skills.get(action):
                verdicts = skill.success(self.arms), self.holds(action)
                fault = fault or f"claim and ruling {verdicts}" * (verdicts != (succeeds,) * 2)
        except DevroboError as error:
            fault = "" if is_gone and error.code is ErrorCode.OBJECT_NOT_FOUND else str(error)
        parking = self._park()
        return fault or parking or " ".join(f"not {n}" for n in layouts if not self.holds(n))

    def stopped(self, action: str, seconds: float) -> str:
        """Stop an action after this long, unless it has ended. The book must end lying flat."""
        deadline = self.simulation.robot.latest.time + seconds

        def stop(felt: Felt) -> None:
            if felt[0] >= deadline:
                raise DevroboError(ErrorCode.STOPPED, "Stop.")

        try:
            with self.arms.watched_by(stop):
                self.scenario.behaviour(action)(self.arms)
                self.scenario.park(self.arms)
        except DevroboError as error:
            if error.code not in (ErrorCode.STOPPED, ErrorCode.OBJECT_NOT_FOUND):
                return self._park() or str(error)
        fault, book = self._park(), self.simulation.physics.object_states()["book"]
        lies = book.rotation[2, 2] > 0.99 and np.allclose(book.position, [0.5, 0, 0], atol=0.2)
        return fault or "the book is astray" * (not (lies or self.holds(STOWED)))

    def holds(self, name: str) -> bool:
        """The referee's ruling."""
        return self.simulation.referee.judge(name).success

    def _park(self) -> str:
        self.arms.take_over()
        try:
            self.scenario.park(self.arms)
        except DevroboError as error:
            self.simulation.physics.put({})
            self.arms.take_over()
            rise_and_go_home(self.arms)
            raise error from None
        if np.abs(self.simulation.robot.latest.positions - self.arms.rig.home).max() > AT_HOME:
            return "not at home"
        return "a toy moved" * bool(np.abs(self._toy_positions() - self._toys).max() > UNMOVED)

    def _toy_positions(self) -> np.ndarray:
        states = self.simulation.physics.object_states()
        return np.array([state.position for name, state in states.items() if "toy" in name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", nargs="+")
    parser.add_argument("--books", nargs="+", default=[*ORIENTATIONS, STOWED])
    parser.add_argument("--drawers", nargs="+", default=DRAWERS)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--stops", type=float, nargs=2, help="between these seconds of robot time")
    parser.add_argument("--seed", type=int, default=fresh_seed())
    options = parser.parse_args()
    cell, results = Cell(scenario_name="life", seed=options.seed), defaultdict(list)
    random = np.random.default_rng(cell.seed)
    cases = product(options.actions or cell.scenario.names, options.books, options.drawers)
    print(f"Seed {cell.seed}")
    with simulate(cell) as simulation:
        bench = Bench(cell, simulation)
        for action, book, drawer in [*cases] * options.rounds:
            bench.lay(f"{book} {drawer} five")
            began, seconds = time.process_time(), random.uniform(*options.stops or (0, 0))
            try:
                fault = (
                    bench.stopped(action, seconds) if seconds else bench.trial(action, book, drawer)
                )
            except DevroboError as error:
                fault = f"parking: {error}"
            results[action].append((not fault, time.process_time() - began))
            if fault:
                print(f"{action}, {book}, {drawer}, {seconds:.1f} s: {fault}", flush=True)
    print(heading("Action", "Right", "Processor seconds"))
    for action, trials in results.items():
        right, spent = np.sum(trials, axis=0)
        print(line(f"`{action}`", f"{right:.0f}/{len(trials)}", f"{spent / len(trials):.2f}"))


if __name__ == "__main__":
    main()
