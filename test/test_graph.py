"""The graph that the launch file is given, and the files that ros2_control is given."""

from importlib.util import find_spec
from xml.etree import ElementTree

import pytest
import yaml
from graphs import NODES, attached, devrobo, running, wait_until

from devrobo.cell import Cell
from devrobo.errors import BadInputError, DevroboError
from devrobo.resources import share_directory
from devrobo.robot.description import Description
from devrobo.robot.gazebo_world import default_world
from devrobo_nodes import names
from devrobo_nodes.attach import fetch_description
from devrobo_nodes.graph import MOVEIT_PACKAGES, describe
from devrobo_nodes.parameters import PARAMETERS
from devrobo_nodes.transport import dds_environment
from devrobo_nodes.upstream import GAZEBO_PACKAGES


def graph_for(tmp_path, backend, packages=GAZEBO_PACKAGES, **options):
    graph = describe(Cell(backend, memory=tmp_path), packages=packages, files=tmp_path, **options)
    return graph, {node.name: node for node in graph.nodes}


def test_the_command_prints_the_graph_that_up_runs(tmp_path):
    printed = yaml.safe_load(
        devrobo("graph", "book", "--files", tmp_path, "--memory", tmp_path).stdout
    )
    _, nodes = graph_for(tmp_path, "mujoco", packages=())
    assert [node["name"] for node in printed["nodes"]] == list(nodes) == NODES
    assert [node["parameters"] for node in printed["nodes"]] == [
        n.parameters for n in nodes.values()
    ]


@pytest.mark.parametrize("backend", ["gazebo", "mock"])
def test_a_backend_changes_nothing_above_the_robot(tmp_path, backend):
    def above(nodes):
        swapped = {"backend": None, "memory": None, "use_sim_time": None}
        return {name: nodes[name].parameters | swapped for name in NODES[:4]}

    _, nodes = graph_for(tmp_path / "a", "mujoco")
    _, others = graph_for(tmp_path, backend)
    assert above(others) == above(nodes)
    assert set(others["skill_executor"].parameters) <= {*PARAMETERS, "use_sim_time"}


@pytest.mark.parametrize("missing", sorted(GAZEBO_PACKAGES))
def test_without_all_of_ros_gz_the_simulator_node_drives_gazebo(tmp_path, missing):
    _, nodes = graph_for(tmp_path, "gazebo", GAZEBO_PACKAGES - {missing})
    assert nodes["simulator"].parameters["backend"] == "gazebo"
    assert "spawner" not in nodes


def test_gz_ros2_control_gets_the_rigs_impedance_by_effort(tmp_path, rig):
    _, nodes = graph_for(tmp_path, "gazebo", namespace="lab/two")
    urdf = ElementTree.fromstring(nodes["robot_state_publisher"].parameters["robot_description"])
    text = (tmp_path / "controllers.yaml").read_text()
    files = {key[4:]: node["ros__parameters"] for key, node in yaml.safe_load(text).items()}

    assert "&id" not in text  # ROS reads no aliases.
    commanded = urdf.findall("ros2_control/joint/command_interface[@name='effort']/..")
    assert [joint.get("name") for joint in commanded] == rig.joints
    gains = [files[g.controller]["gains"][joint]["p"] for g in rig.groups for joint in g.joints]
    assert gains == rig.stiffness.tolist()
    sensors = {sensor.get("name") for sensor in urdf.findall("gazebo/sensor[@type='force_torque']")}
    assert {sensor.get("name") for sensor in urdf.findall("ros2_control/sensor")} == sensors
    assert {node["sensor_name"] for node in files.values() if "sensor_name" in node} == sensors
    assert set(files) - {"controller_manager"} <= set(nodes["spawner"].arguments)
    assert urdf.findtext("gazebo/sensor/camera/optical_frame_id") == rig.camera.frame
    assert urdf.findtext("gazebo/plugin/ros/namespace") == "/lab/two/sim"
    assert urdf.findtext("gazebo/plugin/ros/remapping") == "/clock:=/lab/two/clock"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("systems::ForceTorque", "systems::Imu", "the ForceTorque system"),
        (">0.001<", ">0.004<", "max_step_size"),
        (">0.001<", ">fast<", "max_step_size"),
    ],
)
def test_gz_ros2_control_refuses_a_world_that_it_cannot_work_in(tmp_path, old, new, complaint):
    world = tmp_path / "world.sdf"
    world.write_text(default_world().read_text().replace(old, new))
    cell = Cell("gazebo", memory=tmp_path / "memory", world=world)
    with pytest.raises(BadInputError, match=complaint):
        describe(cell, packages=GAZEBO_PACKAGES, files=tmp_path)


def test_two_launches_share_no_gazebo_partition_and_stay_on_this_machine(tmp_path):
    first, second = (graph_for(tmp_path, "gazebo")[0].environment for _ in range(2))
    assert first["GZ_PARTITION"] != second["GZ_PARTITION"]
    assert first.items() >= dds_environment(network=False).items()
    assert first["GZ_IP"] == "127.0.0.1"


def test_the_mock_backend_names_what_it_lacks(tmp_path):
    with pytest.raises(BadInputError, match="controller_manager"):
        graph_for(tmp_path, "mock", packages=())


def test_a_simulator_never_uses_a_real_rigs_absolute_topics():
    topic = names.trajectory_topic("/lbr/arm_controller", "gazebo")
    assert topic == "sim/lbr/arm_controller/joint_trajectory"


def test_rviz_shows_topics_that_exist(rig):
    config = yaml.safe_load((share_directory() / "config/rviz/devrobo.rviz").read_text())
    displays = config["Visualization Manager"]["Displays"]
    drivers = [*(arm.wrench for arm in rig.arms.values()), rig.camera.depth, "robot_description"]
    assert {(d.get("Topic") or d["Description Topic"])["Value"] for d in displays} == {
        names.MARKERS,
        f"{names.OBJECTS}/{names.MARKERS}",
        *(names.driver_topic(topic, "mujoco") for topic in drivers),
    }


@pytest.mark.long
def test_the_real_backend_attaches_to_running_drivers_and_takes_their_description(tmp_path, rig):
    with attached(tmp_path) as (cell, _):
        nodes = {node.name: node.parameters for node in cell.graph.nodes}
        assert "simulator" not in nodes
        assert cell.graph.remappings == []
        [description] = {given["description"] for given in nodes.values() if "rig" in given}
        assert Description.from_file(description).limits == rig.model.limits
        assert cell.client.status().skills


@pytest.mark.skipif(bool(find_spec("moveit")), reason="needs a planner that fails to start")
def test_the_graph_outlives_its_motion_planner(tmp_path):
    cell = Cell(memory=tmp_path)
    with running(cell, only=["motion_planner"], packages=MOVEIT_PACKAGES) as graph:
        assert wait_until(graph.nodes.processes["motion_planner"].poll) == 2
        graph.nodes.check()


def test_a_rig_with_gripper_actions_is_not_given_to_gz_ros2_control(tmp_path):
    graph = describe(Cell("gazebo", "iiwa14", memory=tmp_path), packages=GAZEBO_PACKAGES)
    assert "simulator" in {node.name for node in graph.nodes}


def test_only_a_real_cell_is_attached_to_and_an_absent_one_is_named(tmp_path):
    with pytest.raises(BadInputError, match="Only a real cell"):
        graph_for(tmp_path, "mujoco", drivers=False)
    with pytest.raises(DevroboError, match="/nobody/robot_description"):
        fetch_description("lwr4", "/nobody", False, tmp_path, seconds=0.1)
