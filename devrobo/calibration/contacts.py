"""Corrects an arm so that the collision shapes just touch at each of its contacts."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import approx_fprime, least_squares

from devrobo.arrays import Array
from devrobo.calibration.fitting import refusal, require_determined, rms
from devrobo.calibration.shapes import ALONG_TABLE, OFF_TABLE, UNKNOWNS, Shapes
from devrobo.robot.calibration import Calibration

MOST_RESIDUAL = 0.002
STEP = 1e-5  # For derivatives: well above the tolerance of MuJoCo's distances between boxes.

Contacts = Sequence[Array]
"""The measured joint positions at each touch."""


def gaps(shapes: Shapes, contacts: Contacts, arm: str, other: str | None) -> Array:
    """At each contact, how far an arm is from another, or else its hand from the table."""
    found = []
    for positions in contacts:
        shapes.place(positions)
        found.append(
            shapes.gap(shapes.arms[arm], shapes.arms[other])
            if other
            else shapes.height(shapes.hands[arm])
        )
    return np.array(found)


def minimise(residuals: Callable[[Array], Array], start: Array) -> Array:
    """The unknowns of least squares, near a start."""
    # SciPy's steps are relative to the unknowns, so it is given them as one and a little.
    fit = least_squares(
        lambda x: residuals(x - 1), start + 1, diff_step=STEP, xtol=STEP, gtol=None, max_nfev=20
    )
    return np.asarray(fit.x - 1)


class ContactFit:
    """A least-squares fit that starts from the rig's calibration.

    Touches of the table give an arm's height, tilt and fingertips. Touches of another arm give its
    place and heading on the table, which must be nearly right already.
    """

    def __init__(
        self, shapes: Shapes, contacts: Contacts, arm: str, other: str | None = None
    ) -> None:
        self._shapes, self._contacts, self._arm, self._other = shapes, contacts, arm, other
        self._free = ALONG_TABLE if other else OFF_TABLE
        self._best = minimise(lambda x: self._errors(x, contacts), np.zeros(len(self._free)))

    def linearised(self, contacts: Contacts) -> tuple[Array, Array]:
        """The error that the fit leaves at any contacts, and its derivative by each unknown."""
        jacobian = approx_fprime(self._best, self._errors, STEP, contacts)
        return self._errors(self._best, contacts), jacobian

    def calibration(self) -> Calibration:
        """The rig's, corrected and with this residual. A poor fit is refused."""
        residual = rms(self._gaps(self._best, self._contacts))
        touched = "hands" if self._other else "table"
        if residual > MOST_RESIDUAL:
            raise refusal(
                f"the {self._arm} arm's touches of the {touched} disagree by "
                f"{1000 * residual:.1f} mm, and {1000 * MOST_RESIDUAL:g} mm is the most",
                "Clear the table. Check that the hands are firmly mounted and shaped as "
                "described, and that the drivers report measured joint positions.",
            )
        require_determined(
            self.linearised(self._contacts)[1],
            residual,
            [f"the {self._arm} {UNKNOWNS[index]}" for index in self._free],
            "Too few touches were possible: give the hands more free room around their homes.",
        )
        corrected = self._shapes.corrected(self._arm, self._correction(self._best))
        return corrected.with_residuals({f"{self._arm}.{touched}": residual})

    def _errors(self, unknowns: Array, contacts: Contacts) -> Array:
        """Fingers give a little, and are never just as thick as described: alike on all sides."""
        found = self._gaps(unknowns, contacts)
        return found - found.mean() if self._other else found

    def _gaps(self, unknowns: Array, contacts: Contacts) -> Array:
        self._shapes.suppose(self._arm, self._correction(unknowns))
        return gaps(self._shapes, contacts, self._arm, self._other)

    def _correction(self, unknowns: Array) -> Array:
        correction = np.zeros(len(UNKNOWNS))
        correction[self._free] = unknowns
        return correction
