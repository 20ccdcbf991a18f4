"""What MoveIt is given and what is made of its paths. Only the last test runs MoveIt itself."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from itertools import combinations, pairwise
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest
import yaml
from graphs import Witness, new_namespace
from hypothesis import given, settings
from hypothesis import strategies as st
from rclpy.node import Node
from scipy.spatial import ConvexHull

from devrobo.config import find_config, merged
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.clearance import Clearance, Held
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.moveit import shortening
from devrobo.robot.moveit.detour import Detours, unpack_held
from devrobo.robot.moveit.parameters import srdf, write_parameters
from devrobo.robot.moveit.scene import CHECK_STEP, PADDING, Scene, padded
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import from_rpy
from devrobo_msgs.srv import PlanMotion
from devrobo_nodes import names
from devrobo_nodes.client import shared_context

RIGS = ["lwr4", "iiwa14"]
BOOK = Held(np.array([0, 0, 0.26]), np.array([0.15, 0.03, 0.1]), from_rpy([0, 0, 0.4]))
SWING = 1.3
seeds = st.integers(0, 2**32 - 1)
has_moveit = find_spec("moveit") is not None


def keys_of(name, **changes):
    return merged(yaml.safe_load(find_config("rig", name).read_text()), changes)


def swung(rig, angle):
    """Home, with the left arm turned outwards about its base."""
    return rig.home + angle * (np.arange(len(rig.joints)) == 0)


def hand_at(rig, positions):
    return Kinematics(rig).frame(positions, rig.arm("left").hand.frame)[0]


def obstructed_keys(name):
    """A calibrated cell, with a keep-out zone halfway along the swing, and a shelf."""
    rig = Rig.load(name)
    zone = {"size": [0.1, 0.1, 0.1], "position": hand_at(rig, swung(rig, SWING / 2)).tolist()}
    return keys_of(
        name,
        keep_out={"zone": zone},
        fixtures={"shelf": {"size": [0.2, 0.4, 0.02], "position": [0.8, 0, 0.8], "rpy": [0, 1, 1]}},
        calibration={"arms": {"right": {"base": {"xyz": [0.02, 0, 0.01], "rpy": [0, 0, 0.04]}}}},
    )


class FileSpace:
    """A `Space` that knows only the URDF, the SRDF and the touch links. It tries via points."""

    def __init__(self, scene):
        self.scene, self.rig = scene, scene.rig
        self.urdf, self.srdf = (ElementTree.fromstring(x) for x in (scene.urdf(None), srdf(scene)))
        options = ElementTree.SubElement(self.urdf, "mujoco")
        ElementTree.SubElement(
            options, "compiler", fusestatic="false", boundmass="0.1", boundinertia="0.1"
        )
        self.hold({})

    def hold(self, held):
        spec = mujoco.MjSpec.from_string(ElementTree.tostring(self.urdf).decode())
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_FILTERPARENT
        for pair in self.srdf.iter("disable_collisions"):
            spec.add_exclude(bodyname1=pair.get("link1"), bodyname2=pair.get("link2"))
        for arm, box in held.items():
            body = spec.body(self.rig.arm(arm).hand.frame).add_body(name=arm, pos=box.centre)
            mujoco.mju_mat2Quat(body.quat, box.rotation.ravel())
            body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=box.size / 2)
            for link in self.scene.touch_links(arm):
                spec.add_exclude(bodyname1=link, bodyname2=arm)
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        address = {
            self.model.joint(j).name: self.model.jnt_qposadr[j] for j in range(self.model.njnt)
        }
        self.qpos = [address[joint] for joint in self.rig.joints]
        self.mimics = [
            (address[joint.get("name")], address[tag.get("joint")], float(tag.get("multiplier", 1)))
            for joint in self.urdf.findall("joint")
            for tag in joint.findall("mimic")
        ]

    def collides(self, positions):
        self.data.qpos[self.qpos] = positions
        for follower, leader, factor in self.mimics:
            self.data.qpos[follower] = factor * self.data.qpos[leader]
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_collision(self.model, self.data)
        return bool(self.data.ncon)

    def is_free(self, start, end):
        return not any(map(self.collides, line(start, end)))

    def connect(self, start, goal):
        assert not self.collides(start) and not self.collides(goal), "MoveIt would refuse this."
        assert (start == goal)[~self.rig.is_arm_joint].all()
        random = np.random.default_rng(0)
        for _ in range(500):
            via = (start + goal) / 2 + random.normal(0, 0.5, len(start)) * self.rig.is_arm_joint
            via = np.clip(via, self.scene.lower, self.scene.upper)
            if not self.collides(via) and self.is_free(start, via) and self.is_free(via, goal):
                return np.concatenate([np.linspace(start, via, 10), np.linspace(via, goal, 10)])
        raise AssertionError("No via point was found.")


def line(start, end):
    return np.linspace(start, end, 2 + int(abs(end - start).sum() / CHECK_STEP))


@cache
def cell(name):
    scene = Scene(Rig.model_validate(obstructed_keys(name)))
    space = FileSpace(scene)
    return scene.rig, space, Detours(scene, space), Clearance(scene.rig)


def obstruction(clearance, path, held=None):
    clearance.hold("left", held)
    return next(filter(None, (clearance.obstruction(line(*leg)) for leg in pairwise(path))), None)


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


@pytest.mark.parametrize("name", RIGS)
@pytest.mark.parametrize("held", [None, BOOK], ids=["empty", "holding"])
def test_a_detour_has_few_waypoints_and_keeps_the_padding(name, held):
    rig, space, detours, clearance = cell(name)
    ends = np.array([rig.home, swung(rig, SWING)])
    assert "keep-out zone" in obstruction(clearance, ends, held)
    path = detours.find(*ends, {"left": held} if held else {})
    assert np.array_equal(path[[0, -1]], ends) and 3 <= len(path) <= 4
    assert obstruction(clearance, path, held) is None
    assert all(space.is_free(*leg) for leg in pairwise(path))
    assert (path == rig.home)[:, rig.span(rig.arm("right"))].all()


@settings(max_examples=15)
@given(seed=seeds, corners=st.integers(1, 6))
def test_shortening_keeps_the_ends_and_the_way_free_and_no_joint_travels_farther(seed, corners):
    def collides(pose):
        return np.hypot(*pose[:2]) < 0.2

    def travel(path):
        return abs(np.diff(path, axis=0)).sum(axis=0)

    random, turns = np.random.default_rng(seed), np.linspace(0, np.pi, corners + 2)
    around = random.uniform(0.4, 1, len(turns)) * [np.cos(turns), np.sin(turns)]
    path = np.column_stack([*around, random.normal(size=len(turns))])
    short = shortening.shorten(path, collides, [slice(0, 2), slice(2, 3)])
    assert np.array_equal(short[[0, -1]], path[[0, -1]]) and 3 <= len(short) <= len(path)
    assert not any(collides(pose) for leg in pairwise(short) for pose in shortening.knots(*leg))
    assert (travel(short) <= travel(path) + 1e-9).all()
    assert travel(short)[2] == pytest.approx(abs(path[-1, 2] - path[0, 2]))


def test_shortening_with_no_time_left_gives_the_path_back(monkeypatch):
    monkeypatch.setattr(shortening, "SHORTENING_SECONDS", -1)
    path = np.array([[0.0], [2], [1]])
    assert np.array_equal(shortening.shorten(path, lambda _: False, [slice(0, 1)]), path)


@pytest.mark.parametrize("name", RIGS)
def test_an_end_within_the_padding_is_left_or_reached_by_a_short_step(name):
    rig, space, detours, clearance = cell(name)
    space.hold({})
    beyond = swung(rig, SWING)
    close = next(knot for knot in line(rig.home, beyond) if space.collides(knot))
    for ends, step in (([close, beyond], [0, 1]), ([beyond, close], [-2, -1])):
        path = detours.find(*ends, {})
        assert np.array_equal(path[[0, -1]], ends) and obstruction(clearance, path) is None
        assert 0 < np.ptp(path[step], axis=0).max() < 0.05


@pytest.mark.parametrize("name", RIGS)
def test_the_hands_take_the_goals_posture_first_and_then_keep_still(name):
    rig, _, detours, _ = cell(name)
    goal, hand = swung(rig, SWING), rig.arm("left").hand
    goal[rig.span(hand)] = hand.posture("pinch")
    path = detours.find(rig.home, goal, {})
    assert (path[1] == rig.home)[rig.is_arm_joint].all()
    assert (path[1:] == goal)[:, ~rig.is_arm_joint].all()


def test_a_hand_with_no_room_at_the_start_changes_at_the_goal():
    rig = Rig.load("lwr4")
    goal, hand = swung(rig, SWING), rig.arm("left").hand
    goal[rig.span(hand)] = hand.posture("open")
    thumb = Kinematics(rig).pose(np.where(rig.is_arm_joint, rig.home, goal), "left", "thumb")[0]
    zone = {"size": [0.01] * 3, "position": thumb.tolist()}
    scene = Scene(Rig.model_validate(keys_of("lwr4", keep_out={"zone": zone})))
    path = Detours(scene, FileSpace(scene)).find(rig.home, goal, {})
    assert (path[:-1] == rig.home)[:, ~rig.is_arm_joint].all() and (path[-1] == goal).all()
    assert obstruction(Clearance(scene.rig), path) is None


def test_a_start_just_beyond_a_limit_comes_back_first():
    rig, _, detours, _ = cell("lwr4")
    start = rig.home.copy()
    start[6] = rig.upper[6] + 0.01
    path = detours.find(start, rig.home, {})
    assert (path[0] == start).all() and (path[1:] <= rig.upper).all()


def test_a_goal_in_collision_and_a_wrong_path_are_both_refused(monkeypatch):
    rig, space, detours, _ = cell("lwr4")
    with pytest.raises(DevroboError, match="its goal is in collision") as refusal:
        detours.find(rig.home, swung(rig, SWING / 2), {})
    assert refusal.value.code == ErrorCode.UNSAFE_MOTION
    monkeypatch.setattr(space, "connect", lambda *ends: np.array(ends))
    with pytest.raises(DevroboError, match="keep-out zone zone on the planner's way"):
        detours.find(rig.home, swung(rig, SWING), {})


def test_bad_requests_are_named():
    rig, _, detours, _ = cell("lwr4")
    for start, goal, held, words in [
        (rig.home[:-1], rig.home, {}, "start has 27 values for 28 joints"),
        (swung(rig, np.nan), rig.home, {}, "start puts left_arm_a1_joint at nan"),
        (rig.home, swung(rig, 4), {}, "goal puts left_arm_a1_joint at 3.56"),
        (rig.home, rig.home, {"middle": BOOK}, "Unknown arm 'middle'"),
    ]:
        with pytest.raises(BadInputError, match=words):
            detours.find(start, goal, held)
    box = [0, 0, 0.2, 0.1, 0.2, 0.3, 0, 0, 0.4]
    for arms, numbers in [
        (["left"], box[:-1]),
        (["left", "left"], box),
        (["left"], [np.nan, *box[1:]]),
        (["left"], [-number for number in box]),
    ]:
        with pytest.raises(BadInputError, match="box"):
            unpack_held(arms, numbers)
    held = unpack_held(["right"], box)["right"]
    assert [*held.centre, *held.size] == box[:6] and np.allclose(held.rotation, BOOK.rotation)
    assert unpack_held([], []) == {}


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
