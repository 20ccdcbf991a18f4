"""How a rig file names the drivers of its real arms, hands and wrist sensors."""

from typing import Literal

from pydantic import Field, JsonValue, PositiveFloat

from devrobo.config import Section


class Component(Section):
    """A ros2_control hardware plugin, with the parameters that it reads."""

    plugin: str | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)


class WristSensor(Component):
    """A force-torque sensor. With no plugin of its own, the arm's plugin reads it.

    Attributes:
        name: What its plugin calls it, if that matters.
        frame: The link in which it measures, if not the hand's frame.
    """

    type: Literal["sensor", "system"] = "sensor"
    name: str | None = None
    frame: str | None = None


class Hardware(Component):
    """What drives an arm or a hand. With no plugin, the description's own tags say."""

    type: Literal["system", "actuator"] = "system"
    states: list[str] = Field(default_factory=lambda: ["position", "velocity"])
    wrist: WristSensor | None = None


class Gripper(Section):
    """A hand of one joint, behind one of ros2_control's gripper actions.

    Attributes:
        speed: The joint's own, at which it goes to each goal.
        stall_timeout: Seconds without movement that make a stall, which is a grasp.
    """

    action: Literal["ParallelGripperCommand", "GripperCommand"] = "ParallelGripperCommand"
    max_effort: PositiveFloat
    speed: PositiveFloat = 0.05
    stall_timeout: float = Field(0.5, gt=0, le=3)
