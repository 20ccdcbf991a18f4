"""The two sensing actions, and the poke by which a skill checks its own work."""

from devrobo.arrays import Array
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.robot.trace import Trace
from devrobo.scenarios.drawer.hand import (
    ARM,
    DOWN_SPEED,
    UP,
    Workplace,
    tip_radius,
)

POKE_FORCE = 6.0
POKE_SECONDS = 2.4  # Outlasts the deepest poke, so that the moment of contact tells the height.
LOWEST = 0.006  # A poke stops this far short of the table.
ROOF_DEPTH = 0.02


def poke(arms: Arms, place: Workplace) -> Trace:
    """Poke down in front of the cabinet: onto nothing, the drawer's floor, or the block on that."""
    return _record(arms, place, place.drop)


def knock(arms: Arms, place: Workplace) -> Trace:
    """Poke the top of the cabinet."""
    return _record(arms, place, place.front + ROOF_DEPTH * place.inward)


def depth_of_filling(arms: Arms, place: Workplace) -> float | None:
    """Poke as `poke` does. How far above the drawer's floor that ends, or None if on nothing."""
    probe = _aim(arms, place, place.drop)
    touched = arms.touch({ARM: probe}, POKE_FORCE, DOWN_SPEED)
    height = arms.pose(ARM, "thumb").position[2] - tip_radius(arms) - place.front[2]
    arms.move({ARM: place.above(probe)})
    return float(height - place.floor) if touched else None


def _aim(arms: Arms, place: Workplace, spot: Array) -> Target:
    """Bring the closed hand above a spot on the table. Returns where its poke would end."""
    probe = Target(spot + (LOWEST + tip_radius(arms)) * UP, place.sideways, "thumb", "pinch")
    arms.move({ARM: place.above(probe)})
    return probe


def _record(arms: Arms, place: Workplace, spot: Array) -> Trace:
    probe = _aim(arms, place, spot)
    end = arms.guard.reading.time + POKE_SECONDS
    with arms.recording() as trace:
        arms.touch({ARM: probe}, POKE_FORCE, DOWN_SPEED)
        arms.wait(end - arms.guard.reading.time)
    return trace()
