"""What stacking that ignores shape scores on the tower's goals, with a hand that never errs.

python benchmarks/tower_baseline.py [--goals 120] [--seed N]
"""

import argparse
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
from seeds import fresh_seed

from devrobo.cell import Cell
from devrobo.sim.dealing import lay_for
from devrobo.sim.partner import SimulatedPartner
from devrobo.sim.towers import Towers
from devrobo_cli.demo.goals import deal_goals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--goals", type=int, default=120)
    parser.add_argument("--seed", type=int, default=fresh_seed())
    options = parser.parse_args()

    cell, random = (
        Cell(rig_name="iiwa14", scenario_name="tower"),
        np.random.default_rng(options.seed),
    )
    table = SimpleNamespace(put=lambda items: vars(table).update(towers=Towers(items)))
    partner = SimulatedPartner(cell.scenario, cell.rig, table, random)

    def judge(goal: str, order: list[str] | None = None) -> bool:
        built = table.towers.build(tuple(order)) if order else {}
        return bool(table.towers.reached(goal, partner.items | built))

    def footprint(name: str) -> float:
        item = partner.items[name]
        corners = (item.corners() - item.state.position) @ item.state.rotation
        return float(np.ptp(corners, axis=0)[:2].prod())

    scores = defaultdict(list)
    for goal, start in deal_goals(cell.scenario.fresh_starts, options.goals, random):
        lay_for(goal, start, partner.place, judge)
        shuffled = random.permutation(list(partner.items)).tolist()
        for method, order in (
            ("any order", shuffled),
            ("widest first", sorted(shuffled, key=footprint)[::-1]),
        ):
            scores[method, goal].append(judge(goal, order))
            scores[method, "all"].append(scores[method, goal][-1])
    print(f"Seed {options.seed}")
    for (method, goal), hits in sorted(scores.items()):
        print(f"{method}, {goal}: {sum(hits)}/{len(hits)}")


if __name__ == "__main__":
    main()
