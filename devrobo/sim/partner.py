"""The playing partner, who places the objects as a person would and tells the robot nothing."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from devrobo.arrays import Array
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import from_rpy
from devrobo.sim.items import Item, ObjectState, anchor, quaternion
from devrobo.sim.physics import Reach
from devrobo.skills.props import Specimen, draw
from devrobo.skills.staging import Group, Staging, fresh

ROOM_BESIDE, ROOM_ABOVE = 0.03, 0.02  # Between an object and a fingertip.
STRONGEST_PUSH, LONGEST_PUSH = 1000, 3600


class SimulatedPartner:
    """Brings new specimens of the objects each time, and never lays one on a hand.

    Attributes:
        placements: How many there have been.
        specimens: What was drawn for each object that was placed last.
        items: Those objects, as they were laid.
    """

    def __init__(
        self, staging: Staging, rig: Rig, reach: Reach, random: np.random.Generator
    ) -> None:
        self._staging, self._rig, self._reach, self._random = staging, rig, reach, random
        self._kinematics = Kinematics(rig.as_built)
        self._positions, self._time = rig.home, 0.0
        self._waiting: tuple[dict[str, Specimen], dict[str, Item]] | None = None
        self._push_ends: dict[str, float] = {}
        self.placements = 0
        self.specimens: dict[str, Specimen] = {}
        self.items: dict[str, Item] = {}

    def place(self, state: str | None = None) -> bool:
        """Lay the objects out. False if that must wait until the hands have left.

        `state` names a state, or layouts with spaces between them. The rest are drawn.
        """
        named = self._staging.named(state or "")
        self._waiting = self._draw([self._pick(g, named) for g in self._staging.groups.values()])
        self.watch(self._positions, self._time)
        return self._waiting is None

    def push(self, link: str, force: ArrayLike, seconds: float) -> None:
        """Push a link of the robot with a world-frame force, for this much robot time from now."""
        if link not in self._rig.model.links:
            raise UnknownNameError("link", link, self._rig.model.links)
        vector = np.array(force, dtype=float)
        if vector.shape != (3,) or not np.linalg.norm(vector) <= STRONGEST_PUSH:
            raise BadInputError(f"A push is three numbers, of at most {STRONGEST_PUSH} N in all.")
        if not 0 < seconds <= LONGEST_PUSH:
            raise BadInputError(f"A push lasts more than 0 and at most {LONGEST_PUSH} seconds.")
        self._reach.push(link, vector)
        self._push_ends[link] = self._time + seconds - self._rig.period / 2

    def watch(self, positions: Array, time: float) -> None:
        """See where the robot's joints are now, and do whatever was waiting for this moment."""
        self._positions, self._time = positions, time
        for link in [link for link, end in self._push_ends.items() if end <= time]:
            del self._push_ends[link]
            self._reach.push(link, np.zeros(3))
        if self._waiting and not any(map(self._hand_in_the_way, self._waiting[1].values())):
            (self.specimens, self.items), self._waiting = self._waiting, None
            self._reach.put(self.items)
            self.placements += 1

    def _pick(self, group: Group, named: list[str]) -> str:
        if chosen := [name for name in named if name in group]:
            return chosen[0]
        return fresh(group)[self._random.integers(len(fresh(group)))]

    def _draw(self, names: list[str]) -> tuple[dict[str, Specimen], dict[str, Item]]:
        random, specimens = self._random, {}
        items: dict[str, Item] = {}
        for name, layout in self._staging.arrangement(names).items():
            prop = self._staging.objects[name]
            specimens[name] = draw(prop.spreads, random)
            offset = np.append(random.uniform(-1, 1, 2) * layout.position_scatter, 0)
            yaw = layout.yaw + random.uniform(-1, 1) * layout.yaw_scatter
            origin, axes = anchor(items, layout.relative_to)
            position = origin + axes @ (offset + layout.position)
            turn = quaternion(axes @ from_rpy((layout.roll, layout.pitch, yaw)))
            pose = ObjectState(position, turn, draw(layout.joints, random))
            item = Item(prop.describe(specimens[name]), pose, prop.fixed)
            if layout.roll or layout.pitch:
                sunk = np.array([0, 0, position[2] - item.lowest()])
                item = item.at(replace(pose, position=position + sunk))
            items[name] = item
        return specimens, items

    def _hand_in_the_way(self, item: Item) -> bool:
        corners = item.corners()
        centre = (corners.min(axis=0) + corners.max(axis=0))[:2] / 2
        radius = np.linalg.norm(corners[:, :2] - centre, axis=1).max() + ROOM_BESIDE
        top = corners[:, 2].max() + ROOM_ABOVE
        tips = (
            self._kinematics.pose(self._positions, name, tip)[0]
            for name, arm in self._rig.arms.items()
            for tip in arm.hand.tips
        )
        return any(tip[2] < top and np.linalg.norm(tip[:2] - centre) < radius for tip in tips)
