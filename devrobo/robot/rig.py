"""The rig file: everything about one robot cell that behaviours must not assume."""

from collections import Counter
from functools import cached_property
from math import pi, tan
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat, PositiveFloat, StringConstraints, model_validator

from devrobo.arrays import Array
from devrobo.config import DescriptionFile, Section, load_config
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.robot.description import Description

DEFAULT_RIG = "lwr4"

RosName = Annotated[str, StringConstraints(pattern=r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$")]


class JointGroup(Section):
    """Joints that one trajectory controller moves, with their fixed stiffness."""

    controller: RosName
    joints: list[str] = Field(min_length=1)
    stiffness: list[PositiveFloat]

    def _check_lengths(self, rows: dict[str, list[float]]) -> None:
        for key, row in {"stiffness": self.stiffness, **rows}.items():
            if len(row) != len(self.joints):
                raise ValueError(f"{key} has {len(row)} values for {len(self.joints)} joints")


class Hand(JointGroup):
    """A hand. `frame` points its z axis along the fingers, and is the wrench's frame."""

    frame: str
    tip_radius: PositiveFloat
    tips: dict[str, Annotated[list[str], Field(min_length=1)]] = Field(min_length=1)
    postures: dict[str, list[float]] = Field(min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_lengths({f"postures.{name}": row for name, row in self.postures.items()})
        return self

    @property
    def rest(self) -> list[float]:
        """The first posture, which the hand takes at home."""
        return next(iter(self.postures.values()))

    def posture(self, name: str) -> list[float]:
        """The joint positions of a named posture."""
        if name not in self.postures:
            raise UnknownNameError("hand posture", name, self.postures)
        return self.postures[name]


class Arm(JointGroup):
    """An arm, its wrist wrench and its hand."""

    home: list[float]
    wrench: RosName
    hand: Hand

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_lengths({"home": self.home})
        return self


class Camera(Section):
    """A pinhole depth camera with square pixels.

    Attributes:
        frame: The optical frame: z ahead, x to the image's right and y down it.
        field_of_view: From the image's left edge to its right.
        near: The least depth that it measures, and `far` the greatest.
        depth: The topic of its images, and `info` that of their intrinsics.
    """

    frame: str
    width: int = Field(ge=8, le=4096)
    height: int = Field(ge=8, le=4096)
    field_of_view: float = Field(ge=0.1, lt=pi)
    near: PositiveFloat
    far: PositiveFloat
    rate: PositiveFloat
    depth: RosName
    info: RosName

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.near >= self.far:
            raise ValueError(f"near, {self.near}, must be less than far, {self.far}")
        return self

    @property
    def intrinsics(self) -> Array:
        """The 3×3 camera matrix. As in ROS, the first pixel's centre is at (0, 0)."""
        focal = self.width / 2 / tan(self.field_of_view / 2)
        return np.array(
            [[focal, 0, (self.width - 1) / 2], [0, focal, (self.height - 1) / 2], [0, 0, 1]]
        )

    def rays(self) -> Array:
        """For each row and column, the point in the optical frame that it sees at depth one."""
        rows, columns = np.indices((self.height, self.width))
        return np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.inv(self.intrinsics).T


class Limits(Section):
    """What no motion may exceed."""

    force: PositiveFloat
    torque: PositiveFloat
    joint_speed: float = Field(gt=0, le=1)
    tracking_error: PositiveFloat


class Noise(Section):
    """Standard deviations of simulated sensor errors. Drift is per root second."""

    position: NonNegativeFloat = 0
    force: NonNegativeFloat = 0
    torque: NonNegativeFloat = 0
    force_bias: NonNegativeFloat = 0
    torque_bias: NonNegativeFloat = 0
    force_drift: NonNegativeFloat = 0
    torque_drift: NonNegativeFloat = 0


class Rig(Section):
    """A robot cell. Joint vectors list each arm's joints and then its hand's, arm by arm."""

    name: str
    description: DescriptionFile
    control_rate: float = Field(ge=20, le=1000)
    joint_states: RosName
    limits: Limits
    arms: dict[str, Arm] = Field(min_length=1)
    camera: Camera | None = None
    noise: Noise = Noise()

    @classmethod
    def load(cls, name: str | Path = DEFAULT_RIG) -> "Rig":
        """Read a shipped rig by name, or a rig file by path."""
        return load_config("rig", name, cls)

    @property
    def period(self) -> float:
        """Seconds between readings."""
        return 1 / self.control_rate

    @cached_property
    def model(self) -> Description:
        """The expanded description."""
        return Description.from_file(self.description)

    @cached_property
    def groups(self) -> list[JointGroup]:
        """Arms and hands, in the order of joint vectors."""
        return [group for arm in self.arms.values() for group in (arm, arm.hand)]

    @cached_property
    def joints(self) -> list[str]:
        """The names in a joint vector."""
        return [joint for group in self.groups for joint in group.joints]

    @cached_property
    def controllers(self) -> dict[str, list[str]]:
        """The joints of each controller."""
        joints: dict[str, list[str]] = {}
        for group in self.groups:
            joints.setdefault(group.controller, []).extend(group.joints)
        return joints

    @cached_property
    def stiffness(self) -> Array:
        """Each joint's stiffness."""
        return np.concatenate([group.stiffness for group in self.groups])

    @cached_property
    def home(self) -> Array:
        """Where the robot waits, clear of the table."""
        return np.concatenate([[*arm.home, *arm.hand.rest] for arm in self.arms.values()])

    @cached_property
    def is_arm_joint(self) -> NDArray[np.bool_]:
        """True for the arms' joints, False for the hands'."""
        return np.array([isinstance(group, Arm) for group in self.groups for _ in group.joints])

    def arm(self, name: str) -> Arm:
        """The arm with this name."""
        if name not in self.arms:
            raise UnknownNameError("arm", name, self.arms)
        return self.arms[name]

    def require_camera(self) -> Camera:
        """The camera, for work that cannot do without one."""
        if self.camera is None:
            raise BadInputError(f"The rig {self.name} has no camera. Add `camera:` to its file.")
        return self.camera

    def span(self, group: JointGroup) -> slice:
        """Where an arm's or a hand's joints lie in a joint vector."""
        first = self.joints.index(group.joints[0])
        return slice(first, first + len(group.joints))

    @model_validator(mode="after")
    def _agree_with_description(self) -> Self:
        for joint, count in Counter(self.joints).items():
            if joint not in self.model.limits:
                raise UnknownNameError("joint", joint, self.model.limits)
            if count > 1:
                raise ValueError(f"joint {joint!r} is listed {count} times")
        if self.camera and self.camera.frame not in self.model.links:
            raise UnknownNameError("link", self.camera.frame, self.model.links)
        for name, arm in self.arms.items():
            for link in (arm.hand.frame, *(tip for tips in arm.hand.tips.values() for tip in tips)):
                if link not in self.model.links:
                    raise UnknownNameError("link", link, self.model.links)
            self._check_range(f"arms.{name}.home", arm.joints, arm.home)
            for posture, row in arm.hand.postures.items():
                self._check_range(f"arms.{name}.hand.postures.{posture}", arm.hand.joints, row)
        return self

    def _check_range(self, key: str, joints: list[str], positions: list[float]) -> None:
        for joint, position in zip(joints, positions, strict=True):
            limits = self.model.limits[joint]
            if not limits.lower <= position <= limits.upper:
                raise ValueError(
                    f"{key} puts {joint} at {position}, outside "
                    f"{limits.lower:.3f} to {limits.upper:.3f}; angles are in radians"
                )
