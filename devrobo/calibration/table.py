"""Touches the table on a grid, with the hand at several tilts."""

from collections import deque
from itertools import combinations, product
from math import hypot, radians

import numpy as np
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.calibration.belief import UP, Belief, Stroke
from devrobo.calibration.contacts import ContactFit, Contacts
from devrobo.calibration.fitting import TOLERANCE, refusal, rms
from devrobo.calibration.probe import CREEP, Probe
from devrobo.calibration.shapes import Shapes
from devrobo.robot.calibration import Calibration

SPAN = 0.18  # From the hand's home to the grid's edge.
ROWS = 5
TILT = radians(40)
SIDES = np.radians([0, 90, 180, 270])
FEWEST_TOUCHES, MOST_TOUCHES = 10, 16
MOST_STRAYS = 5
STRAY = 0.001  # A stray is this far above the table, and this many times the others' residual.
STRAY_RATIO = 8


def measure_table(probe: Probe, arm: str) -> Calibration:
    """The probe's calibration, with an arm's height, tilt and fingertips. It ends at home."""
    shapes, touched = Shapes(probe.belief.rig), _touch_table(probe, arm)
    contacts = without_strays(shapes, touched, arm)
    calibration = ContactFit(shapes, contacts, arm).calibration()
    return calibration.with_residuals({f"{arm}.strays": float(len(touched) - len(contacts))})


def _touch_table(probe: Probe, arm: str) -> Contacts:
    strokes = _strokes(probe.belief, arm)
    if len(strokes) < FEWEST_TOUCHES:
        raise refusal(
            f"the {arm} hand can safely touch the table in {len(strokes)} places, and "
            f"{FEWEST_TOUCHES} are needed",
            "Give it a home above free table, further from the other arms and the fixtures.",
        )
    contacts = []
    for stroke in strokes:
        positions = probe.touch(stroke).contact
        if positions is None:
            probe.go_home()
            raise refusal(
                f"the {arm} hand felt no table at {stroke.end.position[:2].round(2).tolist()}, "
                f"down to {1000 * probe.belief.margins.table:.0f} mm below its place",
                f"Check the arm's wrench, and describe the cell to within {TOLERANCE}.",
            )
        contacts.append(positions)
    probe.go_home()
    return contacts


def without_strays(shapes: Shapes, contacts: Contacts, arm: str) -> Contacts:
    """Leave out a few touches that ended well above the table that all the others agree on."""
    most, kept = min(MOST_STRAYS, len(contacts) - FEWEST_TOUCHES), contacts
    for _ in range(2):  # The strays have bent the first fit, so it only leads to the second.
        gaps, jacobian = ContactFit(shapes, kept, arm).linearised(contacts)
        kept = [contacts[index] for index in _agreeing(gaps, jacobian, most)[0]]
    for count in range(most, 0, -1):
        agreeing, left = _agreeing(gaps, jacobian, count)
        if np.delete(left, agreeing).min() > max(STRAY, STRAY_RATIO * rms(left[agreeing])):
            return [contacts[index] for index in agreeing]
    return contacts


def _agreeing(gaps: Array, jacobian: Array, strays: int) -> tuple[NDArray[np.intp], Array]:
    """The touches that agree best without so many others, and each gap when those are fitted."""
    choices = np.array(list(combinations(range(len(gaps)), len(gaps) - strays)))
    left = gaps - (np.linalg.pinv(jacobian[choices]) @ gaps[choices, None])[..., 0] @ jacobian.T
    # No touch can have ended under the table, so that counts against a choice too.
    misfits = np.square(np.take_along_axis(left, choices, 1)).sum(axis=1)
    best = (misfits + np.square(left.clip(max=0)).sum(axis=1)).argmin()
    return choices[best], left[best]


def _strokes(belief: Belief, arm: str) -> list[Stroke]:
    """At the places nearest to home that are safe. Each takes the next tilt that it can."""
    home, steps = belief.tip(belief.rig.home, arm).position, np.linspace(-SPAN, SPAN, ROWS)
    tilts = deque([[belief.upright(arm)], *(belief.tilted(arm, side, TILT) for side in SIDES)])
    strokes: dict[tuple[float, float], Stroke] = {}
    for offset in sorted(product(steps, steps), key=lambda offset: hypot(*offset)):
        tries = (_stroke(belief, arm, home[:2] + offset, turn) for tilt in tilts for turn in tilt)
        if len(strokes) < MOST_TOUCHES and (stroke := next(filter(None, tries), None)):
            strokes[offset] = stroke
            tilts.rotate(-1)
    return [strokes[offset] for offset in sorted(strokes)]


def _stroke(belief: Belief, arm: str, place: Array, rotation: Array) -> Stroke | None:
    shapes, margin = belief.shapes, belief.margins.table
    low, high = shapes.boxes(shapes.table)
    if not ((low[:, :2] + margin < place) & (place < high[:, :2] - margin)).all(axis=1).any():
        return None
    above = belief.posed(belief.rig.home, arm, np.append(place, margin), rotation)
    if above is None:
        return None
    shapes.place(above)
    overhang = margin - shapes.height(shapes.hands[arm])  # How far the hand reaches below its tip.
    way = belief.way_to(arm, np.append(place, margin + overhang + CREEP), rotation)
    travel, onto = -2 * (margin + CREEP) * UP, shapes.links(shapes.table)
    return belief.stroke(arm, way, travel, onto, belief.room.table_pairs) if way else None
