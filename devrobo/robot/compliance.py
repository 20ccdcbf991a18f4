"""Shows from a person's push that an arm yields as its rig file says, and reports that it does."""

from collections import deque
from collections.abc import Callable

import numpy as np

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.trace import Felt, Trace

REST_SECONDS = 0.3
PUSH_SECONDS = 0.5
PUSH_FORCE = 10.0
PATIENCE_SECONDS = 60.0
SOFTEST, STIFFEST = 2.0, 0.5  # The yield that is accepted, as a share of the expected one.
RIGID = 0.15

Attend = Callable[[str, Callable[[Felt], bool]], None]
"""Asks something of a person, and guards the arms until a reading shows it done."""


def check_compliance(arms: Arms, attend: Attend) -> dict[str, float]:
    """How far each arm yields, as a share of what its stiffness predicts. Nothing is moved."""
    count, resting = round(REST_SECONDS * arms.rig.control_rate), list[Felt]()

    def rested(felt: Felt) -> bool:
        resting.append(felt)
        return len(resting) >= count

    arms.guard.watch(rested)
    shares = {arm: _measure(arms, arm, Trace.of(resting), attend) for arm in arms.rig.arms}
    for arm, share in shares.items():
        if not STIFFEST <= share <= SOFTEST:
            raise DevroboError(ErrorCode.UNCHECKED, _diagnose(arm, share))
    return shares


def _measure(arms: Arms, name: str, resting: Trace, attend: Attend) -> float:
    assert resting.positions is not None
    rig, row = arms.rig, list(arms.rig.arms).index(name)
    span, rest = rig.span(rig.arms[name]), resting.positions.mean(axis=0)
    bias = resting.wrenches.mean(axis=0).reshape(-1, 6)[row]
    pushed = deque[Felt](maxlen=round(PUSH_SECONDS * rig.control_rate))
    deadline = arms.guard.reading.time + PATIENCE_SECONDS

    def is_pushed(felt: Felt) -> bool:
        time, wrenches, _ = felt
        if time > deadline:
            raise DevroboError(
                ErrorCode.UNCHECKED,
                f"The {name} wrist felt no steady push of {PUSH_FORCE:g} N. If you did push that "
                f"hand, check that {rig.arms[name].wrench} is its wrench.",
            )
        pushed.append(felt)
        if np.linalg.norm((wrenches[row] - bias)[:3]) < PUSH_FORCE:
            pushed.clear()
        return len(pushed) == pushed.maxlen

    attend(f"Push the {name} hand sideways with about 20 N, for a second.", is_pushed)
    wrench = np.mean([wrenches[row] for _, wrenches, _ in pushed], axis=0) - bias
    moved = (np.mean([positions for *_, positions in pushed], axis=0) - rest)[span]
    expected = wrench @ arms.kinematics.jacobian(rest, name) / rig.stiffness[span]
    return float(moved @ expected / (expected @ expected))


def _diagnose(arm: str, share: float) -> str:
    if abs(share) < RIGID:
        return (
            f"The {arm} arm's joint states did not move under the push. Either it is in position "
            "control, or its driver reports commands as positions. Start it in joint impedance "
            "mode; with lbr_fri_ros2_stack, also set open_loop to false."
        )
    if share < 0:
        return (
            f"The {arm} arm moved against the force that its wrist reports. The wrench must be "
            "what acts on the hand: check its sign and its frame."
        )
    return (
        f"The {arm} arm yields {share:.1f} times as far as arms.{arm}.stiffness predicts, so it "
        "would press with the wrong force. Give the controller and the rig file the same stiffness."
    )
