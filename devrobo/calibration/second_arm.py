"""Measures the second arm's base: roughly on the thick of the hands, then finger to finger."""

from collections.abc import Callable
from dataclasses import replace

from devrobo.calibration.belief import Stroke
from devrobo.calibration.contacts import ContactFit
from devrobo.calibration.fitting import refusal
from devrobo.calibration.hands import Meeting
from devrobo.calibration.locating import REMEDY, Locator
from devrobo.calibration.probe import Probe, Touch, contacts_of
from devrobo.calibration.shapes import Shapes
from devrobo.robot.calibration import Calibration

NEAR = 0.04  # The margin between the arms once the rough touches have placed them.
FINE_PLACES = ((0, 0), (0.14, 0.04), (-0.12, 0.08))  # Well apart, they tell the arm's heading.
FEWEST_CONTACTS = 6


def measure_second_base(probe: Probe, announce: Callable[[str], None]) -> Calibration:
    """The probe's calibration, with the second arm's place and heading. The arms end at home."""
    (first, second), wide = probe.belief.rig.arms, probe.belief.margins
    meeting = Meeting(probe.belief)
    middle, aside = meeting.middle, meeting.aside

    announce(f"find the {first} hand with the {second}")
    rough = _touch_at_least_once(probe, meeting.broadside())
    locator = Locator(probe.belief.rig, middle)
    move = locator.search(rough, wide.arms)
    probe.believe(locator.moved(move @ aside * aside), wide)  # These touches tell no more.
    rough += _touch_at_least_once(probe, Meeting(probe.belief).end_on())

    def settle(touches: list[Touch]) -> None:
        locator = Locator(probe.belief.rig, middle)
        move = locator.search(touches, probe.belief.margins.arms)
        probe.believe(locator.moved(move), replace(wide, arms=NEAR))

    settle(rough)
    fine: list[Touch] = []
    for place in FINE_PLACES:
        announce(f"touch the {first} fingers with the {second}")
        fine += _touch(probe, Meeting(probe.belief).fingers(*place))
        settle(rough + fine)
    if len(contacts := contacts_of(fine)) < FEWEST_CONTACTS:
        raise refusal(f"the fingers met in only {len(contacts)} of {len(fine)} tries", REMEDY)
    return ContactFit(Shapes(probe.belief.rig), contacts, second, first).calibration()


def _touch(probe: Probe, strokes: list[Stroke]) -> list[Touch]:
    touches = [probe.touch(stroke) for stroke in strokes]
    probe.go_home()
    return touches


def _touch_at_least_once(probe: Probe, strokes: list[Stroke]) -> list[Touch]:
    if not strokes:
        raise refusal(
            "there is no safe way for the hands to touch each other",
            "Both must reach the free space halfway between their homes.",
        )
    touches = _touch(probe, strokes)
    if not contacts_of(touches):
        raise refusal("the hands missed each other", REMEDY)
    return touches
