"""How the arms come home in a scenario that names no `park` of its own."""

from dataclasses import replace

import numpy as np

from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target

SET_DOWN_FORCE = 5.0
LEAST_RISE = 0.005


def rise_and_go_home(arms: Arms) -> None:
    """Set down what is held, lift each hand straight up to its height at home, and go there."""
    for name in list(arms.guard.clearance.held):
        _set_down(arms, name)
    rises = {}
    for name, arm in arms.rig.arms.items():
        pose = arms.pose(name, arm.hand.first_tip)
        home, _ = arms.kinematics.pose(arms.rig.home, name, pose.tip)
        if (rise := home[2] - pose.position[2]) > LEAST_RISE:
            rises[name] = pose.shifted([0, 0, rise])
    if rises:
        arms.move(rises)
    arms.go_home()


def _set_down(arms: Arms, arm: str) -> None:
    hand = arms.rig.arm(arm).hand

    def pose() -> Target:
        return arms.pose(arm, hand.first_tip)

    lowest = min(arms.pose(arm, tip).position[2] for tip in hand.tips)
    if (room := lowest - 2 * hand.tip_radius) > LEAST_RISE:
        arms.touch({arm: pose().shifted(np.array([0, 0, -room]))}, SET_DOWN_FORCE)
    arms.let_go(arm)
    opened = "open" if "open" in hand.postures else next(iter(hand.postures))
    arms.move({arm: replace(pose(), posture=opened)})
