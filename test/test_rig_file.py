import pytest

from devrobo.calibration.rig_file import RigFile
from devrobo.config import find_config
from devrobo.errors import BadInputError
from devrobo.robot.calibration import ArmCalibration, Calibration, Load, Offset
from devrobo.robot.rig import Rig

SHIPPED = find_config("rig", "lwr4")
OLD = "calibration:\n  camera: {xyz: [0.01, 0, 0]}\n  residuals:\n    old: 1"
FOUND = Calibration(
    arms={
        "right": ArmCalibration(
            base=Offset(xyz=(0.02, 1e-5, 0)), load=Load(mass=0.4, moment=(0, 0, 0.02))
        )
    },
    residuals={"right.table": 0.0002},
)


@pytest.fixture(scope="module")
def text(rig):
    """A rig whose description needs no expanding, which is quick to load."""
    return SHIPPED.read_text().replace(rig.description.name, "cell.urdf")


def write(folder, rig, text):
    (folder / "cell.urdf").write_text(rig.model.urdf)
    (folder / "lab.yaml").write_bytes(text.encode())
    return folder / "lab.yaml"


@pytest.mark.parametrize(
    ("old", "newline", "is_last"), [("", "\r\n", True), (OLD, "\n", True), (OLD, "\r\n", False)]
)
def test_only_the_calibration_changes(tmp_path, rig, text, old, newline, is_last):
    mine = "# Gemessen für Zelle 2\n"
    parts = (text, mine) if is_last else text.partition("camera:\n")[::2]
    before, after = parts if is_last else (parts[0], f"{mine}camera:\n{parts[1]}")
    original = f"{before}{old}\n{after}".replace("\n", newline)
    path = write(tmp_path, rig, original)
    path.chmod(0o640)

    backup = RigFile(path).write(FOUND)

    assert Rig.load(path).calibration == FOUND
    assert backup.read_bytes().decode() == original
    written = path.read_bytes().decode()
    assert all(part.replace("\n", newline).rstrip() in written for part in (before, after))
    assert written.count("\n") == written.count(newline)
    assert path.stat().st_mode & 0o777 == 0o640
    assert len(list(path.parent.iterdir())) == 3


def test_no_backup_is_overwritten(tmp_path, rig, text):
    file = RigFile(write(tmp_path, rig, text))
    first, second = file.write(FOUND), file.write(FOUND.with_residuals({"again": 1}))
    assert first.read_text() == text
    assert "right.table" in second.read_text()
    assert file.path.read_text().count("\ncalibration:") == 1


def test_a_copy_elsewhere_still_finds_its_description(tmp_path, rig, text):
    source = write(tmp_path, rig, text)
    (tmp_path / "other").mkdir()
    assert RigFile(source, tmp_path / "other/copy.yaml").write(FOUND) is None
    assert Rig.load(tmp_path / "other/copy.yaml").description == tmp_path / "cell.urdf"
    assert source.read_text() == text


def test_what_could_not_be_written_is_refused_at_the_start(tmp_path, rig, text):
    with pytest.raises(BadInputError, match="--output"):
        RigFile(SHIPPED)
    source = write(tmp_path, rig, text)
    with pytest.raises(BadInputError, match="cannot be written"):
        RigFile(source, tmp_path / "absent/copy.yaml")
    with pytest.raises(BadInputError, match="not a writable file"):
        RigFile(source, tmp_path)
    source.write_text(text + "calibration: &mine {}\nsimulated: {truth: *mine}\n")
    with pytest.raises(BadInputError, match="anchor"):
        RigFile(source)
    assert len(list(tmp_path.iterdir())) == 2


def test_millimetres_in_place_of_metres_are_refused(tmp_path, rig, text):
    path = write(tmp_path, rig, text + "calibration: {arms: {left: {fingertips: [0, 0, 12]}}}\n")
    with pytest.raises(BadInputError, match=r"fingertips is over .* units"):
        Rig.load(path)
