"""Adds to a rig's URDF the `<gazebo>` tags that its rig file implies."""

from itertools import cycle
from math import pi
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import mujoco

from devrobo.arrays import Array
from devrobo.robot.camera import Camera
from devrobo.robot.mujoco_spec import build_spec
from devrobo.robot.rig import Rig

DEPTH_TOPIC = "/depth_camera"
# Gazebo's cameras look along x with z up. This is that frame, seen from an optical one.
CAMERA_POSE = f"0 0 0 0 {-pi / 2} {pi / 2}"
# Links collide if their masks share a bit. Each of these misses nothing but its own complement.
HAND_MASKS = (0x55, 0x33, 0x0F)


def wrist_sensor(arm: str) -> str:
    """The name of an arm's force-torque sensor, which is also its Gazebo topic."""
    return f"{arm}_wrist"


def gazebo_urdf(rig: Rig, triggered_camera: bool = False) -> str:
    """The rig's URDF with gravity compensation, wrist sensors and the depth camera.

    Each wrist sensor gives the external wrench on its hand, in the hand's frame.

    Args:
        triggered_camera: Render on each message to `DEPTH_TOPIC/trigger`, not at the rig's rate.
    """
    robot = ElementTree.fromstring(rig.model.urdf)
    # Links without weight are what a controller's gravity and tool load compensation amount to.
    for link in robot.findall("link[inertial]"):
        add_tags(SubElement(robot, "gazebo", reference=link.attrib["name"]), gravity="false")

    # The table and both arms are one model, so without this they would pass through each other.
    add_tags(SubElement(robot, "gazebo"), self_collide="true")

    for (name, arm), mask in zip(rig.arms.items(), cycle(HAND_MASKS)):
        # The sensor's joint parts the hand from the last joint's parent, which it may overlap.
        _collide_only(robot, arm.hand.frame, mask)
        for parent in robot.findall(f"joint[@name='{arm.joints[-1]}']/parent"):
            _collide_only(robot, parent.attrib["link"], mask ^ 0xFF)
        for joint in robot.findall(f"joint/child[@link='{arm.hand.frame}']/.."):
            wrist = SubElement(robot, "gazebo", reference=joint.attrib["name"])
            add_tags(wrist, preserveFixedJoint="true")
            sensor = SubElement(wrist, "sensor", name=wrist_sensor(name), type="force_torque")
            add_tags(sensor, always_on="true", topic=f"/{wrist_sensor(name)}")
            measure = SubElement(sensor, "force_torque")
            add_tags(measure, frame="child", measure_direction="child_to_parent")

    if rig.camera:
        mount = SubElement(robot, "gazebo", reference=rig.camera.frame)
        mount.append(_depth_sensor(rig.camera, triggered_camera))
    return ElementTree.tostring(robot, encoding="unicode")


def carrier(rig: Rig, link: str) -> tuple[str, Array]:
    """The link into which Gazebo merges this one, and where this one's origin is in it."""
    model = build_spec(rig.model).compile()
    data, body = mujoco.MjData(model), model.body(link)
    mujoco.mj_kinematics(model, data)
    kept = {arm.hand.frame for arm in rig.arms.values()}
    while not body.jntnum[0] and body.name not in kept and body.parentid[0]:
        body = model.body(body.parentid[0])
    frame = data.body(body.id)
    return body.name, (data.body(link).xpos - frame.xpos) @ frame.xmat.reshape(3, 3)


def add_tags(parent: Element, **texts: object) -> Element:
    """Give an element a child for each keyword, and return it."""
    for tag, text in texts.items():
        SubElement(parent, tag).text = str(text)
    return parent


def _collide_only(robot: Element, link: str, mask: int) -> None:
    collision = SubElement(SubElement(robot, "gazebo", reference=link), "collision")
    add_tags(SubElement(SubElement(collision, "surface"), "contact"), collide_bitmask=mask)


def _depth_sensor(camera: Camera, triggered: bool) -> Element:
    sensor = Element("sensor", name="depth_camera", type="depth_camera")
    add_tags(sensor, pose=CAMERA_POSE, topic=DEPTH_TOPIC)
    lens = SubElement(sensor, "camera")
    add_tags(lens, horizontal_fov=camera.field_of_view, optical_frame_id=camera.frame)
    add_tags(SubElement(lens, "image"), width=camera.width, height=camera.height)
    add_tags(SubElement(lens, "clip"), near=camera.near, far=camera.far)
    if triggered:
        add_tags(lens, triggered="true", trigger_topic=f"{DEPTH_TOPIC}/trigger")
    else:
        add_tags(sensor, update_rate=camera.rate)
    return sensor
