import pytest

from devrobo.cell import Cell
from devrobo.config import MAX_FILE_BYTES, find_config
from devrobo.errors import BadInputError
from devrobo.robot.rig import Rig
from devrobo.skills.scenario import Scenario
from devrobo.skills.teaching.motion import Stretch, TaughtMotion

RIG = find_config("rig", "lwr4").read_text()
SCENARIO = find_config("scenario", "book").read_text()


def edited(tmp_path, text, old, new):
    assert old in text
    path = tmp_path / "mine.yaml"
    path.write_text(text.replace(old, new, 1))
    return path


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("force: 60", "force: -1", r"limits\.force: .*greater than 0"),
        ("force: 60", "force: .nan", r"limits\.force: .*finite"),
        ("force: 60", "force: 60,5", r"limits\.force: .*number.*, not '60,5'"),
        ("force: 60", "force: #60", r"limits\.force: .*but it is empty"),
        ("force: 60", "forse: 60", r"limits: Unknown key 'forse'. Known: force, torque"),
        ("force: 60", "force: 60\n  force: 600", r"'force' is repeated"),
        ("left_arm_a2_joint", "left_arm_a9_joint", r"Unknown joint 'left_arm_a9_joint'. Known: "),
        ("left_arm_a2_joint", "left_arm_a1_joint", r"'left_arm_a1_joint' is listed 2 times"),
        ("frame: left_sdh_palm_link", "frame: palm", r"Unknown link 'palm'"),
        ("home: [", "home: [0, ", r"arms\.left: home has 8 values for 7 joints"),
        ("1.77", "101", r"arms\.left\.home puts left_arm_a3_joint at 101.*radians"),
        ("lwr4_cell.urdf.xacro", "gone.urdf", r"description: there is no gone\.urdf"),
        ("controller: left_arm_controller", "controller: left arm", r"arms\.left\.controller"),
        ("left_hand_controller", "left_arm_controller", r"hand\.controller also moves an arm"),
        ("limits:", "limits: [", r"line \d+"),
    ],
)
def test_a_mistake_in_a_rig_names_the_file_and_the_key(tmp_path, old, new, expected):
    path = edited(tmp_path, RIG, old, new)
    with pytest.raises(BadInputError, match=expected) as caught:
        Rig.load(path)
    assert str(path) in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("sensing:slide", "sensing:glide", r"sensing\.slide\.function: .*glide"),
        ("quarters: 1}", "quarter: 1}", r"(?s)behaviours\.turn_90: .*Known: place, quarters"),
        ("quarters: 1}", "quarters: one}", r"quarters: .*integer"),
        ("clear_height: 0.08", "clear_height: 0", r"place\.clear_height"),
    ],
)
def test_a_mistake_in_a_scenario_names_the_key(tmp_path, old, new, expected):
    with pytest.raises(BadInputError, match=expected):
        Scenario.load(edited(tmp_path, SCENARIO, old, new))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rig_saved_on_windows_is_the_same_rig(tmp_path, rig, encoding):
    path = tmp_path / "rig.yaml"
    path.write_text(RIG, encoding, newline="\r\n")
    assert Rig.load(path).model_dump() == rig.model_dump()


@pytest.mark.parametrize(
    "content", [b"", b"- a list", b"\xff\x00\xfe", b"#" * (MAX_FILE_BYTES + 1)]
)
def test_a_file_that_is_no_rig_is_refused(tmp_path, content):
    path = tmp_path / "rig.yaml"
    path.write_bytes(content)
    with pytest.raises(BadInputError, match=r"rig\.yaml"):
        Rig.load(path)


def test_a_broken_description_is_named(tmp_path):
    (tmp_path / "lwr4_cell.urdf.xacro").write_text("<robot")
    with pytest.raises(BadInputError, match="not a usable description"):
        Rig.load(edited(tmp_path, RIG, "name:", "name:"))


def test_an_unknown_name_lists_the_shipped_ones():
    with pytest.raises(BadInputError, match=r"Unknown scenario 'bok'\. Known: book"):
        Scenario.load("bok")


def test_a_behaviours_version_follows_its_arguments_alone(tmp_path, scenario):
    changed = Scenario.load(edited(tmp_path, SCENARIO, "quarters: -1", "quarters: 3"))
    same = {n: changed.behaviours[n].version == b.version for n, b in scenario.behaviours.items()}
    assert same == {"turn_90": True, "turn_180": True, "turn_270": False}


def test_a_behaviour_may_come_from_a_module_beside_the_scenario(tmp_path):
    (tmp_path / "my_moves.py").write_text("def wave(arms, place, quarters: int): return quarters")
    path = edited(tmp_path, SCENARIO, "devrobo.scenarios.book.turning:turn", "my_moves:wave")
    assert Scenario.load(path).behaviours["turn_90"](None) == 1


def test_a_file_may_give_only_how_it_differs_from_a_shipped_one(tmp_path, rig):
    (file := tmp_path / "mine.yaml").write_text("{like: lwr4, limits: {force: 33}}")
    mine = Rig.load(file)
    assert (mine.limits.force, mine.limits.torque, mine.arms) == (33, rig.limits.torque, rig.arms)
    file.write_text("like: mine")
    with pytest.raises(BadInputError, match=r"like: Unknown shipped rig 'mine'.*lwr4"):
        Rig.load(file)


def test_a_leading_zero_is_no_octal_number_and_a_date_is_text(tmp_path):
    (file := tmp_path / "mine.yaml").write_text(
        "{like: lwr4, name: 2027-13-01, limits: {force: 050}}"
    )
    mine = Rig.load(file)
    assert (mine.name, mine.limits.force) == ("2027-13-01", 50)


def test_a_files_own_key_prevails_over_a_rigs_in_the_scenario_it_is_like(tmp_path):
    (file := tmp_path / "mine.yaml").write_text("{like: book, budget: 7}")
    mine, book = Scenario.load(file, "iiwa14"), Scenario.load("book", "iiwa14")
    assert (mine.budget, mine.sensing["slide"].version) == (7, book.sensing["slide"].version)


def test_a_renamed_rig_keeps_the_heights_and_forces_of_its_hand(tmp_path):
    (file := tmp_path / "lab.yaml").write_text("{like: iiwa14, name: lab}")
    mine, shipped = (Cell(rig_name=rig).scenario for rig in (str(file), "iiwa14"))
    assert mine.sensing["slide"].version == shipped.sensing["slide"].version
    assert mine.sensing["slide"].version != Cell().scenario.sensing["slide"].version


@pytest.mark.parametrize("slip", ["iiwa41", "IIWA14", "iiwa", "iiwa14.yaml"])
def test_a_near_miss_of_the_rigs_name_is_refused(tmp_path, slip):
    (file := tmp_path / "mine.yaml").write_text(f"{{like: book, rigs: {{{slip}: {{budget: 7}}}}}}")
    with pytest.raises(BadInputError, match=f"rigs.{slip}: the rig's `name` is 'iiwa14'"):
        Scenario.load(file, "iiwa14")


@pytest.mark.parametrize("rigs", ["{cell_a: {budget: 7}, cell_b: {}}", "{kitchen: {budget: 7}}"])
def test_another_rigs_keys_are_left_alone(tmp_path, rigs):
    (file := tmp_path / "mine.yaml").write_text(f"{{like: book, budget: 9, rigs: {rigs}}}")
    assert Scenario.load(file, "cell_b").budget == 9


def test_a_syntax_error_in_a_behaviour_names_its_line(tmp_path):
    (tmp_path / "mistyped.py").write_text("\ndef wave(arms) pass")
    path = edited(tmp_path, SCENARIO, "devrobo.scenarios.book.turning:turn", "mistyped:wave")
    with pytest.raises(BadInputError, match=r"turn_90\.function: .*mistyped\.py, line 2"):
        Scenario.load(path)


def test_friction_for_a_link_that_an_object_lacks_is_refused(tmp_path):
    (tmp_path / "ball.urdf").write_text(
        """<robot name="ball"><link name="body">
        <inertial><mass value="1"/>
        <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
        <collision><geometry><sphere radius="0.1"/></geometry></collision></link>
        <gazebo reference="bdy"><mu1>0.2</mu1></gazebo></robot>"""
    )
    file = tmp_path / "mine.yaml"
    file.write_text("{name: mine, objects: {ball: {description: ball.urdf, position: [0, 0, 0]}}}")
    with pytest.raises(BadInputError, match=r"objects\.ball: .*'bdy'. Known: body"):
        Scenario.load(file)


def test_a_motion_saved_on_windows_is_the_same_motion(tmp_path, rig):
    still = Stretch(times=[0, 1], positions=[list(rig.home)] * 2, forces=[[(0, 0, 0)] * 2] * 2)
    motion = TaughtMotion(joints=rig.joints, arms=list(rig.arms), stretches=[still])
    path = tmp_path / "still.json"
    path.write_text(motion.model_dump_json(indent=1), "utf-8-sig", newline="\r\n")
    assert TaughtMotion.load(path, rig) == motion
