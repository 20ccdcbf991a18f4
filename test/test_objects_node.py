"""`state_estimator` finding objects: through the simulator, and from a driver of the test's own."""

from array import array
from contextlib import contextmanager

import numpy as np
import pytest
from graphs import rig_file, running
from sensor_msgs.msg import CameraInfo, Image, JointState, PointCloud2, PointField
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo_msgs.msg import Scene
from devrobo_msgs.srv import FindObjects, JudgeRun
from devrobo_nodes import names
from devrobo_nodes.camera_feed import CameraFeed
from devrobo_nodes.conversions import to_seconds, to_stamp
from devrobo_nodes.depth_messages import cloud_from_image, cloud_from_points
from devrobo_nodes.eyes import seen_objects
from devrobo_nodes.simulator.camera import Shutter

K = [100.0, 0, 1, 0, 100, 0.5, 0, 0, 1]
INFO = CameraInfo(width=3, height=2, k=K)
DEPTHS = np.array([[1, 1.5, 0.75], [0.5, 2, 1.25]])


def image(rows=DEPTHS, kind="<f4", encoding="32FC1", **fields):
    data = np.asarray(rows).astype(kind)
    fields |= {"step": data.strides[0], "data": array("B", data.tobytes())}
    return Image(width=3, height=2, encoding=encoding, is_bigendian=kind[0] == ">", **fields)


@contextmanager
def seeing(folder, changes=None):
    cell = Cell(rig_name=rig_file(folder, changes), memory=folder / "memory")
    with running(cell, only=["simulator", "state_estimator"]) as graph:
        yield graph


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with seeing(tmp_path_factory.mktemp("eyes")) as graph:
        yield graph


def assert_book(scene):
    [book] = seen_objects(scene)
    assert book.name == "object_1"
    assert book.size == pytest.approx([0.22, 0.15, 0.04], abs=0.025)
    assert list(scene.table) == pytest.approx([0, 0, 1, 0], abs=0.002)


def test_the_book_is_found_in_a_frame_no_older_than_asked(up):
    first = up.client.call(FindObjects, names.FIND_OBJECTS).scene
    after = to_seconds(first.header.stamp) + 0.5
    second = up.client.call(FindObjects, names.FIND_OBJECTS, after=to_stamp(after)).scene
    assert to_seconds(second.header.stamp) >= after
    assert_book(first)
    assert_book(second)


def test_subscribers_get_objects_and_markers(up):
    assert_book(up.witness.listen(Scene, names.OBJECTS, bool)[0])
    clear, box, label = up.witness.listen(MarkerArray, "objects/markers", bool)[0].markers
    assert (clear.action, box.type, label.text) == (Marker.DELETEALL, Marker.CUBE, "object_1")


def test_a_missing_success_model_is_named(up):
    with pytest.raises(DevroboError, match=r"absent\.safetensors cannot be read"):
        up.client.call(JudgeRun, names.JUDGE_RUN, model="absent.safetensors")


@pytest.mark.long
def test_a_point_cloud_serves_as_well(tmp_path):
    with seeing(tmp_path, {"camera": {"cloud": "camera/points"}}) as graph:
        assert_book(graph.client.call(FindObjects, names.FIND_OBJECTS).scene)


@pytest.mark.parametrize(
    ("sent", "joint_time", "after", "lack"),
    [
        ("", 5, 5, "camera is silent on .*image_rect_raw"),
        ("image info", 5, 7, "2 s too old"),
        ("image info", 3, 5, "No joint states"),
        ("image", 5, 5, "No camera info"),
        ("image info", 5, 5, None),
    ],
)
def test_a_feed_says_what_it_lacks(up, rig, request, sent, joint_time, after, lack):
    node, prefix = up.witness.node, f"case_{request.node.callspec.indices['sent']}/"
    topics = {key: prefix + getattr(rig.camera, key) for key in ("depth", "info")}
    changes = {"joint_states": f"{prefix}joints", "camera": rig.camera.model_copy(update=topics)}
    feed = CameraFeed(node, rig.model_copy(update=changes), "real")
    joints = JointState(header=Header(stamp=to_stamp(joint_time)), name=rig.joints)
    joints.position = rig.home.tolist()
    messages = {f"{prefix}joints": joints}
    if "info" in sent:
        messages[topics["info"]] = INFO
    if "image" in sent:
        messages[topics["depth"]] = image(header=Header(stamp=to_stamp(5)))
    for topic, message in messages.items():
        publisher = node.create_publisher(type(message), topic, 1)
        up.witness.spin_until(publisher.get_subscription_count)
        publisher.publish(message)

    if lack is None:
        frame = feed.first(after, 10)
        assert (frame.time, frame.positions.tolist()) == (5, rig.home.tolist())
        return
    with pytest.raises(DevroboError, match=lack) as caught:
        feed.first(after, 0.2)
    assert caught.value.code is ErrorCode.SENSOR_FAULT


@pytest.mark.parametrize(
    "message",
    [
        image(),
        image(kind=">f4"),
        image(1000 * DEPTHS, "<u2", "16UC1"),
        image(np.pad(1000 * DEPTHS, [(0, 0), (0, 1)]), ">u2", "16UC1"),
    ],
    ids=["metres", "big-endian", "millimetres", "padded rows"],
)
def test_depths_are_read_in_any_layout(message):
    cloud = cloud_from_image(message, INFO)
    assert cloud[2] == pytest.approx(DEPTHS.ravel())
    assert cloud[:2, 0] == pytest.approx([-0.01, -0.005])


@pytest.mark.parametrize(
    ("message", "info", "cause"),
    [
        (image(encoding="rgb8"), INFO, "'rgb8'"),
        (image(DEPTHS[:1]), INFO, "fewer bytes"),
        (image(), CameraInfo(width=6, height=4, k=K), "6×4"),
        (image(), CameraInfo(width=3, height=2), "no focal length"),
    ],
)
def test_an_unusable_image_says_why(message, info, cause):
    with pytest.raises(DevroboError, match=cause):
        cloud_from_image(message, info)


def test_a_cloud_is_read_by_its_fields_and_must_be_in_the_cameras_frame():
    rows = np.arange(10, dtype="<f4").reshape(2, 5)
    fields = [
        PointField(name=name, offset=4 * column, datatype=PointField.FLOAT32, count=1)
        for column, name in enumerate(["rgb", "z", "y", "x"])
    ]
    message = PointCloud2(header=Header(frame_id="eye"), width=2, height=1, fields=fields)
    message.point_step, message.row_step, message.data = 20, 40, array("B", rows.tobytes())
    assert cloud_from_points(message, "eye").T.tolist() == [[3, 2, 1], [8, 7, 6]]
    with pytest.raises(DevroboError, match="in the frame 'eye'"):
        cloud_from_points(message, "camera_optical_frame")


@pytest.mark.parametrize(
    ("races", "speed", "frames"), [(False, 1, 100), (True, 20, 1), (True, 2, 10)]
)
def test_the_shutter_keeps_its_rate_unless_time_races(races, speed, frames):
    shutter, times = Shutter(rate=5, period=0.01), np.arange(2000) * 0.01
    assert sum(shutter.opens(time, races, time / speed) for time in times) == frames


def test_the_shutter_waits_out_a_short_pause_between_motions():
    shutter = Shutter(rate=5, period=0.01)
    assert shutter.opens(0, True, 0)
    assert not shutter.opens(1, True, 0.05)
    opened = [shutter.opens(1 + step / 100, False, 0.05 + step / 100) for step in range(1, 7)]
    assert opened == [False] * 4 + [True, False]
