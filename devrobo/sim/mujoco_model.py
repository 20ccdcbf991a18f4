"""Builds the MuJoCo model of a rig and its objects from their descriptions."""

from collections.abc import Mapping
from itertools import combinations

import mujoco
import numpy as np
from numpy.polynomial.polynomial import polyval

from devrobo.arrays import Array
from devrobo.robot.description import Description
from devrobo.robot.mujoco_spec import build_spec, round_cylinders
from devrobo.robot.rig import Rig
from devrobo.sim.items import CYLINDER, SPHERE, Item

MAX_TIMESTEP = 0.005
ARENA_BYTES = 2**21  # Room for thousands of contacts. The default is slow to allocate.
ROLLING_FRICTION = 0.0003  # Metres. Without it, whatever is round never comes to rest.

# MuJoCo's softness scales with mass, and at the defaults a fingertip sinks into a light cover.
STIFF_REFERENCE = [2 * MAX_TIMESTEP, 1]
# A contact that is hard from its first touch flickers, and a held book then creeps out of the grip.
STIFF_IMPEDANCE = [0.5, 0.995, 0.001, 0.5, 2]


def rig_spec(rig: Rig, visuals: bool = False) -> mujoco.MjSpec:
    """The rig with springs as actuators, gravity compensation and wrist sensors."""
    spec = _with_contacts(rig.model, visuals)
    round_cylinders(spec)
    _choose_solver(spec, rig.period / -(-rig.period // MAX_TIMESTEP))
    if rig.simulated.sleep:
        spec.option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
    for body in spec.bodies[1:]:
        body.gravcomp = 1
    for joint, stiffness in zip(rig.joints, rig.stiffness, strict=True):
        actuator = spec.add_actuator(target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        actuator.set_to_position(kp=stiffness)
    for arm in rig.arms.values():
        spec.body(arm.hand.frame).add_site(name=arm.hand.frame, group=5)
        for kind in (mujoco.mjtSensor.mjSENS_FORCE, mujoco.mjtSensor.mjSENS_TORQUE):
            spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=arm.hand.frame)
    return spec


def table_spec() -> mujoco.MjSpec:
    """A bare plane in place of a rig, for trying objects by themselves."""
    spec = mujoco.MjSpec()
    _choose_solver(spec, MAX_TIMESTEP)
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[1, 1, 1], priority=-1000)
    return spec


def add_objects(
    rig: mujoco.MjSpec, items: Mapping[str, Item], visuals: bool = False
) -> mujoco.MjSpec:
    """A copy of a rig's spec with objects, whose coordinates come last.

    An object's root has the joint `NAME/`, unless it is fixed. Its parts are `NAME/PART`.
    """
    spec = rig.copy()
    parts = [_with_contacts(item.description, visuals) for item in items.values()]
    geoms = [geom for own in parts for geom in own.geoms]
    if any(geom.type.value in (SPHERE, CYLINDER) for geom in geoms):
        spec.option.impratio *= 10  # Friction creeps, and a ball would creep off its tower.
        for geom in geoms:  # On all, since either surface may rule a contact.
            geom.condim, geom.friction[1:] = 6, ROLLING_FRICTION
    for (name, item), own in zip(items.items(), parts, strict=True):
        for joint in own.joints:
            joint.armature = 1e-4
        if own.joints:  # As in Gazebo, an object's links pass through each other.
            for first, second in combinations(own.bodies[1:], 2):
                own.add_exclude(bodyname1=first.name, bodyname2=second.name)
        root = spec.worldbody.add_frame().attach_body(own.worldbody.bodies[0], f"{name}/")
        root.pos, root.quat = item.state.position, item.state.orientation
        if not item.fixed:
            root.add_freejoint(name=f"{name}/")
    return spec


def follow_leaders(model: mujoco.MjModel, positions: Array) -> None:
    """Set each joint that mimics another from that one's position."""
    for mimic in np.flatnonzero(model.eq_type == mujoco.mjtEq.mjEQ_JOINT.value):
        follower, leader = model.jnt_qposadr[[model.eq_obj1id[mimic], model.eq_obj2id[mimic]]]
        positions[follower] = polyval(positions[leader], model.eq_data[mimic, :5])


def _choose_solver(spec: mujoco.MjSpec, timestep: float) -> None:
    spec.option.timestep = timestep
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 50
    spec.memory = ARENA_BYTES


def _with_contacts(description: Description, visuals: bool) -> mujoco.MjSpec:
    spec = build_spec(description, visuals)
    for geom in spec.geoms:
        friction = description.friction.get(geom.parent.name, 1.0)
        geom.friction[0] = friction
        geom.priority = round(-1000 * friction)  # The slicker surface rules, as in Gazebo.
        geom.solref, geom.solimp = STIFF_REFERENCE, STIFF_IMPEDANCE
    for joint in spec.joints:
        joint.solref_limit, joint.solimp_limit = STIFF_REFERENCE, STIFF_IMPEDANCE
    for mimic in spec.equalities:
        mimic.solref, mimic.solimp = STIFF_REFERENCE, STIFF_IMPEDANCE
    return spec
