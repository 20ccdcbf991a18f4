"""A user's own objects, states and rulings, and a person's push, in both engines."""

from contextlib import closing

import numpy as np
import pytest
import yaml

from devrobo.errors import BadInputError
from devrobo.robot.kinematics import Kinematics
from devrobo.sim.items import Item, ObjectState
from devrobo.sim.scenery import Scene
from devrobo.sim.simulation import Simulation, open_physics
from devrobo.skills.scenario import Scenario
from devrobo_cli.demo.experiment import demonstrated

TURNTABLE = """<robot name="turntable">
  <link name="foot">{mass}</link>
  <link name="plate">{mass}
    <visual><geometry><box size="0.2 0.2 0.02"/></geometry></visual>
    <collision><geometry><box size="0.2 0.2 0.02"/></geometry></collision>
  </link>
  <joint name="spin" type="revolute">
    <parent link="foot"/><child link="plate"/><origin xyz="0 0 0.04"/><axis xyz="0 0 1"/>
    <limit lower="0" upper="2" velocity="10" effort="10"/>
  </joint>
</robot>""".format(
    mass='<inertial><mass value="1"/>'
    '<inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>'
)
PYRAMID = "\n".join(
    [
        *("v -0.05 -0.05 0", "v 0.05 -0.05 0", "v 0.05 0.05 0", "v -0.05 0.05 0", "v 0 0 0.05"),
        "vn 0 0 1",
        *(
            "f {}//1 {}//1 {}//1".format(*face)
            for face in ("132", "143", "125", "235", "345", "415")
        ),
    ]
)
STAGING = """
objects:
  stand: {description: turntable.urdf, fixed: true, position: [0.6, 0, 0.01]}
  cube: {box: [[0.03, 0.05], 0.04, 0.04], position: [0.44, 0.2, 0], position_scatter: [0.02, 0]}
  can: {cylinder: [0.03, 0.1], colour: tomato, mass: 0.3, position: [0.44, -0.2, 0]}
  ball: {sphere: 0.02, position: [0.7, 0.25, 0]}
states:
  apart:
  fallen: {objects: {can: {roll: 1.5708}, ball: {present: false}}}
  served:
    fresh: false
    objects:
      stand: {joints: {spin: 1.5708}}
      cube: {relative_to: stand/plate, position: [0.06, 0, 0.01], position_scatter: 0}
"""
RULINGS = {
    "serve": {
        "cube": {"relative_to": "stand/plate", "x": [0.05, 0.07], "z": [0, None]},
        "stand": {"joints": {"spin": [1.5, None]}},
    },
    "stand_up": {"can": {"max_tilt": 0.1}},
    "keep_ball": {"ball": {}},
}


def load(folder, old="", new="", rulings=RULINGS, urdf=TURNTABLE):
    assert old in STAGING
    (folder / "idling.py").write_text("def idle(arms): pass")
    idle = {"function": "idling:idle"}
    skills = {name: {"basic": idle, "success": idle, "referee": r} for name, r in rulings.items()}
    keys = yaml.safe_load(STAGING.replace(old, new, 1))
    keys |= {"name": "mine", "sensing": {"idle": idle}, "skills": skills}
    (folder / "turntable.urdf").write_text(urdf)
    (folder / "mine.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    return Scenario.load(folder / "mine.yaml")


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    return load(tmp_path_factory.mktemp("mine"))


@pytest.fixture(scope="module", params=["mujoco", pytest.param("gazebo", marks=pytest.mark.gazebo)])
def simulation(request, rig, mine):
    with closing(open_physics(request.param, rig)) as physics:
        yield Simulation(rig, mine, physics)


def settle(simulation, periods=30):
    return [simulation.robot.read() for _ in range(periods)][-1]


@pytest.mark.parametrize(
    ("state", "holding"),
    [("apart", {"stand_up", "keep_ball"}), ("fallen", set()), ("served", set(RULINGS))],
)
def test_objects_rest_as_laid_and_the_referee_rules_on_them(simulation, state, holding):
    simulation.partner.place(state)
    settle(simulation)
    truth = simulation.physics.object_states()
    assert list(truth) == list(simulation.partner.items)
    for name, item in simulation.partner.items.items():
        assert truth[name].position == pytest.approx(item.state.position, abs=0.002)
        assert truth[name].joints == pytest.approx(item.joints, abs=0.01)
    assert {skill for skill in RULINGS if simulation.referee.judge(skill).success} == holding


def test_an_object_is_laid_in_the_frame_of_anothers_link(simulation):
    simulation.partner.place("served")
    cube = simulation.physics.object_states()["cube"]
    assert cube.position == pytest.approx([0.6, 0.06, 0.06], abs=1e-4)
    assert cube.rotation[:, 0] == pytest.approx([0, 1, 0], abs=1e-4)


@pytest.mark.parametrize("link", ["left_sdh_palm_link", "left_sdh_thumb_tip_link"])
def test_a_push_on_the_hand_moves_it_and_shows_at_the_wrist(simulation, rig, link):
    force, before = np.array([10.0, 0, -5]), settle(simulation)
    simulation.partner.push(link, force, 0.8)
    pushed = settle(simulation, 79)
    start, end = (Kinematics(rig).pose(r.positions, "left", "thumb") for r in (before, pushed))
    felt = pushed.wrenches - before.wrenches
    assert end[1] @ felt[0, :3] == pytest.approx(force, abs=1.5)
    assert (np.linalg.norm(felt[0, 3:]) > 0.5) == ("tip" in link)
    assert (end[0] - start[0]) @ force > 0.01
    assert settle(simulation, 80).wrenches == pytest.approx(before.wrenches, abs=1.5)


def test_a_mesh_is_found_beside_its_description(simulation, rig, tmp_path):
    (tmp_path / "pyramid.obj").write_text(PYRAMID)
    mesh = TURNTABLE.replace('box size="0.2 0.2 0.02"', 'mesh filename="pyramid.obj"')
    stand = load(tmp_path, urdf=mesh).objects["stand"].typical
    simulation.physics.put({"stand": Item(stand, ObjectState(np.array([0.44, 0, 0])), fixed=True)})
    assert simulation.physics.depth()[120, 160] == pytest.approx(0.91, abs=0.003)


def test_a_stack_of_eight_stands(simulation, mine):
    cube = mine.objects["cube"].typical
    places = {str(level): np.array([0.6, 0, 0.04 * level]) for level in range(8)}
    simulation.physics.put({name: Item(cube, ObjectState(at)) for name, at in places.items()})
    settle(simulation, 100)
    assert simulation.physics.object_states()["7"].position == pytest.approx(places["7"], abs=0.006)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("collision>", "visual>", "no <collision>"),
        ("inertial>", "note>", "'plate' needs an <inertial>"),
        ('"foot"', '"world"', "Say `fixed: true`"),
        ('box size="0.2 0.2 0.02"', 'mesh filename="gone.stl"', r"gone\.stl"),
    ],
)
def test_a_description_that_no_engine_could_use_is_refused_at_once(tmp_path, old, new, expected):
    with pytest.raises(BadInputError, match=rf"(?s)objects\.stand: .*{expected}"):
        load(tmp_path, urdf=TURNTABLE.replace(old, new))


def test_a_ruling_may_name_only_what_there_is(tmp_path):
    with pytest.raises(BadInputError, match=r"skills\.serve\.referee: .*'cup'. Known: stand"):
        load(tmp_path, rulings={"serve": {"cup": {}}})


def test_the_demo_refuses_a_skill_without_a_ruling(tmp_path):
    with pytest.raises(BadInputError, match=r"skills\.serve\.referee"):
        demonstrated(load(tmp_path, rulings={"serve": None}))


@pytest.fixture
def quick(rig, mine):
    return Simulation(rig, mine, open_physics("mujoco", rig))


@pytest.mark.parametrize(
    ("link", "force", "seconds", "expected"),
    [
        ("hand", [1, 0, 0], 1, "Unknown link 'hand'. Known: .*left_sdh_palm_link"),
        ("left_sdh_palm_link", [np.nan, 0, 0], 1, "three numbers"),
        ("left_sdh_palm_link", [1, 0, 0], 0, "more than 0"),
    ],
)
def test_a_bad_push_is_refused(quick, link, force, seconds, expected):
    with pytest.raises(BadInputError, match=expected):
        quick.partner.push(link, force, seconds)


def test_random_placements_vary_and_are_all_fresh(quick):
    lengths, counts = set(), set()
    for _ in range(12):
        quick.partner.place()
        _, y, z = quick.partner.items["cube"].state.position
        assert (y, z) == (0.2, 0)
        lengths.add(quick.partner.specimens["cube"]["x"])
        counts.add(len(quick.partner.items))
    assert len(lengths) == 12 and all(0.03 <= length <= 0.05 for length in lengths)
    assert counts == {3, 4}


def test_a_picture_shows_the_objects_that_are_present(quick, rig, mine):
    scene = Scene(rig, mine, {})
    for state in ("served", "fallen"):
        quick.partner.place(state)
        scene.recast(quick.partner.specimens)
        scene.pose(quick.referee.frame())
        for name, item in quick.partner.items.items():
            link = item.description.links[-1]
            assert scene.data.body(f"{name}/{link}").xpos == pytest.approx(item.frame(link)[0])
        ball = scene.model.geom_bodyid == scene.model.body("ball/body").id
        assert (scene.model.geom_group[ball] < 3).any() == (state == "served")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("sphere: 0.02,", "", r"objects\.ball: give exactly one of: description, box, cyl"),
        ("sphere: 0.02", "sphere: -1", r"objects\.ball\.sphere.*greater than 0"),
        (", position: [0.7, 0.25, 0]", "", r"objects\.ball\.position: Field required"),
        ("tomato", "tomatoe", r"objects\.can\.colour: .*CSS colour"),
        ("fixed: true", "mass: 1", r"objects\.stand: mass is for a primitive"),
        ("fixed: true", "vary: {width: 1}", r"objects\.stand: Unknown xacro argument.*'width'"),
        ("{can: {roll", "{tin: {roll", r"states\.fallen\.objects: .*'tin'. Known: stand, cube"),
        ("{spin:", "{turn:", r"states\.served\.objects\.stand\.joints: .*Known: spin"),
        ("spin: 1.5708", "spin: 90", r"stand\.joints\.spin: it must lie between 0.0 and 2.0"),
        ("stand/plate", "stand/top", r"cube\.relative_to: Unknown link 'top'. Known: foot, plate"),
        ("stand/plate", "can", r"cube\.relative_to: Unknown earlier object 'can'. Known: stand"),
        ("apart:", "apart: {yaw: 1}", r"states\.apart: say whose yaw.*stand, cube, can, ball"),
    ],
)
def test_a_mistake_names_the_key_and_the_choices(tmp_path, old, new, expected):
    with pytest.raises(BadInputError, match=expected):
        load(tmp_path, old, new)
