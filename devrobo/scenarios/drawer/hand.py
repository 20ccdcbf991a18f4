"""The one hand that does all the work, and what it knows of the place."""

from math import pi

import numpy as np
from pydantic import PositiveFloat

from devrobo.arrays import Array
from devrobo.config import Section, Vector
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.rotations import from_rpy

ARM = "right"
UP = np.array([0.0, 0.0, 1.0])
DOWN_SPEED = 0.05


class Workplace(Section):
    """Roughly where things are. The drawer is then found by touch, and the block by sight.

    Attributes:
        front: On the table, under the middle of the cabinet's face.
        heading: The direction in which the drawer closes, anticlockwise from +x.
        shelf: On the table, where the block waits, if there is one.
        travel: How far the drawer comes out.
        drop_share: Of the travel. A hand that far out misses the handle, whether in or out.
        floor: The height of the drawer's floor.
        clear_height: Where the fingertips, and a block in them, pass over everything.
    """

    front: Vector
    heading: float = pi / 2
    shelf: Vector = (0.63, -0.15, 0)
    travel: PositiveFloat
    drop_share: PositiveFloat = 0.61
    floor: PositiveFloat
    clear_height: PositiveFloat

    @property
    def inward(self) -> Array:
        """The way in which the drawer closes."""
        return np.asarray(self.facing[:, 0])

    @property
    def facing(self) -> Array:
        """A hand that points down, with its fingers towards the cabinet."""
        return downward(self.heading)

    @property
    def sideways(self) -> Array:
        """The same, turned a quarter clockwise."""
        return downward(self.heading - pi / 2)

    @property
    def drop(self) -> Array:
        """On the table, under the spot of the open drawer where the block belongs."""
        return np.asarray(self.front - self.drop_share * self.travel * self.inward)

    def above(self, target: Target) -> Target:
        """The same at the clear height."""
        return target.shifted((self.front[2] + self.clear_height - target.position[2]) * UP)


def downward(heading: float) -> Array:
    """A hand that points down, with its fingers at this heading from its thumb."""
    return from_rpy([pi, 0, heading])


def tip_radius(arms: Arms) -> float:
    """Of the hand's fingertips."""
    return arms.rig.arm(ARM).hand.tip_radius


def gap(arms: Arms, joints: Array | None = None) -> float:
    """The room between the thumb and the fingers: as measured, or at these joint positions."""
    joints = arms.guard.reading.positions if joints is None else joints
    fingers, axes = arms.kinematics.pose(joints, ARM, "fingers")
    thumb, _ = arms.kinematics.pose(joints, ARM, "thumb")
    return float((fingers - thumb) @ axes[:, 0] - 2 * tip_radius(arms))
