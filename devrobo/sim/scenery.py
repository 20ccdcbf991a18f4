"""The scene dressed for people to look at: lights, floor, sky and a camera that frames it."""

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.mujoco_spec import COLLISION_GROUP
from devrobo.robot.rig import Rig
from devrobo.sim.items import Item, ObjectState
from devrobo.sim.mujoco_model import add_objects, follow_leaders, rig_spec
from devrobo.skills.props import Specimen
from devrobo.skills.staging import Staging

BACKDROP = (0.93, 0.945, 0.96)
FIELD_OF_VIEW = 26  # Degrees. A long lens keeps the arms' proportions.
ELEVATION = -19
FALLEN = -0.05  # What rolls off the table falls for ever, and is not followed.
SHAPE = (
    *("body_pos", "body_quat", "body_ipos", "jnt_pos", "mat_rgba"),
    *(f"geom_{field}" for field in ("type", "pos", "quat", "sameframe", "size", "group", "rgba")),
)
GEOM_BLOCK = 32


class Scene:
    """A rig and a specimen of each of a scenario's objects, posed by the rows of a film."""

    def __init__(self, rig: Rig, staging: Staging, specimens: dict[str, Specimen]) -> None:
        self._rig, self._staging = rig, staging
        items = {
            name: Item(
                prop.describe(specimens[name]) if name in specimens else prop.typical,
                ObjectState(np.zeros(3)),
            )
            for name, prop in staging.objects.items()
        }
        self._centre = _centre(rig, staging)
        spec = add_objects(rig_spec(rig.as_built, visuals=True), items, visuals=True)
        for name in items:
            _pad(spec.joint(f"{name}/").parent)
        _dress(spec, self._centre)
        self.model = model = spec.compile()
        _lower_floor(model, mujoco.MjData(model))
        self.data = mujoco.MjData(model)
        self._shoulders = [model.joint(arm.joints[0]).id for arm in rig.arms.values()]
        self._columns = [model.joint(name).qposadr[0] for name in rig.joints]
        for name, item in items.items():
            root = model.joint(f"{name}/")
            if name in specimens:
                self._columns += range(root.qposadr[0], root.qposadr[0] + 7)
                self._columns += [model.joint(f"{name}/{j}").qposadr[0] for j in item.joints]
            else:
                absent = model.body_rootid[model.geom_bodyid] == model.jnt_bodyid[root.id]
                model.geom_group[absent] = COLLISION_GROUP

    def recast(self, specimens: dict[str, Specimen]) -> None:
        """Show other specimens in the same model, since a viewer cannot change models."""
        other = Scene(self._rig, self._staging, specimens)
        for field in SHAPE:
            getattr(self.model, field)[:] = getattr(other.model, field)
        self._columns = other._columns

    def pose(self, frame: Array) -> None:
        """Move everything to where a row of a film has it."""
        model, positions = self.model, self.data.qpos
        positions[self._columns] = frame
        follow_leaders(model, positions)  # A film leaves out the joints that mimic others.
        mujoco.mj_kinematics(model, self.data)
        mujoco.mj_camlight(model, self.data)

    def aim(self, camera: mujoco.MjvCamera, frames: Array, aspect: float) -> None:
        """Look at the robot from across the objects, so that all that moves stays in view."""
        model = self.model
        moving = (model.body_weldid[model.geom_bodyid] > 0) & (model.geom_group != COLLISION_GROUP)
        seen = []
        for frame in frames:
            self.pose(frame)
            seen.append(self.data.geom_xpos[moving])
        centres, radii = np.vstack(seen), np.tile(model.geom_rbound[moving], len(frames))
        centres, radii = centres[centres[:, 2] > FALLEN], radii[centres[:, 2] > FALLEN]
        x, y, _ = self.data.xanchor[self._shoulders].mean(axis=0) - self._centre
        camera.azimuth, camera.elevation = np.degrees(np.arctan2(y, x)), ELEVATION

        turn, tilt = np.radians([camera.azimuth, camera.elevation])
        ahead = np.array([np.cos(turn) * np.cos(tilt), np.sin(turn) * np.cos(tilt), np.sin(tilt)])
        right = np.array([np.sin(turn), -np.cos(turn), 0])
        # With its mirror image in view too, the objects are in the middle.
        mirrored = centres - 2 * np.outer((centres - self._centre) @ right, right)
        centres, radii = np.vstack([centres, mirrored]), np.tile(radii, 2)
        rise = np.tan(np.radians(FIELD_OF_VIEW / 2))
        depth, target, backs = centres @ ahead, np.zeros(3), []
        for across, slope in ((right, rise * aspect), (np.cross(right, ahead), rise)):
            # Where the two sides of the view meet when each just touches the scene.
            high = (centres @ across + radii - slope * depth).max()
            low = (centres @ across - radii + slope * depth).min()
            target += across * (high + low) / 2
            backs.append((high - low) / 2 / slope)
        camera.lookat = target + ahead * depth.mean()
        camera.distance = 1.02 * (max(backs) + depth.mean())


def _centre(rig: Rig, staging: Staging) -> Array:
    """The middle of the objects, or without any the spot under the hands at home."""
    places = [prop.position for prop in staging.objects.values() if not prop.relative_to]
    if places:
        return np.asarray(np.mean(places, axis=0))
    pose = Kinematics(rig).pose
    hands = [pose(rig.home, name, next(iter(arm.hand.tips)))[0] for name, arm in rig.arms.items()]
    return np.asarray(np.mean(hands, axis=0) * [1, 1, 0])


def _pad(body: mujoco.MjsBody) -> None:
    """Add hidden shapes, so that specimens with different numbers of parts can share a model."""
    for _ in range(-len(body.geoms) % GEOM_BLOCK):
        body.add_geom(size=[0.001] * 3, group=COLLISION_GROUP, contype=0, conaffinity=0)


def _dress(spec: mujoco.MjSpec, centre: Array) -> None:
    spec.stat.extent, spec.stat.center = 1.2, centre
    visual = spec.visual
    visual.global_.fovy, visual.map.znear = FIELD_OF_VIEW, 0.1
    # Sparing, because without a GPU each facet and each pixel of shadow costs time.
    visual.quality.shadowsize, visual.quality.offsamples = 1024, 0
    visual.quality.numslices, visual.quality.numstacks, visual.quality.numquads = 18, 9, 1
    visual.map.shadowscale = 0.26

    headlight = visual.headlight
    headlight.ambient, headlight.diffuse, headlight.specular = [0.35] * 3, [0.42] * 3, [0.2] * 3
    for direction, brightness, shadows in (
        ([0, -0.3, -1], 0.36, False),
        ([0, 0.1, -1], 0.22, True),
    ):
        light = spec.worldbody.add_light(pos=centre - 4 * np.array(direction), dir=direction)
        light.diffuse, light.specular = [brightness] * 3, [0.12] * 3
        light.castshadow, light.cutoff, light.exponent = shadows, 45, 0

    spec.add_texture(
        name="sky",
        type=mujoco.mjtTexture.mjTEXTURE_SKYBOX,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_FLAT,
        rgb1=BACKDROP,
        rgb2=BACKDROP,
        width=8,
        height=48,
    )
    # A dark floor that glows has nearly one colour, whatever the light, and melts into the sky.
    spec.add_material(name="floor", rgba=[*np.divide(BACKDROP, 20), 1], emission=19.4, specular=0)
    spec.worldbody.add_geom(
        name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[20, 20, 20], material="floor"
    )


def _lower_floor(model: mujoco.MjModel, data: mujoco.MjData) -> None:
    """Put the floor under the lowest part of the rig."""
    mujoco.mj_kinematics(model, data)
    upward = data.geom_xmat[:, 6:]
    centres, halves = np.hsplit(model.geom_aabb, 2)
    bottoms = data.geom_xpos[:, 2] + (upward * centres - np.abs(upward) * halves).sum(axis=1)
    floor = model.geom("floor")
    floor.pos[2] = np.delete(bottoms, floor.id).min()
    floor.sameframe = 0
