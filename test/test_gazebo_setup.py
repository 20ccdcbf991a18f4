"""What is prepared and checked before Gazebo starts, so these run without it."""

from importlib.util import find_spec
from xml.etree import ElementTree

import pytest

from devrobo.errors import BadInputError
from devrobo.robot.gazebo_urdf import gazebo_urdf
from devrobo.sim.simulation import open_physics


def test_the_urdf_gains_weightless_links_wrist_sensors_and_the_camera(rig):
    robot = ElementTree.fromstring(gazebo_urdf(rig))
    weightless = {tag.get("reference") for tag in robot.findall("gazebo[gravity='false']")}
    assert weightless == {link.get("name") for link in robot.findall("link[inertial]")}
    wrists = robot.findall("gazebo[preserveFixedJoint='true']/sensor[@type='force_torque']")
    assert [sensor.get("name") for sensor in wrists] == ["left_wrist", "right_wrist"]
    camera = robot.find(f"gazebo[@reference='{rig.camera.frame}']/sensor")
    assert float(camera.findtext("update_rate")) == rig.camera.rate


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "cannot be read"),
        (b"\xff\x00", "cannot be read"),
        (b"<sdf><world name='a'>", "cannot be read"),
        (b"<sdf><model name='a'/></sdf>", "must hold one <world"),
        (b"<sdf><world/></sdf>", "must hold one <world"),
    ],
)
def test_a_bad_world_file_is_named(rig, tmp_path, content, complaint):
    world = tmp_path / "mine.sdf"
    if content:
        world.write_bytes(content)
    with pytest.raises(BadInputError, match=f"mine.sdf {complaint}"):
        open_physics("gazebo", rig, world=world)


@pytest.mark.skipif(find_spec("gz") is not None, reason="Gazebo is installed")
def test_missing_bindings_say_how_to_get_them(rig):
    with pytest.raises(BadInputError, match="make gazebo"):
        open_physics("gazebo", rig)


def test_mujoco_refuses_gazebos_options(rig):
    with pytest.raises(BadInputError, match="gazebo backend"):
        open_physics("mujoco", rig, gui=True)


def test_a_window_without_a_display_is_refused(rig, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(BadInputError, match="no display"):
        open_physics("gazebo", rig, gui=True)
