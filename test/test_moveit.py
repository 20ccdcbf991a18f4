"""What MoveIt is given, and its node. Only the last test runs MoveIt itself."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from graphs import Witness, new_namespace
from hypothesis import given, settings
from obstructed_cell import (
    BOOK,
    RIGS,
    SWING,
    cell,
    line,
    obstructed_keys,
    obstruction,
    seeds,
    swung,
)
from rclpy.node import Node
from scipy.spatial import ConvexHull

from devrobo.errors import ErrorCode
from devrobo.robot.moveit.parameters import srdf, write_parameters
from devrobo.robot.moveit.scene import CHECK_STEP, PADDING, Scene, padded
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import from_rpy
from devrobo_msgs.srv import PlanMotion
from devrobo_nodes import names
from devrobo_nodes.participant import shared_context

has_moveit = find_spec("moveit") is not None


@pytest.mark.parametrize("name", RIGS)
def test_the_srdf_groups_the_rigs_joints_and_never_excuses_an_obstacle(name):
    rig, space, *_ = cell(name)
    groups = {group.get("name"): group for group in space.srdf.findall("group")}
    mounts = {joint.find("child").get("link"): joint for joint in space.urdf.findall("joint")}
    assert space.srdf.get("name") == space.urdf.get("name")
    assert [j.get("name") for j in groups["arms"]] == list(np.array(rig.joints)[rig.is_arm_joint])
    for arm, effector in zip(rig.arms.values(), space.srdf.findall("end_effector"), strict=True):
        assert [joint.get("name") for joint in groups[effector.get("group")]] == arm.hand.joints
        chain, moving = groups[effector.get("parent_group")].find("chain"), []
        link = chain.get("tip_link")
        assert link == effector.get("parent_link")
        while link != chain.get("base_link"):
            moving += [mounts[link].get("name")] * (mounts[link].get("type") != "fixed")
            link = mounts[link].find("parent").get("link")
        assert moving[::-1] == arm.joints

    # MoveIt, unlike MuJoCo, checks links that are fixed to each other unless it is told not to.
    ignored = {
        frozenset((p.get("link1"), p.get("link2"))) for p in space.srdf.iter("disable_collisions")
    }
    solids = [link.get("name") for link in space.urdf.findall("link[collision]")]
    still = {link for link in solids if space.model.body(link).weldid[0] == 0}
    assert still > {"table", "zone", "shelf"}
    assert ignored >= set(map(frozenset, combinations(still, 2)))
    for pair in ignored:
        if not pair <= still:
            assert not pair & {"zone", "shelf"}
            assert len({link.split("_")[0] for link in pair} & set(rig.arms)) == 1


@pytest.mark.parametrize("name", RIGS)
@pytest.mark.parametrize("held", [None, BOOK], ids=["empty", "holding"])
@settings(max_examples=15)
@given(seed=seeds)
def test_the_guard_accepts_a_line_for_as_long_as_the_padded_scene_is_free(name, held, seed):
    rig, space, _, clearance = cell(name)
    space.hold({"left": padded(held)} if held else {})
    far = np.random.default_rng(seed).uniform(rig.lower, rig.upper)
    knots = line(rig.home, np.where(rig.is_arm_joint, far, rig.home))
    free = next((i for i, knot in enumerate(knots) if space.collides(knot)), len(knots))
    assert free > 0
    assert obstruction(clearance, knots[[0, free - 1]], held) is None


def test_another_rig_may_have_meshes_endless_joints_and_links_that_always_overlap(tmp_path):
    points = np.random.default_rng(0).normal(0, 0.03, (30, 3))
    faces = [f"f {a} {b} {c}" for a, b, c in ConvexHull(points).simplices + 1]
    (tmp_path / "rock.obj").write_text("\n".join([f"v {x} {y} {z}" for x, y, z in points] + faces))
    robot = ElementTree.fromstring(Rig.load("lwr4").model.urdf)
    for link, shape in [
        (
            "world",
            f'<origin xyz="2 0 0"/><geometry><mesh filename="{tmp_path}/rock.obj"/></geometry>',
        ),
        (
            "left_arm_1_link",
            '<geometry><sphere radius="0.108"/></geometry>',
        ),  # 2 mm over the table.
    ]:
        robot.find(f"link[@name='{link}']").append(
            ElementTree.XML(f"<collision>{shape}</collision>")
        )
    wrist = robot.find("joint[@name='left_arm_a6_joint']")
    wrist.set("type", "continuous")
    wrist.find("limit").attrib = {"velocity": "1", "effort": "1"}
    ElementTree.SubElement(wrist, "safety_controller", k_velocity="1")
    ElementTree.ElementTree(robot).write(tmp_path / "cell.urdf")

    scene = Scene(Rig.load("lwr4", tmp_path / "cell.urdf"))
    assert ("table", "left_arm_1_link", "Always") in scene.ignored_pairs()
    written = ElementTree.fromstring(scene.urdf(tmp_path))
    wrist = written.find("joint[@name='left_arm_a6_joint']")
    assert wrist.get("type") == "revolute" and wrist.find("safety_controller") is None
    assert float(wrist.find("limit").get("upper")) == pytest.approx(2 * np.pi)

    rock, (hull,) = written.find("link[@name='world']/collision"), tmp_path.glob("hull_*")
    assert rock.find("geometry/mesh").get("filename") == hull.as_uri()
    xyz, rpy = (np.array(rock.find("origin").get(key).split(), float) for key in ("xyz", "rpy"))
    rows = np.loadtxt(hull, dtype=str)
    vertices = rows[rows[:, 0] == "v", 1:].astype(float) @ from_rpy(rpy).T + xyz - [2, 0, 0]
    triangles = vertices[rows[rows[:, 0] == "f", 1:].astype(int) - 1]
    normals = np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    room = abs(np.einsum("fpx,fx->fp", points - triangles[:, :1], normals)).min(axis=1)
    assert room.min() > 0.99 * PADDING and room.max() < 1.8 * PADDING


@pytest.mark.parametrize("name", RIGS)
def test_ros_reads_the_parameters_in_any_namespace_with_the_types_that_moveit_needs(name, tmp_path):
    rig, space, *_ = cell(name)
    node = Node(
        "moveit_py",
        namespace=f"{new_namespace()}/motion_planner",
        context=shared_context(),
        cli_args=["--ros-args", "--params-file", str(write_parameters(space.scene, tmp_path))],
        automatically_declare_parameters_from_overrides=True,
    )
    read = {key: given.value for key, given in node.get_parameters_by_prefix("").items()}
    node.destroy_node()
    assert read["robot_description"] == space.scene.urdf(tmp_path)
    assert read["robot_description_semantic"] == srdf(space.scene)
    pipeline, planner = (
        read[f"plan_request_params.{k}"] for k in ("planning_pipeline", "planner_id")
    )
    assert pipeline in read["planning_pipelines.pipeline_names"]
    assert planner in read[f"{pipeline}.arms.planner_configs"]
    assert type(read[f"{pipeline}.planner_configs.{planner}.interpolate"]) is int
    assert type(read["plan_request_params.planning_time"]) is float
    extent = (rig.upper - rig.lower)[rig.is_arm_joint].sum()
    assert read[f"{pipeline}.arms.longest_valid_segment_fraction"] * extent == pytest.approx(
        CHECK_STEP
    )
    assert read["use_sim_time"] is False


@contextmanager
def planner_process(namespace, rig, **options):
    command = [sys.executable, "-m", "devrobo_nodes", "motion_planner", "--ros-args"]
    with subprocess.Popen(
        [*command, "-r", f"__ns:={namespace}", "-p", f"rig:={rig}"], **options
    ) as p:
        try:
            yield p
        finally:
            p.kill()


@pytest.mark.skipif(has_moveit, reason="It needs a machine without MoveIt.")
def test_without_moveit_the_node_says_what_to_install():
    with planner_process(new_namespace(), "lwr4", stderr=subprocess.PIPE, text=True) as process:
        said = process.communicate(timeout=120)[1]
    assert process.returncode == 2 and "Install the ROS packages moveit_py" in said


@pytest.mark.skipif(not has_moveit, reason="MoveIt (moveit_py) is missing.")
@pytest.mark.parametrize("name", RIGS)
def test_moveit_plans_around_a_keep_out_zone_and_ends_cleanly(name, tmp_path):
    rig, *_, clearance = cell(name)
    (file := tmp_path / "rig.yaml").write_text(yaml.safe_dump(obstructed_keys(name)))
    namespace, ends = new_namespace(), np.array([rig.home, swung(rig, SWING)])
    with planner_process(namespace, file) as process, Witness(namespace) as witness:
        client = witness.node.create_client(PlanMotion, names.PLAN_MOTION)
        witness.spin_until(client.service_is_ready)
        for held in (BOOK, None):
            request = PlanMotion.Request(start=ends[0].tolist(), goal=ends[1].tolist())
            if held:
                request.holding = ["left"]
                request.held_boxes = [*held.centre.tolist(), *held.size.tolist(), 0.0, 0.0, 0.4]
            reply = witness.answer(client.call_async(request))
            assert not reply.error_code, reply.message
            path = np.reshape(reply.path, (-1, len(rig.joints)))
            assert np.array_equal(path[[0, -1]], ends) and len(path) <= 8
            assert obstruction(clearance, path, held) is None
        request.goal = swung(rig, SWING / 2).tolist()
        assert witness.answer(client.call_async(request)).error_code == ErrorCode.UNSAFE_MOTION
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
