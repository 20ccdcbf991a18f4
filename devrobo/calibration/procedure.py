"""The calibration from start to end. Each step narrows the margins that the next one needs."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from devrobo.calibration.camera import Depth, View, fit_camera, ways_into_view
from devrobo.calibration.fitting import SHIFT_TOLERANCE, TURN_TOLERANCE
from devrobo.calibration.load import fit_load, weigh
from devrobo.calibration.probe import Probe
from devrobo.calibration.room import Margins
from devrobo.calibration.second_arm import measure_second_base
from devrobo.calibration.shapes import Shapes
from devrobo.calibration.table import SPAN, measure_table
from devrobo.errors import BadInputError
from devrobo.robot.arms import Arms
from devrobo.robot.calibration import Calibration
from devrobo.robot.rig import Rig

# Margins once the table has been touched, and heights are known.
OVER_TABLE = 0.06  # Clear of a book that was left there.
OVER_ARM = 0.03

Announce = Callable[[str], None]


def calibrate(arms: Arms, announce: Announce, depth: Depth | None = None) -> Calibration:
    """Measure the cell, starting from its rig's calibration. The arms end at home.

    The first arm's place and heading on the table are kept: they fix the world frame. A fault stops
    the arms where they are, and a fit that cannot be trusted is refused once they are home.

    Args:
        announce: Told the name of each step as it begins.
        depth: The camera, or None to leave its pose as it is.
    """
    rig, clearance = arms.rig, arms.guard.clearance
    if len(rig.arms) > 2:
        raise BadInputError(f"Calibration takes one arm or two, and the rig has {len(rig.arms)}.")
    drift = _drift(rig)
    doubt = drift + SHIFT_TOLERANCE  # The hand's own error adds to its base's.
    margins = Margins(
        table=doubt, obstacles=doubt, arms=2 * doubt, above=2 * doubt, wrists=SHIFT_TOLERANCE
    )
    if depth:
        View.take(rig, depth, arms.guard.look())  # A silent camera should not fail last of all.
    announce("go home")
    arms.go_home()
    try:
        probe = Probe(arms, margins)
        weighings = {}
        for arm in rig.arms:
            announce(f"weigh the {arm} hand")
            weighings[arm] = weigh(probe, arm)
            fit_load(rig, arm, weighings[arm])  # No touch may rely on a wrench that this refuses.
        for arm in rig.arms:
            announce(f"touch the table with the {arm} hand")
            probe.believe(measure_table(probe, arm), margins)
        margins = replace(margins, table=OVER_TABLE, arms=2 * drift, above=OVER_ARM, wrists=0)
        probe.believe(probe.belief.rig.calibration, margins)
        if len(rig.arms) == 2:
            probe.believe(measure_second_base(probe, announce), probe.belief.margins)
        rig = probe.belief.rig
        for arm in rig.arms:  # Again, now that it is known which way is down.
            rig = rig.calibrated(fit_load(rig, arm, weighings[arm]))
        return fit_camera(rig, _show_hands(probe, announce, depth)) if depth else rig.calibration
    finally:
        arms.guard.clearance = clearance


def _drift(rig: Rig) -> float:
    """How far an error in its base may put a hand from where it should be."""
    shapes = Shapes(rig)
    reaches = [
        np.linalg.norm((shapes.frame(arm.hand.frame)[0] - shapes.base_of(name))[:2])
        for name, arm in rig.arms.items()
    ]
    return SHIFT_TOLERANCE + TURN_TOLERANCE * (float(max(reaches)) + SPAN)


def _show_hands(probe: Probe, announce: Announce, depth: Depth) -> list[View]:
    announce("show the hands to the camera")
    rig, views = probe.belief.rig, []
    ways = [way for arm in rig.arms for way in ways_into_view(probe.belief, arm)]
    for way in [*ways, [rig.home]]:
        probe.visit(way)
        views.append(View.take(rig, depth, probe.look()))
    return views
