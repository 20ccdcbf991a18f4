"""The referee, who scores tests and benchmarks from the simulator's truth."""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from math import atan2, tau

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.robot.protocol import Reading
from devrobo.sim.film import FRAME_SECONDS, Film
from devrobo.sim.items import Item, anchor
from devrobo.sim.partner import SimulatedPartner
from devrobo.sim.physics import Physics
from devrobo.sim.robot import SimulatedRobot
from devrobo.sim.towers import GOALS, Towers
from devrobo.skills.scenario import Scenario
from devrobo.skills.staging import Condition, within

LONGEST_FILM = 900
HOME_TOLERANCE = 0.05


@dataclass(frozen=True)
class Verdict:
    """Whether a skill's goal holds now, with the tallies so far and the film of this start."""

    success: bool
    placements: int
    robot_time: float
    film: Film


class Referee:
    """Watches the scene. Nothing that it sees reaches the robot."""

    def __init__(
        self, scenario: Scenario, robot: SimulatedRobot, physics: Physics, partner: SimulatedPartner
    ) -> None:
        self._scenario, self._robot, self._physics, self._partner = (
            scenario,
            robot,
            physics,
            partner,
        )
        self._frames: deque[Array] = deque(maxlen=LONGEST_FILM)
        self._filmed_placement = 0
        self._next_frame = 0.0
        self._towers = lru_cache(1)(lambda placement: Towers(_stackable(partner.items)))
        robot.onlookers.append(self._watch)

    def judge(self, skill: str) -> Verdict:
        """Rule on a skill, or on layouts and a stacking goal with spaces between them."""
        laid, truth = self._partner.items, self._physics.object_states()
        items = {name: laid[name].at(truth[name]) for name in laid if name in truth}
        parts = [skill] if skill in self._scenario.skills else skill.split() or [skill]
        rulings = [self._rule(part, items) for part in parts]  # Each, since one may be impossible.
        film = Film(self._partner.specimens, np.array(self._frames))
        return Verdict(all(rulings), self._partner.placements, self._robot.latest.time, film)

    def frame(self) -> Array | None:
        """The scene as a row of a film, or None if its objects are not the partner's."""
        if (truth := self._physics.object_states()).keys() != self._partner.items.keys():
            return None
        return np.concatenate([self._robot.latest.positions, *(s.row for s in truth.values())])

    def _rule(self, part: str, items: dict[str, Item]) -> bool:
        scenario = self._scenario
        judged = scenario.preparations | scenario.skills
        if part in GOALS and part not in judged:
            return self._towers(self._partner.placements).reached(part, _stackable(items))
        if not (ruling := (judged.get(part) or scenario.skill(part)).referee):
            raise BadInputError(f"The referee cannot judge {part}. Give it a `referee:` key.")
        return all(_holds(condition, name, items) for name, condition in ruling.items())

    def _watch(self, reading: Reading) -> None:
        if reading.time < self._next_frame:
            return
        self._next_frame = reading.time + FRAME_SECONDS - self._robot.rig.period / 2
        if self._filmed_placement != self._partner.placements:
            self._filmed_placement = self._partner.placements
            self._frames.clear()
        # The film begins once the arms have left their last pose behind.
        home = self._robot.rig.home
        begun = bool(self._frames) or np.abs(reading.positions - home).max() < HOME_TOLERANCE
        if begun and (frame := self.frame()) is not None:
            self._frames.append(frame)


def _stackable(items: dict[str, Item]) -> dict[str, Item]:
    """The stacking goals are about what is loose and has no joints."""
    return {name: item for name, item in items.items() if not (item.fixed or item.joints)}


def _holds(condition: Condition, name: str, items: dict[str, Item]) -> bool:
    other = (condition.relative_to or name).partition("/")[0]
    if name not in items or other not in items:
        return False
    state, (origin, axes) = items[name].state, anchor(items, condition.relative_to)
    position = (state.position - origin) @ axes
    tilt = np.arccos(np.clip(state.rotation[2, 2], -1, 1))
    (x, y, _), (first, last) = state.rotation[:, 0] @ axes, condition.yaw
    return (
        (atan2(y, x) - first) % tau <= last - first
        and all(map(within, position, (condition.x, condition.y, condition.z)))
        and all(within(state.joints[joint], ends) for joint, ends in condition.joints.items())
        and within(tilt, (None, condition.max_tilt))
    )
