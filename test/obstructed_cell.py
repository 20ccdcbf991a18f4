"""A cell with obstacles, and a stand-in for MoveIt that knows only what MoveIt is given."""

from functools import cache
from itertools import pairwise
from xml.etree import ElementTree

import mujoco
import numpy as np
import yaml
from hypothesis import strategies as st

from devrobo.config import find_config, merged
from devrobo.robot.clearance import Clearance, Held
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.moveit.detour import Detours
from devrobo.robot.moveit.parameters import srdf
from devrobo.robot.moveit.scene import CHECK_STEP, Scene
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import from_rpy

RIGS = ["lwr4", "iiwa14"]
BOOK = Held(np.array([0, 0, 0.26]), np.array([0.15, 0.03, 0.1]), from_rpy([0, 0, 0.4]))
SWING = 1.3
seeds = st.integers(0, 2**32 - 1)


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
