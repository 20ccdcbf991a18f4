"""Weighs what a wrist still feels of its tool, by holding the hand in several orientations."""

from itertools import islice

import numpy as np
from scipy.optimize import least_squares

from devrobo.arrays import Array
from devrobo.calibration.belief import UP, Way
from devrobo.calibration.fitting import refusal, rms
from devrobo.calibration.probe import Probe
from devrobo.robot.calibration import DIGITS, Calibration, Load, to_vector
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.robot.wrenches import GRAVITY, Conversion, corrections, distortions

RISE = 0.1
LEANS = [(0, [0]), *((side, [80, 50]) for side in range(0, 360, 45))]  # Degrees.
FEWEST_POSES = 5  # So many of these surround enough of the sphere to tell all ten unknowns.
MOST_FORCE, MOST_TORQUE = 2.0, 0.3  # Left unexplained.
SCALES = np.repeat([MOST_FORCE, MOST_TORQUE], 3)
NEGLIGIBLE = 0.2  # Of those. A smaller load is the sensor's drift.
PRIOR = 0.01  # What a dead band hides is taken to be zero.

Weighing = tuple[Array, Array]
"""Joint positions at rest, and the wrenches that the drivers reported."""


def weigh(probe: Probe, arm: str) -> list[Weighing]:
    """Hold a hand in each orientation that is safe. It ends at home."""
    belief = probe.belief
    home, reach = belief.tip(belief.rig.home, arm), belief.reach(arm)
    wrist = home.position - home.rotation @ reach + RISE * UP
    ways: list[Way] = []
    for side, angles in LEANS:
        turns = (
            turn for angle in angles for turn in belief.tilted(arm, *np.radians([side, angle]))
        )
        tries = (belief.way_to(arm, wrist + turn @ reach, turn) for turn in turns)
        ways += islice(filter(None, tries), 1)
    if len(ways) < FEWEST_POSES:
        raise refusal(
            f"the {arm} hand can safely be held in {len(ways)} orientations, and weighing it "
            f"takes {FEWEST_POSES}",
            "Give it a home further from the other arms and the fixtures.",
        )
    weighings = []
    for way in ways:
        probe.visit(way)
        weighings.append(probe.rest())
    probe.go_home()
    return weighings


def fit_load(rig: Rig, arm: str, weighings: list[Weighing]) -> Calibration:
    """The rig's calibration, with an arm's load: what turns with gravity, unlike the bias."""
    row, kinematics = list(rig.arms).index(arm), Kinematics(rig)
    pulls = [-GRAVITY * kinematics.frame(at, rig.arms[arm].hand.frame)[1][2] for at, _ in weighings]
    design = np.array([_design(pull) for pull in pulls])
    reported = np.array([wrenches[row] for _, wrenches in weighings])
    unloaded = rig.calibration
    for name in unloaded.arms:
        unloaded = unloaded.with_arm(name, load=None)
    driver, undoing = (make(rig.calibrated(unloaded)) for make in (distortions, corrections))

    def through(conversions: list[Conversion], rows: Array) -> Array:
        converted = []
        for (positions, _), wrench in zip(weighings, rows, strict=True):
            wrenches = np.tile(wrench, (len(rig.arms), 1))
            for convert in conversions:
                wrenches = convert(positions, wrenches)
            converted.append(wrenches[row])
        return np.array(converted)

    def errors(unknowns: Array) -> Array:
        return np.asarray(through(driver, design @ unknowns) - reported)

    # Undoing a dead band is a guess, so it only gives the start.
    start = np.linalg.lstsq(np.concatenate(design), through(undoing, reported).ravel(), None)[0]
    unknowns = least_squares(lambda x: np.append(errors(x) / SCALES, PRIOR * x), start).x
    force, torque = map(rms, np.hsplit(errors(unknowns), 2))
    if force > MOST_FORCE or torque > MOST_TORQUE:
        raise refusal(
            f"no tool load explains the {arm} wrist's readings to better than {force:.1f} N and "
            f"{torque:.2f} Nm, and {MOST_FORCE:g} N and {MOST_TORQUE:g} Nm are the most",
            "Check that no cable pulls on the hand, and that the wrench is in the hand's frame.",
        )
    load = Load(mass=round(unknowns[0], DIGITS), moment=to_vector(unknowns[1:4]))
    matters = (abs(design[:, :, :4] @ unknowns[:4]) > NEGLIGIBLE * SCALES).any()
    calibration = rig.calibration.with_arm(arm, load=load if matters else None)
    return calibration.with_residuals({f"{arm}.force": force, f"{arm}.torque": torque})


def _design(pull: Array) -> Array:
    """The wrench for each unit of mass, of its moment, and of bias."""
    weight = np.zeros((6, 4))
    weight[:3, 0], weight[3:, 1:] = pull, np.cross(np.eye(3), pull).T
    return np.hstack([weight, np.eye(6)])
