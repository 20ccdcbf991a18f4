"""What `backend:=real` hands to ros2_control, and the descriptions that real cells have."""

import struct
from itertools import combinations
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

import numpy as np
import pytest
import yaml
from graphs import rig_file

from devrobo.cell import Cell
from devrobo.config import merged
from devrobo.errors import BadInputError
from devrobo.robot import lbr, mujoco_spec
from devrobo.robot.clearance import Clearance
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.robot.ros2_control import plain_urdf
from devrobo_nodes.graph import describe
from devrobo_nodes.upstream import CONTROL_PACKAGES, GRIPPER_PACKAGES

PACKAGES = CONTROL_PACKAGES | set(GRIPPER_PACKAGES.values())
HAND = {"hand": {"hardware": {"plugin": "lab/Hand", "type": "actuator"}}}
# Has the signature of lbr's macro, and shows what it was given.
LBR_MACRO = """<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
<xacro:macro name="lbr_system_interface"
    params="robot_name mode system_config_path initial_joint_positions_path">
  <ros2_control name="${robot_name}" type="${mode}">
    <hardware><plugin>lbr_ros2_control::SystemInterface</plugin></hardware>
    <given>${xacro.load_yaml(system_config_path)}</given>
    <joint name="${robot_name}_A1"/>
  </ros2_control>
</xacro:macro></robot>"""


def started(folder, changes, base="lwr4", backend="real", prefix=""):
    cell = Cell(backend, rig_file(folder, changes, base, prefix), memory=folder / "memory")
    graph = describe(cell, packages=PACKAGES, files=folder)
    nodes = {node.name: node for node in graph.nodes}
    urdf = ElementTree.fromstring(nodes["robot_state_publisher"].parameters["robot_description"])
    text = (folder / "controllers.yaml").read_text()
    assert "&id" not in text  # ROS reads no aliases.
    files = {key[4:]: node["ros__parameters"] for key, node in yaml.safe_load(text).items()}
    return graph, urdf, files


def both(arm):
    return {"arms": {"left": arm, "right": arm}}


def plugins(urdf):
    return [plugin.text for plugin in urdf.findall("ros2_control/hardware/plugin")]


def described(folder, change):
    urdf = ElementTree.fromstring(plain_urdf(Rig.load()))
    change(urdf)
    ElementTree.ElementTree(urdf).write(folder / "cell.urdf")
    return folder / "cell.urdf"


@pytest.fixture
def installed_lbr(tmp_path, monkeypatch):
    (share := tmp_path / "lbr/config").mkdir(parents=True)
    (share / "lbr_system_interface.xacro").write_text(LBR_MACRO)
    (share / "lbr_system_config.yaml").write_text("{port_id: 30200, open_loop: true, rt_prio: 80}")
    monkeypatch.setattr(lbr, "package_folder", lambda _: share.parent)


def test_any_plugin_drives_arms_hands_and_wrist_sensors(tmp_path, rig):
    arm = {"plugin": "lab/Lwr", "parameters": {"ip": "a<b", "safe": True}, "states": ["position"]}
    sensor = {"plugin": "lab/Ft", "name": "ati", "frame": "right_arm_7_link"}
    arms = {"left": {"hardware": arm} | HAND, "right": {"hardware": arm | {"wrist": sensor}} | HAND}
    graph, urdf, files = started(tmp_path, {"arms": arms}, prefix="/cell/")

    assert plugins(urdf) == ["lab/Lwr", "lab/Hand", "lab/Lwr", "lab/Hand", "lab/Ft"]
    assert [joint.get("name") for joint in urdf.findall("ros2_control/joint")] == rig.joints
    assert [p.text for p in urdf.find("ros2_control/hardware").iter("param")] == ["a<b", "true"]
    assert urdf.find("ros2_control[@name='left_arm']/sensor").get("name") == "left_wrist"
    assert urdf.find("ros2_control[@type='sensor']/sensor").get("name") == "ati"
    assert files["right_wrench_broadcaster"]["frame_id"] == "right_arm_7_link"
    assert files["left_arm_controller"]["state_interfaces"] == ["position"]
    assert {node.namespace for node in graph.nodes if node.package} == {"/cell"}
    assert graph.remappings == []


@pytest.mark.usefixtures("installed_lbr")
def test_two_iiwas_get_lbrs_own_block_in_closed_loop_and_a_wrench_each(tmp_path):
    hand = {"hand": {"hardware": {"plugin": "lab/Hand"}}}
    graph, urdf, files = started(tmp_path, both(hand), "iiwa14")

    given = [yaml.safe_load(block.text) for block in urdf.findall("*[@type='hardware']/given")]
    assert given == [{"port_id": n, "open_loop": False, "rt_prio": 80} for n in (30200, 30201)]
    [spawned] = [node.arguments for node in graph.nodes if node.name == "spawner"]
    for arm in ("left", "right"):
        broadcaster = files[f"{arm}_wrench_broadcaster"]
        estimator = files[source := broadcaster["sensor_name"]]
        assert files["controller_manager"][source]["type"].endswith("EstimatedWrenchInterface")
        assert estimator["robot_name"] == arm
        assert estimator["wrench_estimator"]["chain_root"] == f"{arm}_link_0"
        assert estimator["wrench_estimator"]["chain_tip"] == broadcaster["frame_id"]
        assert isinstance(estimator["wrench_estimator"]["force_z_th"], float)
        assert spawned.index(source) < spawned.index(f"{arm}_wrench_broadcaster")
        assert files[f"{arm}_gripper_controller"]["allow_stalling"]


@pytest.mark.usefixtures("installed_lbr")
@pytest.mark.parametrize(
    ("base", "changes", "complaint"),
    [
        ("lwr4", {}, "no driver for arms.left\\."),
        ("iiwa14", {}, "no driver for arms.left.hand"),
        ("iiwa14", both({"hardware": {"parameters": {"port": 1}}}), "lbr parameter 'port'"),
        ("lwr4", both({"hardware": {"plugin": lbr.PLUGIN}}), "NAME_A1"),
        (
            "lwr4",
            merged(
                both({"hardware": {"plugin": "a/B"}} | HAND), {"arms": {"left": {"wrench": "ft"}}}
            ),
            "One controller m",
        ),
    ],
)
def test_a_rig_that_cannot_be_started_says_why(tmp_path, base, changes, complaint):
    with pytest.raises(BadInputError, match=complaint):
        started(tmp_path, changes, base)


def test_a_descriptions_own_tags_drive_a_real_rig_and_never_a_mock(tmp_path, rig):
    def add_tags(urdf):
        system = SubElement(urdf, "ros2_control", name="cell", type="system")
        SubElement(SubElement(system, "hardware"), "plugin").text = "lab/Cell"
        for joint in rig.joints:
            SubElement(system, "joint", name=joint)
        for arm in rig.arms:
            SubElement(system, "sensor", name=f"{arm}_wrist")

    changes = {"description": str(described(tmp_path, add_tags))}
    assert plugins(started(tmp_path, changes)[1]) == ["lab/Cell"]
    (folder := tmp_path / "mock").mkdir()
    assert plugins(started(folder, changes, backend="mock")[1]) == ["mock_components/GenericSystem"]
    with pytest.raises(BadInputError, match="Remove one"):
        started(tmp_path, changes | both({"hardware": {"plugin": "a/B"}}))


def add_mesh(urdf, link, address, kind="collision"):
    part = SubElement(urdf.find(f"link[@name='{link}']"), kind)
    SubElement(SubElement(part, "geometry"), "mesh", filename=address)


def write_tetrahedron(path, corner, size):
    path.parent.mkdir(parents=True)
    faces = combinations(corner + size * np.vstack([np.zeros(3), np.eye(3)]), 3)
    records = [struct.pack("<12fH", 0, 0, 0, *np.ravel(face), 0) for face in faces]
    path.write_bytes(bytes(80) + struct.pack("<I", 4) + b"".join(records))


def test_a_description_may_have_meshes_and_lack_a_world_and_inertias(tmp_path, monkeypatch, rig):
    def as_labs_write_it(urdf):
        for tag in [urdf.find("link[@name='world']"), urdf.find("joint/parent[@link='world']/..")]:
            urdf.remove(tag)
        wrist = urdf.find("link[@name='right_arm_7_link']")
        for tag in list(wrist):
            wrist.remove(tag)
        add_mesh(urdf, "table", "package://absent/table.dae", "visual")
        add_mesh(urdf, "table", "near/part.stl")
        add_mesh(urdf, "table", "package://lab/meshes/part.stl")

    palm, _ = Kinematics(rig).frame(rig.home, "left_sdh_palm_link")
    write_tetrahedron(tmp_path / "near/part.stl", np.array([2, 0, 0]), 0.1)
    write_tetrahedron(tmp_path / "lab/meshes/part.stl", palm + np.array([0, 0.1, -0.05]), 0.2)
    monkeypatch.setattr(mujoco_spec, "package_folder", lambda name: tmp_path / name)
    changes = {"fixtures": {"wall": {"size": [0.1] * 3, "position": [3, 0, 0]}}}
    real = Rig.load(rig_file(tmp_path, changes), described(tmp_path, as_labs_write_it))

    sweep = np.linspace(rig.home, rig.home + 0.6 * np.eye(len(rig.home))[0], 10)
    assert Clearance(rig).obstruction(sweep) is None
    assert "into table" in Clearance(real).obstruction(sweep)


@pytest.mark.parametrize(
    ("address", "complaint"),
    [
        ("package://absent/a.stl", "package absent is not found"),
        ("file:///absent/a.stl", "not on this machine"),
        ("package://lab/a.dae", "STL and OBJ"),
    ],
)
def test_a_collision_mesh_that_cannot_be_read_is_never_left_out(tmp_path, address, complaint):
    rig = Rig.load(description=described(tmp_path, lambda urdf: add_mesh(urdf, "table", address)))
    with pytest.raises(BadInputError, match=complaint):
        Kinematics(rig)
