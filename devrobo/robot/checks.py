"""What every trajectory must pass before it is sent, whoever made it."""

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.rig import Rig

RANGE_SLACK = 0.005  # An arm that rests against a limit may be measured just beyond it.
SPEED_SLACK = 1.02
LARGEST_JUMP = 0.02


def unsafe(fault: str, remedy: str = "Mend the behaviour.") -> DevroboError:
    """The error for a motion that was refused."""
    message = f"The motion would {fault}, so it was not started. {remedy}"
    return DevroboError(ErrorCode.UNSAFE_MOTION, message)


def check_setpoints(rig: Rig, setpoints: Array, speeds: Array, speed_share: float) -> None:
    """Refuse setpoints, a row for each control period, that are not finite or pass a limit."""
    lowest, highest, fastest = setpoints.min(axis=0), setpoints.max(axis=0), abs(speeds).max(axis=0)
    # A joint that starts beyond its range may come back.
    lower = np.minimum(rig.lower, setpoints[0]) - RANGE_SLACK
    upper = np.maximum(rig.upper, setpoints[0]) + RANGE_SLACK
    for fault, sound in (
        ("send {} a value that is not finite", np.isfinite(lowest + highest + fastest)),
        ("take {} beyond its range", (lowest >= lower) & (highest <= upper)),
        ("move {} too fast", fastest <= rig.top_speeds * (speed_share * SPEED_SLACK)),
    ):
        if not sound.all():
            raise unsafe(fault.format(rig.joints[sound.argmin()]))


def check_start(rig: Rig, first: Array, last_sent: Array, measured: Array) -> None:
    """Refuse a jump. A motion carries on from the last setpoint, or from where the arm is."""
    jumps = np.minimum(abs(first - last_sent), abs(first - measured)) * rig.is_arm_joint
    if jumps[worst := jumps.argmax()] > LARGEST_JUMP:
        raise unsafe(f"make {rig.joints[worst]} jump by {jumps[worst]:.2f} rad at its start")
