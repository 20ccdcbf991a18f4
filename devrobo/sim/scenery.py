"""The scene dressed for people to look at: lights, floor, sky and a camera that frames it."""

import mujoco
import numpy as np
from numpy.polynomial.polynomial import polyval

from devrobo.arrays import Array
from devrobo.robot.description import Description
from devrobo.robot.rig import Rig
from devrobo.sim.mujoco_model import OBJECT_PREFIX, add_object, rig_spec
from devrobo.skills.scenario import Scenario

BACKDROP = (0.93, 0.945, 0.96)
FIELD_OF_VIEW = 26  # Degrees. A long lens keeps the arms' proportions.
ELEVATION = -17
SIDESTEP = 14  # Degrees away from facing the robot squarely.


class Scene:
    """A rig and one specimen of a scenario's object, posed by the rows of a film."""

    def __init__(self, rig: Rig, scenario: Scenario, specimen: dict[str, float]) -> None:
        loose = Description.from_file(scenario.object.description, specimen)
        spec = add_object(rig_spec(rig, visuals=True), loose, visuals=True)
        _dress(spec, np.array(scenario.object.position))
        self.model = model = spec.compile()
        self.data = mujoco.MjData(model)
        joints = [model.joint(index) for index in range(model.njnt)]
        free = next(j for j in joints if j.type[0] == mujoco.mjtJoint.mjJNT_FREE.value)
        self._columns = [model.joint(name).qposadr[0] for name in rig.joints]
        self._columns += range(free.qposadr[0], model.nq)
        self._object = np.array(scenario.object.position)

    def pose(self, frame: Array) -> None:
        """Move everything to where a row of a film has it."""
        model, positions = self.model, self.data.qpos
        positions[self._columns] = frame
        # A film leaves out the joints that mimic others.
        for mimic in np.flatnonzero(model.eq_type == mujoco.mjtEq.mjEQ_JOINT.value):
            follower, leader = model.jnt_qposadr[[model.eq_obj1id[mimic], model.eq_obj2id[mimic]]]
            positions[follower] = polyval(positions[leader], model.eq_data[mimic, :5])
        mujoco.mj_kinematics(model, self.data)
        mujoco.mj_camlight(model, self.data)

    def aim(self, camera: mujoco.MjvCamera, frames: Array, aspect: float) -> None:
        """Look at the robot from across the object, so that all that moves stays in view."""
        moving = (self.model.body_weldid[self.model.geom_bodyid] > 0) & (self.model.geom_group < 3)
        seen = []
        for frame in frames:
            self.pose(frame)
            seen.append(self.data.geom_xpos[moving])
        centres, radii = np.vstack(seen), np.tile(self.model.geom_rbound[moving], len(frames))
        x, y, _ = self.data.xanchor[0 : len(self.data.xanchor)].mean(axis=0) - self._object
        camera.azimuth, camera.elevation = np.degrees(np.arctan2(y, x)) + SIDESTEP, ELEVATION

        turn, tilt = np.radians([camera.azimuth, camera.elevation])
        ahead = np.array([np.cos(turn) * np.cos(tilt), np.sin(turn) * np.cos(tilt), np.sin(tilt)])
        right = np.array([np.sin(turn), -np.cos(turn), 0])
        rise = np.tan(np.radians(FIELD_OF_VIEW / 2))
        depth, target, backs = centres @ ahead, np.zeros(3), []
        for across, slope in ((right, rise * aspect), (np.cross(right, ahead), rise)):
            # Where the two sides of the view meet when each just touches the scene.
            high = (centres @ across + radii - slope * depth).max()
            low = (centres @ across - radii + slope * depth).min()
            target += across * (high + low) / 2
            backs.append((high - low) / 2 / slope)
        camera.lookat = target + ahead * depth.mean()
        camera.distance = 1.04 * (max(backs) + depth.mean())


def _dress(spec: mujoco.MjSpec, centre: Array) -> None:
    visual = spec.visual
    visual.global_.fovy = FIELD_OF_VIEW
    visual.headlight.ambient, visual.headlight.diffuse = [0.42] * 3, [0.3] * 3
    visual.headlight.specular = [0.1] * 3
    visual.quality.shadowsize, visual.quality.offsamples = 2048, 4
    visual.quality.numslices, visual.quality.numstacks, visual.quality.numquads = 20, 10, 1
    spec.stat.extent, spec.stat.center = 1.2, centre
    visual.map.znear = 0.1
    spec.add_texture(
        name="sky",
        type=mujoco.mjtTexture.mjTEXTURE_SKYBOX,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_FLAT,
        rgb1=BACKDROP,
        rgb2=BACKDROP,
        width=8,
        height=48,
    )
    direction = np.array([-0.25, 0.3, -1])
    light = spec.worldbody.add_light(pos=centre - 3 * direction, dir=direction, cutoff=40, exponent=0)
    light.diffuse, light.specular = [0.45] * 3, [0.25] * 3
