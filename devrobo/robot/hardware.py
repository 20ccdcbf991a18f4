"""How a rig file names the drivers of its real arms and hands."""

from devrobo.config import Section


class Hardware(Section):
    """A ros2_control hardware plugin."""

    plugin: str


class Gripper(Section):
    """A hand of one joint, behind one of ros2_control's gripper actions."""

    max_effort: float
