"""The rig file: everything about one robot cell that behaviours must not assume."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Self
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, StringConstraints, model_validator

from devrobo.arrays import Array
from devrobo.config import DescriptionFile, RosName, Section, load_config
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.robot.boxes import Box
from devrobo.robot.calibration import Calibration, Offset
from devrobo.robot.camera import Camera
from devrobo.robot.description import Description
from devrobo.robot.hardware import Gripper, Hardware
from devrobo.robot.rig_checks import check_rig
from devrobo.robot.simulated import Noise, Simulated
from devrobo.robot.wrench_estimate import WrenchEstimate

DEFAULT_RIG = "lwr4"

LinkName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_]\w*$")]


class JointGroup(Section):
    """Joints that one controller moves, with their fixed stiffness."""

    controller: RosName
    joints: list[str] = Field(min_length=1)
    stiffness: list[PositiveFloat]
    hardware: Hardware | None = None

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
    gripper: Gripper | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_lengths({f"postures.{name}": row for name, row in self.postures.items()})
        if self.gripper and len(self.joints) != 1:
            raise ValueError(f"a gripper action moves one joint, and not {len(self.joints)}")
        return self

    @property
    def rest(self) -> list[float]:
        """The first posture, which the hand takes at home."""
        return next(iter(self.postures.values()))

    @property
    def first_tip(self) -> str:
        """The tip that stands for the hand where none is named."""
        return next(iter(self.tips))

    def posture(self, name: str) -> list[float]:
        """The joint positions of a named posture."""
        if name not in self.postures:
            raise UnknownNameError("hand posture", name, self.postures)
        return self.postures[name]


class Arm(JointGroup):
    """An arm, its wrist wrench and its hand."""

    home: list[float]
    wrench: RosName
    wrench_estimate: WrenchEstimate | None = None
    hand: Hand

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_lengths({"home": self.home})
        return self


class Limits(Section):
    """What no motion may exceed."""

    force: float = Field(gt=0, le=500)
    torque: float = Field(gt=0, le=100)
    joint_speed: float = Field(gt=0, le=1)
    tracking_error: float = Field(gt=0, le=1)
    reduced_speed: float = Field(0.25, ge=0.01, le=1)


class Rig(Section):
    """A robot cell. Joint vectors list each arm's joints and then its hand's, arm by arm.

    Attributes:
        kind: The shipped rig whose arms and hands it has, and so whose keys in a scenario suit it.
    """

    name: str
    kind: str = ""
    description: DescriptionFile
    control_rate: float = Field(ge=20, le=1000)
    joint_states: RosName
    limits: Limits
    arms: dict[str, Arm] = Field(min_length=1)
    camera: Camera | None = None
    fixtures: dict[LinkName, Box] = Field(default_factory=dict)
    keep_out: dict[LinkName, Box] = Field(default_factory=dict)
    calibration: Calibration = Calibration()
    noise: Noise = Noise()
    simulated: Simulated = Simulated()

    @classmethod
    def load(cls, name: str | Path = DEFAULT_RIG, description: Path | None = None) -> "Rig":
        """Read a shipped rig by name or a rig file by path, perhaps with another description."""
        other = {"description": description} if description else {}
        return load_config("rig", name, cls, lambda keys: keys | other)

    @property
    def names(self) -> list[str]:
        """Those by which a scenario may have keys for it. The first prevails."""
        return list(dict.fromkeys([self.name, self.kind or self.name]))

    def calibrated(self, calibration: Calibration) -> "Rig":
        """The same rig with another calibration."""
        fields = {name: getattr(self, name) for name in Rig.model_fields}
        fields["calibration"] = calibration
        other = Rig.model_construct(**fields)
        vars(other)["_described"] = self._described  # Expanding it again would be slow.
        return other

    @cached_property
    def as_built(self) -> "Rig":
        """The cell that the simulators build, which the robot knows only through this one."""
        return self.calibrated(self.simulated.truth) if self.simulated.truth else self

    @property
    def period(self) -> float:
        """Seconds between readings."""
        return 1 / self.control_rate

    @cached_property
    def _described(self) -> Description:
        return Description.from_file(self.description).grounded()

    @cached_property
    def model(self) -> Description:
        """The expanded description, calibrated and with the fixtures."""
        robot = ElementTree.fromstring(self._described.urdf)
        mounts = {child.get("link"): j for j in robot.findall("joint") for child in j.iter("child")}
        bases = {j.get("name"): p.get("link") for j in mounts.values() for p in j.iter("parent")}
        offsets = [(self.camera.frame, self.calibration.camera)] if self.camera else []
        for name, measured in self.calibration.arms.items():
            arm = self.arm(name)
            offsets += [(bases.get(arm.joints[0]) or "", measured.base)]
            offsets += [(arm.hand.frame, Offset(xyz=measured.fingertips))]
        for link, offset in offsets:
            if offset != Offset():
                if link not in mounts:
                    raise ValueError(f"calibration moves {link!r}, which no joint carries")
                offset.move(mounts[link])
        for name, box in self.fixtures.items():
            box.add_to(robot, name)
        return Description(ElementTree.tostring(robot, encoding="unicode"))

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
    def lower(self) -> Array:
        """Each joint's least position."""
        return np.array([self.model.limits[joint].lower for joint in self.joints])

    @cached_property
    def upper(self) -> Array:
        """Each joint's greatest position."""
        return np.array([self.model.limits[joint].upper for joint in self.joints])

    @cached_property
    def top_speeds(self) -> Array:
        """How fast each joint may move at full speed."""
        speeds = np.array([self.model.limits[joint].velocity for joint in self.joints])
        return np.asarray(speeds * self.limits.joint_speed)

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
        check_rig(self)
        return self
