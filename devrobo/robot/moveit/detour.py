"""From a request to a few waypoints that `Clearance` accepts, with a planner in between."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError, DevroboError
from devrobo.robot.checks import RANGE_SLACK, unsafe
from devrobo.robot.clearance import Clearance, Held
from devrobo.robot.moveit.scene import PADDING, Scene, padded
from devrobo.robot.moveit.shortening import knots, shorten
from devrobo.robot.rotations import rotation_matrix

SIDESTEPS = np.geomspace(0.01, 0.2, 400)  # The most that a joint turns, try by try.
LARGEST_BOX = 10.0


class Space(Protocol):
    """A planner in the padded `Scene`. Positions are the rig's joint vectors."""

    def hold(self, held: Mapping[str, Held]) -> None:
        """Attach these boxes, by arm, and no others."""

    def collides(self, positions: Array) -> bool:
        """Whether anything touches."""

    def connect(self, start: Array, goal: Array) -> Array:
        """A path of the arms between two free poses whose hands agree, or a `DevroboError`."""


def unpack_held(arms: Sequence[str], numbers: Sequence[float]) -> dict[str, Held]:
    """Boxes by arm, from nine numbers each: the centre, the size and a rotation vector."""
    if len(numbers) != 9 * len(set(arms)) or len(set(arms)) != len(arms):
        raise BadInputError("Name each holding arm once, and give nine numbers for each box.")
    boxes = np.reshape(numbers, (-1, 3, 3))
    if not (np.all(abs(boxes) <= LARGEST_BOX) and np.all(boxes[:, 1] >= 0)):
        raise BadInputError(
            f"A held box needs numbers within ±{LARGEST_BOX:g}, in metres and radians, "
            "and no negative size."
        )
    return {
        arm: Held(centre, size, rotation_matrix(turn))
        for arm, (centre, size, turn) in zip(arms, boxes, strict=True)
    }


class Detours:
    """Finds ways around obstacles, to be run from rest to rest."""

    def __init__(self, scene: Scene, space: Space) -> None:
        self._rig, self._scene, self._space = scene.rig, scene, space
        self._clearance = Clearance(scene.rig)

    def find(self, start: Array, goal: Array, held: Mapping[str, Held]) -> Array:
        """Waypoints from exactly the start to exactly the goal. This is a `Route`."""
        self._check(start, goal, held)
        for arm in self._rig.arms:
            self._clearance.hold(arm, held.get(arm))
        self._space.hold({arm: padded(box) for arm, box in held.items()})
        departure, arrival = self._ends(start, goal)
        arms = [self._rig.span(arm) for arm in self._rig.arms.values()]
        corners = shorten(
            self._space.connect(departure[-1], arrival[0]), self._space.collides, arms
        )
        path = np.array([*departure, *corners[1:-1], *arrival])
        for leg in pairwise(path):
            if obstruction := self._clearance.obstruction(knots(*leg)):
                raise unsafe(f"drive {obstruction} on the planner's way", "Try again.")
        return path

    def _check(self, start: Array, goal: Array, held: Mapping[str, Held]) -> None:
        rig = self._rig
        for arm in held:
            rig.arm(arm)
        # An arm may be found beyond its range, but it may not be sent there.
        for name, positions, slack in (
            ("start", start, SIDESTEPS[-1]),
            ("goal", goal, RANGE_SLACK),
        ):
            if positions.shape != rig.home.shape:
                raise BadInputError(
                    f"The {name} has {positions.size} values for {len(rig.joints)} joints."
                )
            inside = abs(self._within_range(positions) - positions) <= slack
            if not inside.all():
                joint = inside.argmin()
                raise BadInputError(
                    f"The {name} puts {rig.joints[joint]} at {positions[joint]}, outside "
                    f"{self._scene.lower[joint]:.3f} to {self._scene.upper[joint]:.3f}."
                )

    def _ends(self, start: Array, goal: Array) -> tuple[list[Array], list[Array]]:
        """The waypoints before and after the planner's part, throughout which the hands are still.

        They take the goal's posture first if there is room. The start's is only what was measured,
        and commanding that would loosen a grip.
        """
        for hands in (goal, start):
            first, last = (np.where(self._rig.is_arm_joint, end, hands) for end in (start, goal))
            if (
                not self._clearance.obstruction(knots(start, first))
                and not self._clearance.obstruction(knots(last, goal))
                and (away := self._sidestep(first, leaving=True)) is not None
                and (near := self._sidestep(last, leaving=False)) is not None
            ):
                return _distinct(start, first, away), _distinct(near, last, goal)
        stuck = self._sidestep(start, leaving=True) is None
        raise self._no_room("start" if stuck else "goal")

    def _sidestep(self, positions: Array, leaving: bool) -> Array | None:
        """This pose or a free one close by. MoveIt refuses an end that lies within the padding."""
        random = np.random.default_rng(0)
        for size in (0, *SIDESTEPS):
            step = random.uniform(-size, size, len(positions))
            near = np.where(self._rig.is_arm_joint, self._within_range(positions + step), positions)
            ends = (positions, near) if leaving else (near, positions)
            if not (self._space.collides(near) or self._clearance.obstruction(knots(*ends))):
                return near
        return None

    def _within_range(self, positions: Array) -> Array:
        return np.clip(positions, self._scene.lower, self._scene.upper)

    @staticmethod
    def _no_room(end: str) -> DevroboError:
        return unsafe(
            f"have no way around an obstacle: its {end} is in collision, or no pose close to it "
            f"leaves {2000 * PADDING:g} mm of room",
            f"Choose another {end}, or check the rig file's fixtures and keep-out zones.",
        )


def _distinct(*poses: Array) -> list[Array]:
    return [poses[0], *(after for before, after in pairwise(poses) if (before != after).any())]
