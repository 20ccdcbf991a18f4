"""The referee's definitions of the stacking goals, and its search for the best piles."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import permutations

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.sim.items import Item, ObjectState
from devrobo.sim.mujoco_model import add_objects, table_spec

GOALS = "tallest", "compact", "inside"
TOLERANCE = 0.05
# No hand centres exactly, so nothing may balance. These are taken in turn, and lie 2 mm apart.
MISPLACEMENTS = np.array([[0, 0], [0.0014, 0.0014], [0.0019, -0.0005]])
DROP = 0.001
GLANCE_SECONDS = 0.6
GLANCES = 5  # What balances on a lying cylinder may take two seconds to topple.
STILL, SLOW = 0.0002, 0.02  # Speeds: of what needs no more watching, and of what may merely rock.
ROCKED = 0.02  # Radians. What tilts more, as on a ball that a cup holds, is no firm ground.
ASTRAY = 0.02  # An object whose centre is further than this from a pile's axis is not in it.
ON_FLOOR = 0.008  # From the underside of a cup.
MOST_OBJECTS = 6

Order = tuple[str, ...]


class Towers:
    """What can be built from some objects, each kept the way up that it was laid.

    Orders are tried in MuJoCo, whatever the backend. Each object is let go just above the pile,
    2 mm off the last one. An order that falls is not extended.

    Args:
        glances: For how many of `GLANCE_SECONDS` a pile is watched while it moves at all.
    """

    def __init__(self, items: Mapping[str, Item], glances: int = GLANCES) -> None:
        if not 0 < len(items) <= MOST_OBJECTS:
            raise DevroboError(
                ErrorCode.UNSOLVABLE, f"The referee judges piles of 1 to {MOST_OBJECTS} objects."
            )
        self._items, self._glances = items, glances
        self._heights = {name: _span(item)[1] - _span(item)[0] for name, item in items.items()}
        self._settled = cache(self._settle)

    def reached(self, goal: str, now: Mapping[str, Item]) -> bool:
        """Whether the objects, as they are now, meet a goal. Raises if no arrangement could."""
        if goal == "inside":
            self._require(self._nests, "None of these objects fits into another.")
            return any(_is_inside(now[a], now[b]) for a, b in permutations(now, 2))
        if goal == "compact":
            self._require(self.lowest < np.inf, "These objects cannot all be in one pile.")

        def will_do(pile: dict[str, Item]) -> bool:
            if goal == "tallest":
                return _height(pile) >= (1 - TOLERANCE) * self.tallest
            return len(pile) == len(now) and _height(pile) <= (1 + TOLERANCE) * self.lowest

        return any(will_do(pile) and self._left_alone(pile) for pile in _piles(now))

    @cached_property
    def tallest(self) -> float:
        """The height of the tallest stable pile of any of the objects."""
        best = 0.0

        def search(order: Order, height: float) -> None:
            nonlocal best
            best = max(best, height)
            reach = height + sum(self._heights[n] for n in self._items if n not in order)
            for longer, higher in self._extensions(order):
                search(longer, higher)
                if reach <= best * (1 + TOLERANCE / 5):  # Contacts sink a little.
                    return

        search((), 0.0)
        return best

    @cached_property
    def lowest(self) -> float:
        """The height of the lowest stable pile of all the objects, or infinity if there is none."""
        # Piles of the same objects that end alike are alike for what follows: keep the lowest.
        level: dict[object, tuple[float, Order]] = {(): (0.0, ())}
        for _ in self._items:
            orders, level = [order for _, order in level.values()], {}
            for order in orders:
                for longer, height in self._extensions(order):
                    key = frozenset(longer), self._summit(longer)
                    level[key] = min(level.get(key, (np.inf, ())), (height, longer))
        return min((height for height, _ in level.values()), default=np.inf)

    def build(self, order: Order) -> dict[str, Item]:
        """The objects after those of an order are stacked, as far as that stands."""
        piles = (self._pile(order[:count]) for count in range(len(order), 0, -1))
        pile, _ = next(each for each in piles if each)
        return pile

    @cached_property
    def _nests(self) -> bool:
        piles = ((self._pile((b, a)), a, b) for a, b in permutations(self._items, 2))
        return any(pile and _is_inside(pile[0][a], pile[0][b]) for pile, a, b in piles)

    def _extensions(self, order: Order) -> Iterator[tuple[Order, float]]:
        for name in self._items:
            if name not in order and (pile := self._pile((*order, name))):
                yield (*order, name), pile[1]

    def _summit(self, order: Order) -> Order:
        """The end of an order that the next object can meet: from the last firm one on top."""
        for count in range(len(order), 1, -1):
            lower, upper = self._pile(order[: count - 1]), self._pile(order[:count])
            if lower and upper:
                name = order[count - 1]
                laid, lying = self._items[name].state, upper[0][name].state
                level = laid.rotation[2] @ lying.rotation[2] > np.cos(ROCKED)
                if level and upper[1] - lower[1] > self._heights[name] - 2 * DROP:
                    return order[count - 1 :]
        return order

    def _pile(self, order: Order) -> tuple[dict[str, Item], float] | None:
        """An order's objects at rest and their height, or None if it does not stand.

        Only its summit is simulated, so that orders share their trials.
        """
        if len(order) == 1:
            return self._settled(order)
        if (below := self._pile(order[:-1])) is None:
            return None
        summit = self._summit(order[:-1])
        before, after = self._settled(summit), self._settled((*summit, order[-1]))
        if before is None or after is None:
            return None
        lift = np.array([0, 0, below[1] - before[1]])
        raised = {name: _moved(item, lift) for name, item in after[0].items()}
        return below[0] | raised, after[1] + lift[2]

    def _settle(self, order: Order) -> tuple[dict[str, Item], float] | None:
        *rest, last = order
        item = self._items[last]
        item = _moved(item, -np.append(item.state.position[:2], _span(item)[0]))
        if not rest:
            return {last: item}, self._heights[last]
        if (below := self._settled(tuple(rest))) is None:
            return None
        aside = MISPLACEMENTS[len(rest) % len(MISPLACEMENTS)]
        return self._left_alone(below[0] | {last: _moved(item, np.append(aside, below[1] + DROP))})

    def _left_alone(self, pile: dict[str, Item]) -> tuple[dict[str, Item], float] | None:
        """A pile once it has come to rest, and its height. None if it does not stand."""
        data = mujoco.MjData(add_objects(table_spec(), pile).compile())
        for _ in range(self._glances):
            mujoco.mj_step(data.model, data, round(GLANCE_SECONDS / data.model.opt.timestep))
            if not STILL < (speed := np.abs(data.qvel.reshape(-1, 6)[:, :3]).max()) < SLOW:
                break
        poses = {name: data.joint(f"{name}/").qpos.copy() for name in pile}
        after = {name: pile[name].at(ObjectState(at[:3], at[3:])) for name, at in poses.items()}
        stands = speed < SLOW and any(len(each) == len(pile) for each in _piles(after))
        return (after, _height(after)) if stands else None

    @staticmethod
    def _require(possible: bool, why_not: str) -> None:
        if not possible:
            raise DevroboError(ErrorCode.UNSOLVABLE, why_not)


def _moved(item: Item, offset: Array) -> Item:
    return item.at(replace(item.state, position=item.state.position + offset))


def _span(item: Item) -> tuple[float, float]:
    return item.lowest(), -item.lowest(-1)


def _centre(item: Item) -> Array:
    corners = item.corners()
    return np.asarray((corners.min(axis=0) + corners.max(axis=0)) / 2)


def _piles(items: Mapping[str, Item]) -> list[dict[str, Item]]:
    """The objects about each one's axis."""
    centres = {name: _centre(item)[:2] for name, item in items.items()}
    return [
        {name: items[name] for name in items if np.linalg.norm(centres[name] - axis) < ASTRAY}
        for axis in centres.values()
    ]


def _height(pile: Mapping[str, Item]) -> float:
    return float(np.ptp([_span(item) for item in pile.values()]))


def _is_inside(inner: Item, outer: Item) -> bool:
    apart = np.linalg.norm((_centre(inner) - _centre(outer))[:2])
    return bool(apart < ASTRAY and 0 < _span(inner)[0] - _span(outer)[0] < ON_FLOOR)
