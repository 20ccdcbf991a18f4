"""Gazebo as an engine, checked against statics and against MuJoCo."""

import os
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from devrobo.robot.kinematics import Kinematics
from devrobo.sim.gazebo.remote import RemoteWorld
from devrobo.sim.items import Item, ObjectState
from devrobo.sim.simulation import open_physics
from devrobo.skills.scenario import Scenario

pytestmark = pytest.mark.gazebo

MIDDLE = np.array([0.44, 0.0, 0.0])
SETTLING_PERIODS = 120


@pytest.fixture(scope="module")
def shared_gazebo(rig):
    with closing(open_physics("gazebo", rig)) as physics:
        yield physics


@pytest.fixture
def gazebo(shared_gazebo, rig):
    yield shared_gazebo
    shared_gazebo.put({})
    glide(shared_gazebo, rig, rig.home)


@pytest.fixture(scope="module")
def book(scenario):
    return scenario.objects["book"].typical


def lay(physics, book, position, yaw):
    turned = np.array([np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)])
    physics.put({"book": Item(book, ObjectState(position, turned))})


def hold(physics, setpoints, periods=SETTLING_PERIODS):
    return [physics.step(setpoints, np.zeros_like(setpoints)) for _ in range(periods)][-1]


def glide(physics, rig, goal):
    start, _ = physics.step(rig.home, np.zeros_like(goal))
    for setpoints in np.linspace(start, goal, 60):
        physics.step(setpoints, np.zeros_like(goal))
    return hold(physics, goal)


def test_the_arms_float_at_home_and_feel_nothing(gazebo, rig):
    positions, wrenches = hold(gazebo, rig.home, 20)
    assert positions == pytest.approx(rig.home, abs=1e-4)
    assert wrenches == pytest.approx(np.zeros((2, 6)), abs=0.01)


def test_a_step_is_one_period_and_velocities_are_fed_forward(gazebo, rig):
    velocities = np.zeros_like(rig.home)
    velocities[0] = 0.2
    for tick in range(1, 101):
        setpoints = rig.home + velocities * tick * rig.period
        positions, _ = gazebo.step(setpoints, velocities)
    # Damping that resisted the velocity itself would leave a lag of 0.014 rad.
    assert positions == pytest.approx(setpoints, abs=0.003)


def test_the_joints_come_to_rest_even_when_stretched_out(gazebo, rig):
    upright = np.zeros_like(rig.home) + 0.03
    glide(gazebo, rig, upright)
    positions, wrenches = hold(gazebo, upright)
    assert positions == pytest.approx(upright, abs=1e-3)
    assert np.abs(wrenches).max() < 0.05


def test_a_setpoint_offset_presses_with_the_force_that_statics_predicts(gazebo, rig):
    kinematics, force = Kinematics(rig), np.array([0, 0, -15.0])
    position, rotation = kinematics.pose(rig.home, "right", "fingers")
    position[2] = rig.arm("right").hand.tip_radius
    touching = kinematics.solve(rig.home, "right", "fingers", position, rotation)
    pressing = touching + kinematics.deflection(touching, "right", "fingers", force)

    def press(physics):
        for setpoints in np.linspace(rig.home, touching, 100):
            physics.step(setpoints, np.zeros_like(setpoints))
        hold(physics, touching, 50)
        return hold(physics, pressing)[1]

    left, right = press(gazebo)
    assert rotation @ right[:3] == pytest.approx(-force, abs=2)
    assert left == pytest.approx(np.zeros(6), abs=0.01)
    assert right[3:] == pytest.approx(press(open_physics("mujoco", rig))[1, 3:], abs=0.4)


def test_each_placement_brings_the_new_specimen_at_rest(gazebo, rig, scenario):
    assert not gazebo.object_states()
    for thickness, yaw in ((0.03, 0.5), (0.06, -2.0)):
        specimen = scenario.objects["book"].describe({"thickness": thickness})
        lay(gazebo, specimen, MIDDLE, yaw)
        hold(gazebo, rig.home)
        state = gazebo.object_states()["book"]
        assert state.position == pytest.approx(MIDDLE, abs=5e-4)
        turned = [np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)]
        assert abs(state.orientation @ turned) == pytest.approx(1, abs=1e-5)
        assert state.joints["hinge"] == pytest.approx(0, abs=0.01)
        assert gazebo.depth()[120, 160] == pytest.approx(1 - thickness, abs=1e-3)
    gazebo.put({})
    assert not gazebo.object_states()
    assert gazebo.depth()[120, 160] == pytest.approx(1, abs=1e-3)


def test_objects_are_laid_from_outside_with_their_joints_set(gazebo, rig, monkeypatch):
    monkeypatch.setenv("GZ_PARTITION", gazebo.server.partition)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    drawer, block = Scenario.load("drawer").objects.values()
    pulled_out = ObjectState(MIDDLE + np.array([0, 0.1, 0]), joints={"slide": 0.2})
    world = RemoteWorld("lab")
    cabinet = {"drawer": Item(drawer.typical, pulled_out, fixed=True)}
    filling = {"block": Item(block.typical, ObjectState(MIDDLE + np.array([0, 0, 0.02])))}
    for items, height in ((cabinet | filling, 0.06), (cabinet, 0.02), ({}, 0)):
        world.put(items)
        hold(gazebo, rig.home, 20)
        assert gazebo.depth()[120, 160] == pytest.approx(1 - height, abs=2e-3)


def test_time_passes_only_in_step(gazebo, rig, book):
    lay(gazebo, book, MIDDLE + np.array([0, 0, 0.5]), 0)
    hold(gazebo, rig.home, 10)
    image = gazebo.depth()
    hold(gazebo, rig.home, 10)

    def fallen(periods):
        """Semi-implicit Euler overshoots by half of each step. Two are whole, the rest tenths."""
        return 9.81 * rig.period**2 * (periods**2 + 2 + (periods - 2) / 10) / 2

    assert gazebo.object_states()["book"].position[2] == pytest.approx(0.5 - fallen(20), abs=1e-4)
    assert image[120, 160] == pytest.approx(0.46 + fallen(10), abs=1e-3)


@pytest.mark.parametrize("kind", [1, 2, 4])
def test_what_drops_into_a_cup_stays_on_its_floor(gazebo, rig, kind):
    toy = Scenario.load("tower", "iiwa14").objects["toy_1"].describe
    cup = Item(toy({"kind": 4, "width": 1}), ObjectState(MIDDLE))
    dropped = Item(toy({"kind": kind, "width": 0}), ObjectState(MIDDLE + np.array([0, 0, 0.07])))
    gazebo.put({"cup": cup, "dropped": dropped})
    hold(gazebo, rig.home, 30)
    assert gazebo.object_states()["dropped"].position[2] == pytest.approx(0.003, abs=0.0015)


def test_what_came_and_went_between_two_images_leaves_no_ghost(gazebo, book):
    gazebo.depth()
    for aside in (0, 0, 0.3):
        lay(gazebo, book, MIDDLE + np.array([aside, 0, 0]), 0)
    assert gazebo.depth()[120, 160] == pytest.approx(1, abs=2e-3)


def test_depth_agrees_with_mujoco(gazebo, rig, book):
    lopsided = rig.home.copy()
    lopsided[0] += 0.4
    images = []
    for physics in (gazebo, open_physics("mujoco", rig)):
        lay(physics, book, MIDDLE + np.array([0.15, -0.05, 0]), 0.4)
        glide(physics, rig, lopsided)
        images.append(physics.depth())
    assert images[0].dtype == np.float32
    # Gazebo draws round shapes with facets, so their outlines differ.
    assert np.isclose(*images, atol=0.002).mean() > 0.99
