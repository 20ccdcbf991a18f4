"""Whether a rig file agrees with itself, and with the description that it names."""

from collections import Counter
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from devrobo.errors import UnknownNameError

if TYPE_CHECKING:
    from devrobo.robot.rig import Arm, Rig


def check_rig(rig: "Rig") -> None:
    """Raise for the first fault."""
    for joint, count in Counter(rig.joints).items():
        if joint not in rig.model.limits:
            raise UnknownNameError("joint", joint, rig.model.limits)
        if count > 1:
            raise ValueError(f"joint {joint!r} is listed {count} times")
    for link, count in Counter([*rig.model.links, *rig.keep_out]).items():
        if count > 1:
            raise ValueError(f"{link!r} names {count} links, fixtures or keep-out zones")
    if rig.camera and rig.camera.frame not in rig.model.links:
        raise UnknownNameError("link", rig.camera.frame, rig.model.links)
    for name, arm in rig.arms.items():
        if any(arm.hand.controller == other.controller for other in rig.arms.values()):
            raise ValueError(
                f"arms.{name}.hand.controller also moves an arm, so the watchdog could not "
                "hold that arm and keep the grip. Give the hand a controller of its own"
            )
        for link in (arm.hand.frame, *(tip for tips in arm.hand.tips.values() for tip in tips)):
            if link not in rig.model.links:
                raise UnknownNameError("link", link, rig.model.links)
        if sum(other.wrench == arm.wrench for other in rig.arms.values()) > 1:
            raise ValueError(f"arms.{name}.wrench is another arm's too, so one would go unfelt")
        _check_chain(rig, name, arm)
        _check_range(rig, f"arms.{name}.home", arm.joints, arm.home)
        for posture, row in arm.hand.postures.items():
            _check_range(rig, f"arms.{name}.hand.postures.{posture}", arm.hand.joints, row)


def _check_chain(rig: "Rig", name: str, arm: "Arm") -> None:
    """Links that are copied from the other arm would aim and guard the wrong hand."""
    robot = ElementTree.fromstring(rig.model.urdf)
    for link in (arm.hand.frame, *(tip for tips in arm.hand.tips.values() for tip in tips)):
        carrier, above = link, set()
        while (joint := robot.find(f"joint/child[@link='{carrier}']/..")) is not None:
            above.add(joint.get("name"))
            [carrier] = (parent.attrib["link"] for parent in joint.iter("parent"))
        if not above.issuperset(arm.joints):
            raise ValueError(f"arms.{name}.hand names {link}, which that arm does not carry")


def _check_range(rig: "Rig", key: str, joints: list[str], positions: list[float]) -> None:
    for joint, position in zip(joints, positions, strict=True):
        limits = rig.model.limits[joint]
        if not limits.lower <= position <= limits.upper:
            raise ValueError(
                f"{key} puts {joint} at {position}, outside "
                f"{limits.lower:.3f} to {limits.upper:.3f}; angles are in radians"
            )
