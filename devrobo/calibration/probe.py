"""Moves the arms for a calibration: through free space, and slowly into contact."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, hypot

import numpy as np

from devrobo.arrays import Array
from devrobo.calibration.belief import Belief, Stroke, Way
from devrobo.calibration.room import Margins
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.calibration import Calibration
from devrobo.robot.paths import Target
from devrobo.robot.protocol import Reading

SWING_SPEED = 0.6  # Radians a second.
APPROACH_SPEED = 0.03
CREEP_SPEED = 0.005
CREEP = 0.015
RETREAT_SPEED = 0.12
CONTACT_FORCE = 5.0
NUMB_SHARE = 0.6  # Of the rig's force limit.
TRACK_STEP = 0.008


@dataclass(frozen=True)
class Touch:
    """What a stroke found, as measured joint positions.

    Attributes:
        track: Where the hand went freely.
        contact: Where it was stopped, or None if it met nothing.
    """

    track: Array
    contact: Array | None


def contacts_of(touches: Iterable[Touch]) -> list[Array]:
    """Of those that met something."""
    return [touch.contact for touch in touches if touch.contact is not None]


class Probe:
    """Judges contact by the change in the drivers' own wrenches, so it needs no tare.

    Attributes:
        belief: What it plans in. The guard checks its motions against the same.
    """

    def __init__(self, arms: Arms, margins: Margins) -> None:
        self._arms, self._guard = arms, arms.guard
        self._way: Way = []
        estimates = [arm.wrench_estimate for arm in arms.rig.arms.values()]
        # A driver has subtracted its dead band already.
        bands = np.array([each.force_dead_band if each else 0 for each in estimates])
        self._thresholds = np.maximum(CONTACT_FORCE - bands, CONTACT_FORCE / 2)
        self.believe(arms.rig.calibration, margins)

    def believe(self, calibration: Calibration, margins: Margins) -> None:
        """Plan in a better known cell from now on. The arms must be at home."""
        rig = self._arms.rig.calibrated(calibration)
        self.belief = Belief(rig, margins, lambda: self._guard.speed_share)
        self._guard.clearance = self.belief.clearance

    def visit(self, way: Way) -> None:
        """Go to the end of a way: straight there if that is clear, and otherwise by home."""
        if self.belief.is_clear([self._guard.setpoints, way[-1]]):
            self._swing(way[-1])
        else:
            self.go_home()
            for corner in way:
                self._swing(corner)
        self._way = way

    def go_home(self) -> None:
        """Go back by the way of the last visit."""
        for corner in reversed([self.belief.rig.home, *self._way][:-1]):
            self._swing(corner)
        self._way = []

    def rest(self) -> tuple[Array, Array]:
        """Hold still. Gives the mean joint positions and wrenches once the arms have settled."""
        wrenches: list[Array] = []
        with (
            self._arms.recording() as recorded,
            self._arms.watched_by(lambda _: wrenches.append(self._guard.reported)),
        ):
            self._swing(self._guard.setpoints)
        positions, settled = recorded().positions, slice(len(wrenches) // 2, None)
        assert positions is not None
        return positions[settled].mean(axis=0), np.mean(wrenches[settled], axis=0)

    def look(self) -> Reading:
        """A reading of the arms once they have settled."""
        self.rest()
        return self._guard.reading

    def touch(self, stroke: Stroke) -> Touch:
        """Make a stroke, and come back to its start."""
        self.visit(stroke.way)
        start, baseline = self._tip(stroke), self.rest()[1]
        track: list[Array] = []
        with self._arms.watched_by(lambda felt: track.append(felt[2])):
            contact = self._find_contact(stroke, baseline)
        travel = np.linalg.norm(self._tip(stroke).position - start.position)
        back = self.belief.line(self._guard.setpoints, stroke.arm, start, RETREAT_SPEED)
        self._arms.run(back, lambda _: False, stroke.onto)
        # Half the readings may be of the last millimetres, so twice as many are kept.
        return Touch(np.array(track[:: ceil(len(track) * TRACK_STEP / 2 / travel)]), contact)

    def _find_contact(self, stroke: Stroke, baseline: Array) -> Array | None:
        """A first jolt may be a bounce or noise. Only what still resists a creep is contact."""
        while self._press(stroke, stroke.end, APPROACH_SPEED, baseline):
            self.rest()
            here = self._tip(stroke)
            ahead = stroke.end.position - here.position
            left = float(np.linalg.norm(ahead))
            if left < CREEP:
                break
            if self._press(stroke, here.shifted(ahead * CREEP / left), CREEP_SPEED, baseline):
                return self._guard.reading.positions
        return None

    def _press(self, stroke: Stroke, end: Target, speed: float, baseline: Array) -> bool:
        guard, kinematics = self._guard, self.belief.kinematics
        motion = self.belief.line(guard.setpoints, stroke.arm, end, speed)
        middle = motion.path[len(motion.path) // 2]
        gives = np.array([kinematics.deflection(middle, stroke.arm, end.tip, f) for f in np.eye(3)])
        springs = self.belief.rig.stiffness * self.belief.rig.is_arm_joint
        force_of_lag = np.linalg.pinv((gives * springs).T) * springs

        def is_felt(_: Array) -> bool:
            self._check_lag(stroke.arm, force_of_lag @ (guard.setpoints - guard.reading.positions))
            change = (guard.reported - baseline)[:, :3]
            return bool(((change * change).sum(axis=1) > self._thresholds**2).any())

        return self._arms.run(motion, is_felt, stroke.onto)

    def _check_lag(self, arm: str, force: Array) -> None:
        """A wrench that feels nothing must not let the hand press on to the stroke's end."""
        if (size := hypot(*force.tolist())) > NUMB_SHARE * self.belief.rig.limits.force:
            raise DevroboError(
                ErrorCode.SENSOR_FAULT,
                f"The {arm} arm is held back as if by {size:.0f} N, yet no wrist feels a touch. "
                "Check the wrenches with `devrobo doctor`, and that nothing is in the arm's way.",
            )

    def _swing(self, goal: Array) -> None:
        self._arms.run(self.belief.swing(self._guard.setpoints, goal, SWING_SPEED))

    def _tip(self, stroke: Stroke) -> Target:
        return self.belief.tip(self._guard.setpoints, stroke.arm)
