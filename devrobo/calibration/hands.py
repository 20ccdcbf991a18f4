"""Touches one hand with the other. Held crosswise, they meet in spite of a large error."""

from dataclasses import dataclass
from itertools import product
from math import atan2, pi, radians

import numpy as np

from devrobo.arrays import Array
from devrobo.calibration.belief import UP, Belief, Stroke, Way, leaning, level
from devrobo.calibration.probe import CREEP
from devrobo.robot.rotations import rotation_matrix

HEIGHTS = (0.27, 0.21, 0.34)
LEANS = np.radians([0, 20, 35])  # Of the second hand towards the first, which eases its wrist.
BACK_STEP = 0.025
MOST_BACK_STEPS = 8
LIFT = 0.2
FINGERTIPS = 0.18  # Shares of a hand's length, from its tip.
FINGERS = 0.25
PALM = 0.8


@dataclass(frozen=True)
class Crossing:
    """The first arm holds its hand level. The second points down, and comes at it.

    Attributes:
        bearing: Of the stroke, from the direction in which the level hand points.
        turn: Of both hands, from the line between their homes.
        place: The point on the table under the crossing.
        past: How far the level hand reaches past the crossing.
        below: How far the other reaches below it.
    """

    bearing: float
    turn: float
    place: Array
    past: float
    below: float


class Meeting:
    """The strokes between a rig's two hands, halfway between their homes.

    Attributes:
        middle: That point, on the table.
        aside: The direction along the table that is square to the line between the homes.
    """

    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        self._held, self._moving = arms = belief.rig.arms
        first, second = (belief.tip(belief.rig.home, arm).position * (1 - UP) for arm in arms)
        self._heading = atan2(second[1] - first[1], second[0] - first[0])
        self._held_length, self._moving_length = (belief.reach(arm)[2] for arm in arms)
        self.middle, self.aside = (first + second) / 2, level(self._heading + pi / 2)

    def broadside(self) -> list[Stroke]:
        """At both sides of the level hand, so far back that no error lets it pass the tip."""
        past = self._belief.margins.arms + CREEP
        below = FINGERTIPS * self._moving_length  # This keeps the wrist high above the other.
        return self._strokes(
            [Crossing(side * pi / 2, 0, self.middle, past, below) for side in (1, -1)]
        )

    def end_on(self) -> list[Stroke]:
        """With the palm onto the level hand's fingertips, which must be lined up by now."""
        return self._strokes([Crossing(pi, 0, self.middle, 0, PALM * self._moving_length)])

    def fingers(self, along: float, aside: float) -> list[Stroke]:
        """Finger across finger, from both sides at three headings, this far from the middle."""
        place = self.middle + along * level(self._heading) + aside * self.aside
        past, below = FINGERS * self._held_length, FINGERS * self._moving_length
        return self._strokes(
            [
                Crossing(side * pi / 2, radians(turn), place, past, below)
                for side in (1, -1)
                for turn in (-30, 0, 30)
            ]
        )

    def _strokes(self, crossings: list[Crossing]) -> list[Stroke]:
        """Those that are safe in some stance."""
        stances = list(product(LEANS, HEIGHTS))
        tries = ((self._stroke(each, *stance) for stance in stances) for each in crossings)
        return [stroke for some in tries if (stroke := next(filter(None, some), None))]

    def _stroke(self, crossing: Crossing, lean: float, height: float) -> Stroke | None:
        belief, heading = self._belief, self._heading + crossing.turn
        turned, ahead = rotation_matrix(crossing.turn * UP), level(heading + crossing.bearing)
        held = turned @ leaning(self._heading, pi / 2) @ belief.upright(self._held)
        moving = turned @ leaning(self._heading + pi, lean) @ belief.upright(self._moving)
        place, margin = crossing.place + height * UP, belief.margins.arms
        below = crossing.below * moving[:, 2]
        for apart in margin + BACK_STEP * np.arange(1, MOST_BACK_STEPS + 1):
            meet = place + (apart - margin) / 2 * ahead  # The stroke's middle is the easiest reach.
            tips = meet + crossing.past * level(heading), meet - apart * ahead + below
            holding = belief.posed(belief.rig.home, self._held, tips[0], held)
            if holding is None:
                return None
            start = belief.posed(holding, self._moving, tips[1], moving)
            if start is not None and belief.room.admits(start[None]) and (way := self._way(start)):
                return self._through(way, apart, ahead)
        return None

    def _through(self, way: Way, apart: float, ahead: Array) -> Stroke | None:
        """The links keep their margin up to the crossing. Only an error takes the hand further."""
        belief, arm = self._belief, self._moving
        onto = belief.shapes.links(np.concatenate(list(belief.shapes.arms.values())))
        if not belief.stroke(arm, way, apart * ahead, onto, belief.room.hand_pairs):
            return None
        travel = (apart + belief.margins.arms + CREEP) * ahead
        return belief.stroke(arm, way, travel, onto, belief.room.arm_pairs)

    def _way(self, start: Array) -> Way | None:
        """Both arms at once, or one after the other; directly, or coming down from above."""
        belief = self._belief
        home, tip = belief.rig.home, belief.tip(start, self._moving)
        above = belief.posed(start, self._moving, tip.position + LIFT * UP, tip.rotation)
        is_moving = np.isin(belief.rig.joints, belief.rig.arms[self._moving].joints)
        for ending in [[start]] if above is None else [[start], [above, start]]:
            firsts = np.where(is_moving, ending[0], home), np.where(is_moving, home, ending[0])
            for way in (ending, *([first, *ending] for first in firsts)):
                if belief.is_clear([home, *way]):
                    return way
        return None
