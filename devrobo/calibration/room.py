"""Whether a path is clear even though the cell is not quite as described."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.calibration.shapes import Shapes

HOME_SLACK = 0.005

Pairs = NDArray[np.bool_]
"""True for some of a room's pairs of shapes."""


@dataclass(frozen=True)
class Margins:
    """How far an arm keeps from each kind of thing.

    Attributes:
        arms: From the other arm, unless one passes over the other by `above`.
        wrists: Between a hand and its own arm.
    """

    table: float
    obstacles: float
    arms: float
    above: float
    wrists: float


class Room:
    """Pairs of shapes keep their margin. A pair that is nearer at home may stay that near.

    Attributes:
        table_pairs: Of an arm and the table.
        arm_pairs: Of one arm and the other.
        hand_pairs: Those of them with a hand in them, whose contact a wrist would feel.
    """

    def __init__(self, shapes: Shapes, margins: Margins, home: Array) -> None:
        arms, hands = (np.concatenate(list(each.values())) for each in (shapes.arms, shapes.hands))
        moving = arms[shapes.model.body_weldid[shapes.model.geom_bodyid[arms]] > 0]
        kinds = (
            (margins.table, [(moving, shapes.table)]),
            (margins.obstacles, [(moving, shapes.obstacles)]),
            (margins.arms, list(combinations(shapes.arms.values(), 2))),
            (
                margins.wrists,
                [(shapes.hands[arm], shapes.behind_wrist(arm)) for arm in shapes.arms],
            ),
        )
        rows = [
            (kind, *pair)
            for kind, (_, groups) in enumerate(kinds)
            for two in groups
            for pair in product(*two)
        ]
        kind, self._pairs = np.array(rows)[:, 0], np.array(rows)[:, 1:]
        self.table_pairs, self.arm_pairs = kind == 0, kind == 2
        self.hand_pairs = self.arm_pairs & np.isin(self._pairs, hands).any(axis=1)
        self._shapes = shapes
        shapes.place(home)
        at_home = np.array([shapes.distance(*pair) for pair in self._pairs.tolist()])
        wanted = np.array([margin for margin, _ in kinds])[kind]
        self._least = np.minimum(wanted, at_home - HOME_SLACK)
        self._above = np.where(self.arm_pairs, margins.above, np.inf)

    def admits(self, path: Array, meant: Pairs | None = None) -> bool:
        """Whether each row of joint positions keeps the margins, but for the pairs `meant`."""
        kept = slice(None) if meant is None else ~meant
        pairs, least, above = self._pairs[kept], self._least[kept], self._above[kept]
        (first, second), everything = pairs.T, np.arange(self._shapes.model.ngeom)
        for positions in path:
            self._shapes.place(positions)
            low, high = self._shapes.boxes(everything)
            apart = np.maximum(low[first] - high[second], low[second] - high[first])
            bounds = np.linalg.norm(apart.clip(min=0), axis=1)
            doubtful = np.flatnonzero((bounds <= least.clip(min=0)) & (apart[:, 2] < above))
            if any(self._shapes.distance(*pairs[row]) < least[row] for row in doubtful):
                return False
        return True
