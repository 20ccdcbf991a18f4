"""Opens and closes the drawer, wherever it stands."""

from dataclasses import replace

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.paths import Target
from devrobo.scenarios.drawer.hand import (
    ARM,
    DOWN_SPEED,
    UP,
    Workplace,
    gap,
    tip_radius,
)

HANDLE_REACH = 0.068  # From the cabinet's face to the outside of the closed drawer's handle.
HANDLE_HEIGHT = 0.034
HANDLE_THICKNESS = 0.01
DOUBT = 0.022  # The most by which the handle may be off, in or out.
STOP_FORCE = 15.0  # Well over the friction of the runners.
SLIDE_SPEED, ARRIVAL_SPEED = 0.1, 0.04
BACK_OFF = 0.008


def close_drawer(arms: Arms, place: Workplace) -> None:
    """Come down outside the handle's farthest reach, and push until the drawer is home."""
    home = _at_handle(arms, place)
    outside = home.shifted(-(place.travel + DOUBT + BACK_OFF) * place.inward)
    arms.move({ARM: [place.above(outside), outside]})
    if not _slide(arms, home, place.inward):
        raise DevroboError(
            ErrorCode.OBJECT_NOT_FOUND,
            f"The hand met no drawer at {list(place.front)}. Stand the cabinet there.",
        )


def open_drawer(arms: Arms, place: Workplace) -> None:
    """Find the handle by pushing it home, reach over it, and pull as far as it comes."""
    close_drawer(arms, place)
    felt = _at_handle(arms, place, float(arms.pose(ARM).position @ place.inward))
    arms.move({ARM: felt.shifted(-BACK_OFF * place.inward)})
    radius, play = tip_radius(arms), (gap(arms) - HANDLE_THICKNESS) / 2
    astride = felt.shifted((2 * radius + HANDLE_THICKNESS + play) * place.inward)
    over = HANDLE_HEIGHT * UP
    arms.move({ARM: [felt.shifted(over - BACK_OFF * place.inward), astride.shifted(over)]})
    if arms.touch({ARM: astride}, STOP_FORCE, DOWN_SPEED):
        return  # It has come down on something.
    _slide(arms, astride.shifted(-(place.travel + play) * place.inward), -place.inward)
    hooked = replace(astride, position=arms.pose(ARM).position)
    arms.move({ARM: hooked.shifted(play * place.inward)})


def is_pressed_home(arms: Arms, place: Workplace) -> bool:
    """Whether the fingers are pressing on the handle, where only a closed drawer has it."""
    off = arms.pose(ARM).position - _at_handle(arms, place).position
    return bool(abs(off).max() < DOUBT and -arms.feel(ARM) @ place.inward > STOP_FORCE / 3)


def _at_handle(arms: Arms, place: Workplace, depth: float | None = None) -> Target:
    """The fingers against the closed drawer's handle, as expected or at a depth that was felt."""
    position = place.front + HANDLE_HEIGHT * UP - (HANDLE_REACH + tip_radius(arms)) * place.inward
    if depth is not None:
        position += (depth - position @ place.inward) * place.inward
    return Target(position, place.facing, posture="pinch")


def _slide(arms: Arms, stop: Target, direction: Array) -> bool:
    """Move in or out, slowing for the stop that is expected. False if none comes."""
    doubt = DOUBT * direction
    return arms.touch({ARM: stop.shifted(-doubt)}, STOP_FORCE, SLIDE_SPEED) or arms.touch(
        {ARM: stop.shifted(1.5 * doubt)}, STOP_FORCE, ARRIVAL_SPEED
    )
