"""Between the `Scene` message and the library's seen objects."""

from math import atan2, cos, sin
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3

from devrobo.robot.sight import SeenObject
from devrobo_msgs import msg


def seen_objects(scene: msg.Scene) -> list[SeenObject]:
    """The objects of a scene that `find_objects` or `objects` gave."""
    return [
        SeenObject(
            each.name,
            np.array([each.pose.position.x, each.pose.position.y, each.pose.position.z]),
            2 * atan2(each.pose.orientation.z, each.pose.orientation.w),
            np.array([each.size.x, each.size.y, each.size.z]),
            dict(zip(each.feature_names, each.features, strict=True)),
        )
        for each in scene.objects
    ]


def object_message(seen: SeenObject) -> msg.SeenObject:
    """One entry of a scene."""

    def xyz(kind: Any, values: Any) -> Any:
        return kind(**dict(zip("xyz", values.tolist(), strict=True)))

    turn = Quaternion(z=sin(seen.yaw / 2), w=cos(seen.yaw / 2))
    return msg.SeenObject(
        name=seen.name,
        pose=Pose(position=xyz(Point, seen.position), orientation=turn),
        size=xyz(Vector3, seen.size),
        feature_names=list(seen.features),
        features=list(seen.features.values()),
    )
