from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devrobo.calibration import calibrate
from devrobo.calibration.belief import Belief
from devrobo.calibration.camera import View, fit_camera
from devrobo.calibration.contacts import ContactFit
from devrobo.calibration.hand_eye import anchor, with_camera_at
from devrobo.calibration.load import fit_load
from devrobo.calibration.room import Margins
from devrobo.calibration.shapes import Shapes
from devrobo.calibration.table import without_strays
from devrobo.errors import DevroboError, ErrorCode
from devrobo.perception.objects import to_cloud
from devrobo.robot.arms import Arms
from devrobo.robot.calibration import ArmCalibration, Calibration, Load, Offset
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.protocol import Reading
from devrobo.robot.rig import Rig
from devrobo.robot.wrenches import distortions
from devrobo.sim.depth_noise import spoil
from devrobo.sim.mujoco_physics import MujocoPhysics
from devrobo.sim.robot import SimulatedRobot

LOAD = Load(mass=0.6, moment=(0.01, -0.005, 0.04))
# The first arm keeps its place and heading, which nothing could measure.
LEFT = ArmCalibration(
    base=Offset(xyz=(0, 0, 0.02), rpy=(0.025, -0.025, 0)), fingertips=(0.01, 0, 0.017), load=LOAD
)
RIGHT = ArmCalibration(
    base=Offset(xyz=(0.012, -0.012, -0.01), rpy=(-0.015, 0.01, 0.03)), fingertips=(0, -0.012, 0.016)
)
CAMERA = Offset(xyz=(0.012, -0.012, 0.01), rpy=(0.02, -0.02, 0.02))
TRUTH = Calibration(arms={"left": LEFT, "right": RIGHT}, camera=CAMERA)


def small(limit, count=3):
    return st.tuples(*[st.floats(-limit, limit)] * count)


def tip_error(rig, found, truth):
    believed, true = (Kinematics(rig.calibrated(each)) for each in (found, truth))
    return max(
        np.linalg.norm(believed.pose(rig.home, name, tip)[0] - true.pose(rig.home, name, tip)[0])
        for name, arm in rig.arms.items()
        for tip in arm.hand.tips
    )


def built(rig, truth, **changes):
    changes["simulated"] = rig.simulated.model_copy(update={"truth": truth})
    return Rig(**{key: getattr(rig, key) for key in Rig.model_fields} | changes)


def one_arm(rig, truth, calibration=None):
    """The left arm alone, in a cell that is built as `truth` has it."""
    alone = built(rig, Calibration(arms={"left": truth}), arms={"left": rig.arms["left"]})
    return alone.calibrated(calibration or Calibration())


def simulated(rig, physics=MujocoPhysics):
    return Arms(SimulatedRobot(rig, physics(rig.as_built), np.random.default_rng(0)))


def is_home(arms):
    return abs(arms.guard.look().positions - arms.rig.home).max() < 0.01


def table_contacts(rig, tilt=0.6):
    """Exact contacts of the left hand in the true cell."""
    belief, contacts = Belief(rig.calibrated(TRUTH), Margins(0, 0, 0, 0, 0), lambda: 1), []
    for index, place in enumerate(product((0.44, 0.49, 0.54, 0.59), (0.05, 0.11, 0.17, 0.23))):
        rotation = belief.tilted("left", index * 1.3, tilt * (index % 3 > 0))[0]
        tip, positions = np.array([*place, 0.0]), rig.home
        for _ in range(2):
            positions = belief.kinematics.solve(positions, "left", "fingers", tip, rotation)
            belief.shapes.place(positions)
            tip[2] -= belief.shapes.height(belief.shapes.hands["left"])
        contacts.append(positions)
    return contacts


def raised(rig, positions, height):
    kinematics = Kinematics(rig)
    tip, rotation = kinematics.pose(positions, "left", "fingers")
    return kinematics.solve(positions, "left", "fingers", tip + np.array([0, 0, height]), rotation)


@settings(max_examples=5)
@given(small(0.03, 9))
def test_a_correction_composes_with_the_present_calibration(rig, correction):
    supposed = Shapes(rig.calibrated(TRUTH))
    supposed.suppose("right", np.array(correction))
    supposed.place(rig.home)
    written = Shapes(rig.calibrated(supposed.corrected("right", np.array(correction))))
    assert written.data.geom_xpos == pytest.approx(supposed.data.geom_xpos, abs=5e-5)


@settings(max_examples=3)
@given(small(1), small(3))
def test_a_given_camera_pose_is_kept_exactly(rig, xyz, rpy):
    def pose(calibration):
        shapes = Shapes(rig.calibrated(calibration))
        (origin, axes), (eye, sight) = shapes.frame(anchor(rig)), shapes.frame(rig.camera.frame)
        return np.vstack([(eye - origin) @ axes, axes.T @ sight])

    wanted = pose(TRUTH.model_copy(update={"camera": Offset(xyz=xyz, rpy=rpy)}))
    found = with_camera_at(rig.calibrated(TRUTH), wanted[0], wanted[1:])
    assert pose(found) == pytest.approx(wanted, abs=5e-5)


def test_touches_of_things_on_the_table_are_left_out(rig):
    contacts, shapes = table_contacts(rig), Shapes(rig)
    for index, height in ((4, 0.04), (5, 0.04), (9, 0.004)):
        contacts[index] = raised(rig, contacts[index], height)
    with pytest.raises(DevroboError, match=r"disagree by .* Clear the table"):
        ContactFit(shapes, contacts, "left").calibration()
    kept = without_strays(shapes, contacts, "left")
    assert len(kept) == 13
    found = ContactFit(shapes, kept, "left").calibration()
    assert tip_error(rig, found, Calibration(arms={"left": LEFT})) < 0.001


def test_touches_that_are_all_upright_do_not_determine_the_fingertips(rig):
    with pytest.raises(DevroboError, match="does not determine the left"):
        ContactFit(Shapes(rig), table_contacts(rig, tilt=0), "left").calibration()


@pytest.mark.parametrize("name", ["lwr4", "iiwa14"])
def test_the_load_is_told_from_the_bias_and_from_a_pull(name):
    rig = Rig.load(name)
    driver = distortions(rig.calibrated(Calibration(arms={"left": ArmCalibration(load=LOAD)})))
    random, weighings = np.random.default_rng(0), []
    for _ in range(9):
        positions, wrenches = rig.home.copy(), np.tile([1.0, -1, 0.5, 0.05, 0, -0.05], (2, 1))
        positions[4:7] += random.uniform(-1.2, 1.2, 3)
        for distort in driver:
            wrenches = distort(positions, wrenches)
        weighings.append((positions, wrenches))
    assert fit_load(rig, "left", weighings).arm("left").load.mass == pytest.approx(0.6, abs=0.01)
    assert (
        fit_load(rig, "left", [(at, 0 * each) for at, each in weighings]).arm("left").load is None
    )
    pulled = [(at, wrenches + random.normal(0, 5, 6)) for at, wrenches in weighings]
    with pytest.raises(DevroboError, match="no tool load explains the left"):
        fit_load(rig, "left", pulled)


def test_the_camera_is_found_from_the_table_and_the_arms(rig):
    def fit(camera, positions=rig.home):
        image = MujocoPhysics(rig.calibrated(Calibration(camera=camera))).depth()
        cloud = to_cloud(spoil(image, rig.noise, np.random.default_rng(0)), rig.camera.intrinsics)
        return fit_camera(rig, [View.take(rig, lambda _: cloud, Reading(0, positions, None))])

    found = fit(CAMERA).camera
    assert found.xyz == pytest.approx(CAMERA.xyz, abs=0.001)
    assert found.rpy == pytest.approx(CAMERA.rpy, abs=0.002)
    with pytest.raises(DevroboError, match="sees the arms in only"):
        fit(Offset(rpy=(0, 0, np.pi)))
    with pytest.raises(DevroboError, match="sees too little of the arms"):
        fit(CAMERA, np.zeros_like(rig.home))


def test_one_arm_is_calibrated_again_from_a_stale_calibration(rig):
    stale = ArmCalibration(base=Offset(xyz=(0, 0, 0.03)), load=Load(mass=2.5, moment=(0, 0, 0.1)))
    alone = one_arm(rig, LEFT, Calibration(arms={"left": stale}))
    arms, steps = simulated(alone), []
    clearance = arms.guard.clearance
    found = calibrate(arms, steps.append)
    assert tip_error(alone, found, alone.simulated.truth) < 0.001
    assert found.arm("left").load.mass == pytest.approx(LOAD.mass, abs=0.02)
    assert found.arm("left").load.moment == pytest.approx(LOAD.moment, abs=0.003)
    assert found.residuals["left.table"] < 0.0005
    assert steps == ["go home", "weigh the left hand", "touch the table with the left hand"]
    assert is_home(arms)
    assert arms.guard.clearance is clearance


def test_a_table_beyond_the_tolerance_is_refused_at_home(rig):
    arms = simulated(one_arm(rig, ArmCalibration(base=Offset(xyz=(0, 0, 0.15)))))
    with pytest.raises(DevroboError, match=r"felt no table .* within 30 mm and 3°"):
        calibrate(arms, lambda _: None)
    assert is_home(arms)


def test_a_numb_wrist_does_not_press_past_the_force_limit(rig):
    forces = []

    class Numb(MujocoPhysics):
        def step(self, *setpoints):
            positions, wrenches = super().step(*setpoints)
            forces.append(np.linalg.norm(wrenches[0, :3]))
            return positions, 0 * wrenches

    with pytest.raises(DevroboError, match="no wrist feels a touch") as raised:
        calibrate(simulated(one_arm(rig, ArmCalibration()), Numb), lambda _: None)
    assert raised.value.code is ErrorCode.SENSOR_FAULT
    assert 10 < max(forces) < rig.limits.force


@pytest.mark.long
def test_two_arms_with_estimated_wrenches_are_calibrated():
    rig = Rig.load("iiwa14")
    arms = simulated(built(rig, TRUTH))
    found = calibrate(arms, lambda _: None)
    assert tip_error(rig, Calibration(), TRUTH) > 0.03
    assert tip_error(rig, found, TRUTH) < 0.002
    assert found.arm("right").base.rpy == pytest.approx(RIGHT.base.rpy, abs=0.003)
    assert found.arm("left").load.mass == pytest.approx(LOAD.mass, abs=0.05)
    assert is_home(arms)
