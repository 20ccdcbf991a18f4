"""A taught motion, and its file."""

from itertools import count, pairwise
from math import hypot
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, ValidationError, model_validator

from devrobo.config import Section, Vector, describe_faults
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.rig import Rig

LONGEST_SECONDS = 300
MAX_FILE_BYTES = 20_000_000

Following = Literal["pose", "position", "nothing"]


class Anchor(Section):
    """The object that a motion was taught on, as the camera saw it beforehand."""

    position: Vector
    yaw: float
    size: Vector


class Stretch(Section):
    """A part of a motion, from rest to rest. A new one begins where a hand starts or stops.

    Attributes:
        positions: For each time, the joints: where the arms were, and what the hands were told.
        forces: For each time, what each hand exerted, in the world frame.
    """

    times: list[float] = Field(min_length=2)
    positions: list[list[float]]
    forces: list[list[Vector]]


class TaughtMotion(Section):
    """It is stored as JSON."""

    format: Literal[1] = 1
    joints: list[str]
    arms: list[str]
    anchor: Anchor | None = None
    stretches: list[Stretch] = Field(min_length=1)

    @property
    def seconds(self) -> float:
        """Its duration at full speed."""
        return sum(stretch.times[-1] for stretch in self.stretches)

    @property
    def force(self) -> float:
        """The most that a hand exerts."""
        return max(hypot(*f) for each in self.stretches for row in each.forces for f in row)

    @classmethod
    def load(cls, path: Path, rig: Rig) -> "TaughtMotion":
        """Read one that was taught on this rig."""
        if not path.is_file():
            message = f"The motion {path} has not been taught yet. Run `devrobo teach`."
            raise DevroboError(ErrorCode.UNTRAINED, message)
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInputError(f"The motion {path} is over {MAX_FILE_BYTES:,} bytes long.")
        try:
            motion = cls.model_validate_json(path.read_text("utf-8-sig", "replace"))
        except ValidationError as error:
            raise BadInputError(f"{path} is no taught motion:\n{describe_faults(error)}") from None
        if (motion.joints, motion.arms) != (rig.joints, list(rig.arms)):
            raise BadInputError(f"{path} was not taught on the rig {rig.name}. Teach it again.")
        return motion

    def save(self, path: Path) -> str:
        """Write it whole or not at all, with any earlier one put aside. Returns a report."""
        new, earlier = path.with_name(f"{path.name}.new"), None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            new.write_text(self.model_dump_json(), encoding="utf-8")
            if path.exists():
                names = (path.with_name(f"{path.name}.{number}") for number in count(1))
                earlier = next(name for name in names if not name.exists())
                earlier.write_bytes(path.read_bytes())
            new.replace(path)
        except OSError as error:
            raise BadInputError(f"The motion {path} cannot be written: {error.strerror}.") from None
        return (
            f"The motion lasts {self.seconds:.1f} s, and is in {path}."
            + f" It presses with up to {self.force:.0f} N." * bool(self.force)
            + " No contact force was recorded." * (not self.force)
            + " It follows the object that it was taught on." * bool(self.anchor)
            + f" The earlier one is now {earlier}." * bool(earlier)
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        for each in self.stretches:
            if each.times[0] != 0 or any(a >= b for a, b in pairwise(each.times)):
                raise ValueError("times must start at 0 and increase")
            for rows, width in ((each.positions, len(self.joints)), (each.forces, len(self.arms))):
                if [len(row) for row in rows] != [width] * len(each.times):
                    raise ValueError("positions and forces need a full row for each time")
        return self
