"""Fits an SDF world to lockstep simulation, and puts the rig in it."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from devrobo.robot.gazebo_urdf import add_tags

RIG_MODEL = "devrobo_rig"
OBJECT_MODEL = "devrobo_object"

SYSTEMS = {
    "Physics": "gz-sim-physics-system",
    "UserCommands": "gz-sim-user-commands-system",
    "ForceTorque": "gz-sim-forcetorque-system",
    "SceneBroadcaster": "gz-sim-scene-broadcaster-system",
    "Sensors": "gz-sim-sensors-system",
}
GUI_VIEWPOINT = "1.7 -0.8 0.9 0 0.42 2.6"


def fit_world(world: Element, rig_urdf: Path, timestep: float, gui: bool) -> None:
    """Add the rig at the origin, and replace the physics settings and the standard systems."""
    for plugin in world.findall("plugin"):
        if plugin.get("name", "").rpartition("::")[2] in SYSTEMS:
            world.remove(plugin)
    for physics in world.findall("physics"):
        world.remove(physics)

    physics = SubElement(world, "physics", name="lockstep", type="dart")
    add_tags(physics, max_step_size=timestep, real_time_factor=0)
    # Systems that draw slow every step, so SceneBroadcaster needs a GUI and Sensors an image.
    for system in ("Physics", "UserCommands", "ForceTorque", *["SceneBroadcaster"] * gui):
        SubElement(world, "plugin", filename=SYSTEMS[system], name=f"gz::sim::systems::{system}")
    policies = SubElement(world, "gz:policies")
    add_tags(policies, include_server_config_plugins="false")
    add_tags(SubElement(world, "include"), uri=rig_urdf, name=RIG_MODEL)

    if gui and world.find("gui") is None:
        # The standard controls anchor themselves to the plugin of this name.
        view = SubElement(SubElement(world, "gui"), "plugin", name="3D View")
        view.set("filename", "MinimalScene")
        add_tags(view, engine="ogre2", scene="scene", camera_pose=GUI_VIEWPOINT)
        window = add_tags(SubElement(view, "gz-gui"), title="3D View")
        SubElement(window, "property", type="bool", key="showTitleBar").text = "false"
        SubElement(window, "property", type="string", key="state").text = "docked"
