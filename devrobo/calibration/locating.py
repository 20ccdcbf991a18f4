"""Finds where along the table the second arm stands, from its touches of the first.

Fingers are thin and alike, so a fit from one start may settle on the wrong finger, or on the far
side of the right one. This searches widely, and counts against each answer how deep the hand would
have gone through the other on its way.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np

from devrobo.arrays import Array
from devrobo.calibration.belief import UP
from devrobo.calibration.contacts import gaps, minimise
from devrobo.calibration.fitting import LEVER, TOLERANCE, TURN_TOLERANCE, refusal, rms
from devrobo.calibration.probe import Touch, contacts_of
from devrobo.calibration.shapes import ALONG_TABLE, SHIFT, UNKNOWNS, Shapes
from devrobo.robot.calibration import Calibration
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import rotation_matrix

GRID = 11
POLISHED = 6
PRIOR = np.array([0.002, 0.002, 0.02])  # What the touches leave open stays as it is.
MOST_MISFIT = 0.006
REMEDY = f"Describe each base to within {TOLERANCE}, and the hands as they are."


class Locator:
    """A move of the second arm is a shift in x and y at a pivot, and an arc about it."""

    def __init__(self, rig: Rig, pivot: Array) -> None:
        self._shapes, (self._first, self._second) = Shapes(rig), rig.arms
        self._lever = self._shapes.base_of(self._second) - pivot

    def search(self, touches: Sequence[Touch], radius: float) -> Array:
        """The move that explains the touches best, of those that shift by up to `radius`."""
        contacts, passed = contacts_of(touches), [at for each in touches for at in each.track]
        between = partial(gaps, self._shapes, arm=self._second, other=self._first)

        def residuals(move: Array) -> Array:
            self._shapes.suppose(self._second, self._correction(move))
            return np.append(between(contacts), PRIOR * move)

        def misfit(move: Array) -> float:
            return rms(residuals(move)) + max(0, -float(between(passed).min()))

        shifts = np.linspace(-radius, radius, GRID)
        grid = np.array(
            list(product(shifts, shifts, np.array([0, -1, 1]) * TURN_TOLERANCE * LEVER))
        )
        starts = sorted(grid, key=lambda move: rms(residuals(move)))[:POLISHED]
        moves = [minimise(residuals, start) for start in starts]
        misfits = np.array([misfit(move) for move in moves])
        if misfits.min() > MOST_MISFIT:
            raise refusal(
                f"no place for the {self._second} arm explains its touches of the {self._first} "
                f"hand to better than {1000 * misfits.min():.0f} mm",
                REMEDY,
            )
        return moves[misfits.argmin()]

    def moved(self, move: Array) -> Calibration:
        """The rig's calibration after a move."""
        return self._shapes.corrected(self._second, self._correction(move))

    def _correction(self, move: Array) -> Array:
        correction = np.zeros(len(UNKNOWNS))
        correction[ALONG_TABLE] = move
        correction[SHIFT] += rotation_matrix(move[2] / LEVER * UP) @ self._lever - self._lever
        return correction
