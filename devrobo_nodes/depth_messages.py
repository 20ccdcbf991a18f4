"""Depth images and point clouds, as ROS's camera drivers send them."""

import numpy as np
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField

from devrobo.errors import DevroboError, ErrorCode
from devrobo.perception.objects import to_cloud
from devrobo.perception.table import Cloud

# Each one's type, and its unit in metres (REP 118). A zero measures nothing, and is out of range.
ENCODINGS = {"32FC1": ("f4", 1.0), "16UC1": ("u2", 0.001), "mono16": ("u2", 0.001)}
FIELD_TYPES = {PointField.FLOAT32: "f4", PointField.FLOAT64: "f8"}


def cloud_from_image(image: Image, info: CameraInfo) -> Cloud:
    """The points of a rectified depth image."""
    if image.encoding not in ENCODINGS:
        raise _fault(
            f"its encoding is {image.encoding!r}. Give a topic of depths, in 32FC1 or 16UC1"
        )
    if (info.width, info.height) != (image.width, image.height):
        raise _fault(
            f"it is {image.width}×{image.height}, and its camera info is for "
            f"{info.width}×{info.height}. Give the depth image's own info topic"
        )
    kind, unit = ENCODINGS[image.encoding]
    depth = _grid(image, kind, 0, image.step, np.dtype(kind).itemsize) * np.float32(unit)
    # P is for the rectified image. A driver whose images need no rectifying may give K alone.
    intrinsics = np.reshape(info.p, (3, 4))[:, :3] if info.p[0] else np.reshape(info.k, (3, 3))
    return to_cloud(depth, intrinsics)


def cloud_from_points(points: PointCloud2, frame: str) -> Cloud:
    """The points of a cloud, organised or not, which must be in this frame."""
    if points.header.frame_id != frame:
        raise _fault(
            f"it is in the frame {points.header.frame_id!r}. Give a cloud in the camera's "
            f"optical frame, which the rig calls {frame!r}"
        )
    fields = {field.name: field for field in points.fields if field.datatype in FIELD_TYPES}
    if not fields.keys() >= set("xyz"):
        raise _fault("it lacks the floating-point fields x, y and z. Give a cloud that has them")
    steps = points.row_step, points.point_step
    axes = [_grid(points, FIELD_TYPES[fields[n].datatype], fields[n].offset, *steps) for n in "xyz"]
    return np.array(axes, np.float32).reshape(3, -1)


def _grid(message: Image | PointCloud2, kind: str, offset: int, *steps: int) -> np.ndarray:
    order = ">" if message.is_bigendian else "<"
    shape = message.height, message.width
    try:
        return np.ndarray(shape, order + kind, message.data, offset, steps)
    except (TypeError, ValueError):
        raise _fault("it holds fewer bytes than its size says. Check the camera's driver") from None


def _fault(cause: str) -> DevroboError:
    return DevroboError(ErrorCode.SENSOR_FAULT, f"The camera's frame cannot be used: {cause}.")
