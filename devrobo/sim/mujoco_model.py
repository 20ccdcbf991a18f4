"""Builds the MuJoCo model of a rig and an object from their descriptions."""

import mujoco

from devrobo.robot.description import Description
from devrobo.robot.mujoco_spec import build_spec, round_cylinders
from devrobo.robot.rig import Rig

MAX_TIMESTEP = 0.005
ARENA_BYTES = 2**21  # Room for thousands of contacts. The default is slow to allocate.
OBJECT_PREFIX = "object/"

# MuJoCo's softness scales with mass, and at the defaults a fingertip sinks into a light cover.
STIFF_REFERENCE = [2 * MAX_TIMESTEP, 1]
# A contact that is hard from its first touch flickers, and a held book then creeps out of the grip.
STIFF_IMPEDANCE = [0.5, 0.995, 0.001, 0.5, 2]


def rig_spec(rig: Rig, visuals: bool = False) -> mujoco.MjSpec:
    """The rig with springs as actuators, gravity compensation and wrist sensors."""
    spec = _with_contacts(rig.model, visuals)
    round_cylinders(spec)
    spec.option.timestep = rig.period / -(-rig.period // MAX_TIMESTEP)
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 50
    spec.memory = ARENA_BYTES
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


def add_object(
    rig: mujoco.MjSpec, description: Description, visuals: bool = False
) -> mujoco.MjSpec:
    """A copy of a rig's spec with a free object. The object's coordinates come last."""
    spec = rig.copy()
    loose = _with_contacts(description, visuals)
    for joint in loose.joints:
        joint.armature = 1e-4
    root = spec.worldbody.add_frame().attach_body(loose.worldbody.bodies[0], OBJECT_PREFIX)
    root.add_freejoint()
    return spec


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
