"""Whether a real rig may move: arming, a latched stop, and proof that its arms are compliant."""

from pathlib import Path

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.latch import Latch

LATCHING = (ErrorCode.STOPPED, ErrorCode.EXCESS_FORCE)
DRIVER_FAULTS = (ErrorCode.SENSOR_FAULT, ErrorCode.CONTROLLER_FAULT)
_STOPPED = "they were stopped, and someone may have gone to them"


class Interlock:
    """A real rig's starts disarmed. Any other's starts armed, and only a person changes that.

    Args:
        folder: Where a real rig's latched stop is kept.

    Attributes:
        speed: The share of full speed that the arms are armed for. 0 when disarmed.
        compliant: Whether they have been shown to yield, since the drivers last faulted.
    """

    def __init__(self, is_real: bool = False, folder: Path | None = None) -> None:
        self.is_real = is_real
        self._why_disarmed = "they have not been armed since the executor started"
        self.speed = 0.0 if is_real else 1.0
        self._latch = Latch(folder if is_real else None)
        self.compliant = not is_real

    @property
    def latched(self) -> str:
        """Why the arms were stopped, until a person clears it."""
        return self._latch.reason

    def clear(self) -> str:
        """Release a latched stop, which leaves the arms disarmed. Gives its reason."""
        if reason := self.latched:
            self.disarm(_STOPPED)  # The watchdog may have latched it, unheard.
            self._latch.clear()
        return reason

    def arm(self, speed: float) -> None:
        """Allow motion at up to this share of full speed."""
        require_share(speed)
        self._refuse_if_latched()
        self.speed = speed

    def disarm(self, reason: str) -> None:
        """Forbid motion. The reason completes "The arms are disarmed:"."""
        if self.speed:
            self.speed, self._why_disarmed = 0.0, reason.rstrip(".")

    def distrust(self, reason: str) -> None:
        """Disarm a real rig."""
        if self.is_real:
            self.disarm(reason)

    def note(self, code: ErrorCode, message: str) -> None:
        """Take in why a goal ended, or what went wrong between goals."""
        if self.is_real and code in LATCHING:
            self.disarm(_STOPPED)
            self._latch.set(message)
        if self.is_real and code in DRIVER_FAULTS:
            self.compliant = False  # A driver that restarts may come back in another mode.
            self.disarm(message)

    def permit(self, contact: bool) -> float:
        """The share of full speed for a goal, which may or may not touch things. Or raise."""
        self._refuse_if_latched()
        if not self.speed:
            raise DevroboError(
                ErrorCode.DISARMED,
                f"The arms are disarmed: {self._why_disarmed}. When the cell is clear of people, "
                "run `devrobo arm`.",
            )
        if contact and not self.compliant:
            raise unchecked()
        return self.speed

    def _refuse_if_latched(self) -> None:
        if self.latched:
            raise DevroboError(
                ErrorCode.FAULTED,
                f"A stop is latched: {self.latched} Check the cell, then run `devrobo clear`.",
            )


def unchecked() -> DevroboError:
    """The error for contact with arms that may be stiff."""
    return DevroboError(
        ErrorCode.UNCHECKED,
        "The arms have not been shown to be compliant and to report measured positions, so they "
        "may touch nothing. Run `devrobo doctor --push`.",
    )


def require_share(speed: float) -> None:
    """Refuse what is no share of a speed."""
    if not 0.01 <= speed <= 1:
        raise BadInputError(f"A speed is a share of the full one, from 0.01 to 1, and not {speed}.")
