"""Objects from the simulated camera's noisy depth, checked against where they were put."""

import json
import struct
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from devrobo.config import load_config
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.perception.objects import ObjectFinder, to_cloud
from devrobo.perception.pcd import read_pcd
from devrobo.perception.tabletop import segment
from devrobo.robot.arms import Arms
from devrobo.robot.calibration import Calibration, Offset
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import from_rpy
from devrobo.sim.depth_noise import spoil
from devrobo.sim.eyes import simulated_look
from devrobo.sim.items import Item, ObjectState, quaternion
from devrobo.sim.simulation import Simulation, open_physics
from devrobo.skills.props import Build
from devrobo_cli.objects import objects

CUBE, BRICK = {"box": (0.04, 0.04, 0.04)}, {"box": (0.1, 0.05, 0.03)}
CAN, BALL = {"cylinder": (0.025, 0.08)}, {"sphere": 0.03}


def item(shape, x, y, z=0.0, yaw=0.0, pitch=0.0):
    state = ObjectState(np.array([x, y, z]), quaternion(from_rpy((0, pitch, yaw))))
    return Item(Build.model_validate(shape).typical, state)


class Camera:
    def __init__(self, rig):
        self.rig, self.physics = rig, open_physics("mujoco", rig)

    def cloud(self, *items, cover=None):
        self.physics.put({f"item_{number}": each for number, each in enumerate(items)})
        depth = spoil(self.physics.depth(), self.rig.noise, np.random.default_rng(0))
        if cover:
            depth[cover] = 0.3  # A person's hand, near the lens.
        return to_cloud(depth, self.rig.camera.intrinsics)

    def eyes(self, believed=None):
        finder = ObjectFinder(believed or self.rig)
        return lambda *items, **how: finder.see(self.cloud(*items, **how), self.rig.home).objects


@pytest.fixture(scope="module")
def camera(rig):
    return Camera(rig)


def at(seen, x, y):
    [found] = [each for each in seen if np.hypot(*each.position[:2] - [x, y]) < 0.005]
    return found


@settings(max_examples=8, phases=[Phase.generate])
@given(
    st.tuples(st.floats(0.08, 0.2), st.floats(0.03, 0.06), st.floats(0.012, 0.12)),
    st.floats(0.25, 0.7),
    st.floats(-1.5, 1.5),
)
def test_a_box_is_found_with_its_pose_and_size(camera, size, x, yaw):
    [box] = camera.eyes()(item({"box": size}, x, 0.01, yaw=yaw))
    assert box.position == pytest.approx([x, 0.01, size[2] / 2], abs=0.003)
    assert box.size == pytest.approx(size, abs=0.007)  # Up to a pixel at each end.
    assert np.sin(box.yaw - yaw) == pytest.approx(0, abs=0.06)


def test_features_tell_shapes_apart(camera):
    walls = [
        item({"box": (0.004, 0.02, 0.07)}, 0.3 + 0.035 * np.cos(a), 0.035 * np.sin(a), yaw=a)
        for a in np.arange(12) * np.pi / 6
    ]
    lying = item(CAN, 0.6, -0.15, 0.025, pitch=np.pi / 2)
    others = item(BRICK, 0.45, 0), item(CAN, 0.6, 0), item(BALL, 0.65, 0.15), lying
    seen = camera.eyes()(*walls, *others)

    def features(x, y):
        return {name for name, value in at(seen, x, y).features.items() if value > 0.5}

    assert len(seen) == 5
    assert features(0.45, 0) == set()
    assert features(0.6, 0) == {"round"}
    assert features(0.3, 0) == {"round", "hollow"}
    assert features(0.64, -0.15) == {"curved_across"}
    assert features(0.65, 0.15) == {"round", "curved_along", "curved_across"}


@pytest.mark.parametrize("name", ["lwr4", "iiwa14"])
def test_the_robot_and_its_fixtures_are_not_objects(name):
    fixture = {"size": [0.1, 0.2, 0.08], "position": [0.65, 0.1, 0.04], "rpy": [0, 0, 0.4]}
    rig = load_config("rig", name, Rig, lambda keys: keys | {"fixtures": {"stop": fixture}})
    [cube] = Camera(rig).eyes()(item(CUBE, 0.5, -0.05))
    assert cube.position == pytest.approx([0.5, -0.05, 0.02], abs=0.003)


def test_a_camera_that_is_a_little_off_invents_nothing(camera, rig):
    off = rig.calibrated(Calibration(camera=Offset(xyz=(0.005, 0, 0.005), rpy=(0.008, 0, 0))))
    [cube] = camera.eyes(off)(item(CUBE, 0.5, 0))
    assert cube.size == pytest.approx([0.04] * 3, abs=0.004)


def test_a_behaviour_finds_the_book_and_not_its_own_lowered_hands(rig, scenario):
    simulation = Simulation(rig, scenario, open_physics("mujoco", rig))
    arms = Arms(simulation.robot, simulated_look(simulation))
    book = simulation.physics.object_states()["book"].position
    assert arms.find().position[:2] == pytest.approx(book[:2], abs=0.002)
    simulation.physics.put({})
    arms.move({"left": replace(arms.pose("left"), position=np.array([0.44, 0.1, 0.03]))})
    assert arms.look() == []


def test_names_last_through_nudges_and_a_move_among_twins(camera):
    see = camera.eyes()
    first = see(item(CUBE, 0.3, 0), item(CUBE, 0.4, 0), item(CAN, 0.6, 0.1))
    second = see(item(CUBE, 0.7, -0.1), item(CUBE, 0.41, 0.01), item(CAN, 0.59, 0.1))
    moves = {(0.3, 0): (0.7, -0.1), (0.4, 0): (0.41, 0.01), (0.6, 0.1): (0.59, 0.1)}
    assert all(at(first, *old).name == at(second, *new).name for old, new in moves.items())
    assert len({each.name for each in second}) == 3


def test_a_name_survives_being_carried(camera):
    see = camera.eyes()
    [before] = see(item(BRICK, 0.3, 0))
    for x, z in [(0.3, 0.02), (0.35, 0.1), (0.44, 0.1), (0.6, 0.1), (0.6, 0.02), (0.6, 0.006)]:
        see(item(BRICK, x, 0, z))
    [after] = see(item(BRICK, 0.6, 0))
    assert after.name == before.name


def test_names_and_boxes_last_through_occlusion(camera):
    see, things = camera.eyes(), (item(BRICK, 0.44, 0), item(BRICK, 0.65, 0))
    first = see(*things)
    name = at(first, 0.44, 0).name
    assert at(first, 0.44, 0).features["hidden"] == 0
    for cover in (np.s_[120:150, 140:180], np.s_[115:125, 140:180]):  # An end, then the middle.
        seen = see(*things, cover=cover)
        assert len(seen) == 2
        assert (at(seen, 0.44, 0).name, at(seen, 0.44, 0).features["hidden"] > 0) == (name, True)
    assert len(see(*things, cover=np.s_[90:150, 140:180])) == 1
    assert at(see(*things), 0.44, 0).name == name


def test_a_stack_keeps_its_bases_name_and_a_stranger_gets_a_new_one(camera):
    see = camera.eyes()
    first = see(item(BRICK, 0.5, 0), item(CUBE, 0.3, 0))
    second = see(item(BRICK, 0.5, 0), item(CUBE, 0.5, 0, 0.03), item(BALL, 0.7, 0))
    assert at(second, 0.5, 0).name == at(first, 0.5, 0).name
    assert at(second, 0.5, 0).size[2] == pytest.approx(0.07, abs=0.003)
    assert at(second, 0.7, 0).name == "object_3"
    third = see(item(BRICK, 0.5, 0), item(CUBE, 0.62, 0.1))
    assert at(third, 0.62, 0.1).name == at(first, 0.3, 0).name


def test_a_covered_camera_is_a_sensor_fault(rig):
    with pytest.raises(DevroboError, match="Uncover it") as caught:
        ObjectFinder(rig).see(np.full((3, 1000), np.nan, np.float32), rig.home)
    assert caught.value.code is ErrorCode.SENSOR_FAULT


def test_noise_is_seeded_and_as_large_as_the_rig_says(rig):
    depth = np.repeat(np.float32([[1], [2], [np.inf]]), 20_000, axis=1)
    one, other = (spoil(depth, rig.noise, np.random.default_rng(1)) for _ in range(2))
    assert np.array_equal(one, other, equal_nan=True)
    assert np.nanstd(one[:2], axis=1) == pytest.approx(rig.noise.depth * np.array([1, 4]), rel=0.05)
    assert np.isnan(one).mean() == pytest.approx(rig.noise.depth_holes, rel=0.1)


@pytest.fixture(scope="module")
def cloud(camera):
    """Without the arms, which nothing could tell from objects."""
    points = camera.cloud(item(BRICK, 0.6, 0.05, yaw=0.5))
    return points[:, (np.abs(points[0]) < 0.3) & (points[1] < -0.08) & (points[2] > 0.9)]


@settings(max_examples=10, phases=[Phase.generate])
@given(st.integers(0, 2**32))
def test_a_cloud_needs_no_order_and_no_known_pose(cloud, seed):
    random = np.random.default_rng(seed)
    turn, eye = Rotation.from_quat(random.normal(size=4)).as_matrix(), random.normal(size=3)
    [brick] = segment(np.float32(turn @ random.permutation(cloud, 1) + eye[:, None]), eye).objects
    assert (brick.position - eye) @ turn == pytest.approx([-0.05, -0.16, 0.985], abs=0.003)
    assert brick.size == pytest.approx(BRICK["box"], abs=0.005)


def pcd(points, storage, body=None):
    header = (
        "# .PCD v0.7\nVERSION 0.7\nFIELDS rgb x y z\nSIZE 4 4 4 4\nTYPE U F F F\nCOUNT 1 1 1 1\n"
        f"VIEWPOINT 0 0 0 1 0 0 0\nPOINTS {points.shape[1]}\nDATA {storage}\n"
    )
    fields = np.float32([np.zeros(points.shape[1]), *points])
    text = "".join(f"0 {x:.9g} {y:.9g} {z:.9g}\n" for x, y, z in points.T).encode()
    return header.encode() + (body or (text if storage == "ascii" else fields.T.tobytes()))


def test_all_three_kinds_of_pcd_file_are_read(tmp_path):
    points = np.float32([[1, 1, 1], [1, 1, np.nan], [2, 2, 2]])
    one, nan, two = (struct.pack("<f", value) for value in (1, np.nan, 2))
    # LZF by hand: a zero and 11 copies of it; a 1 and 4 copies; a NaN and a 2, and 2 copies.
    packed = b"\0\0\xe0\x02\0" + b"\3" + one + b"\xe0\x07\3" + b"\7" + nan + two + b"\xc0\3"
    compressed = struct.pack("<II", len(packed), 48) + packed
    for storage, body in {"ascii": None, "binary": None, "binary_compressed": compressed}.items():
        (tmp_path / "cloud.pcd").write_bytes(pcd(points, storage, body))
        assert np.array_equal(read_pcd(tmp_path / "cloud.pcd")[0], points, equal_nan=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"trial,label,t\n", "lacks 'DATA'"),
        (pcd(np.ones((3, 9)), "binary")[:-20], "7 of its 9 points"),
        (pcd(np.ones((3, 9)), "binary_compressed", b"\1\0\0\0\1\0\0\0\5"), "cut off"),
        (pcd(np.ones((3, 9)), "binary").replace(b"x y z", b"u v w"), "x, y and z"),
        (pcd(np.ones((3, 9)), "binary").replace(b"POINTS 9", b"POINTS 999999999999"), "claims"),
        (pcd(np.ones((3, 99)), "binary"), "shows no table"),
    ],
    ids=range(6),
)
def test_an_unusable_file_says_why(tmp_path, content, cause):
    (tmp_path / "cloud.pcd").write_bytes(content)
    with pytest.raises(BadInputError, match=cause):
        objects(tmp_path / "cloud.pcd")


def test_the_command_lists_and_plots_a_files_objects(cloud, tmp_path, capsys):
    (tmp_path / "cloud.pcd").write_bytes(pcd(cloud, "binary"))
    objects(tmp_path / "cloud.pcd", tmp_path / "plot.png", as_json=True)
    [brick] = json.loads(capsys.readouterr().out)["objects"]
    assert brick["position"] == pytest.approx([-0.05, 0.16, 0.015], abs=0.003)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
