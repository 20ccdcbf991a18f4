"""Behaviours that take little robot time, since the campaign needs thousands of them."""

from devrobo.robot.arms import Arms
from devrobo.skills.parking import rise_and_go_home

NEAR_HOME = 0.01


def sway(arms: Arms) -> None:
    """Raise both hands. Unless they are stopped, the controllers finish that by themselves."""
    arms.move({arm: arms.pose(arm).shifted([0, 0, 0.04]) for arm in arms.rig.arms}, speed=0.04)


def rest(arms: Arms) -> None:
    """Hold still. Like any action, it is tared, guarded, sent to the controllers and recorded."""
    arms.wait(0.05)


def park(arms: Arms) -> None:
    """As by default, unless the arms are home."""
    if abs(arms.guard.reading.positions - arms.rig.home).max() > NEAR_HOME:
        rise_and_go_home(arms)
