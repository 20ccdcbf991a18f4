from pathlib import Path

import pytest
import yaml
from graphs import devrobo, devrobo_json, rig_file, running

from devrobo.cell import Cell
from devrobo.robot.rig import Rig

TRUTH = {
    "arms": {"left": {"base": {"xyz": [0, 0, 0.02], "rpy": [0.035, 0, 0]}}},
    "camera": {"xyz": [0.02, 0, 0], "rpy": [0, 0, 0.035]},
}


@pytest.mark.long
def test_the_command_measures_a_running_cell_into_its_rig_file(tmp_path):
    path = Path(rig_file(tmp_path, {"simulated": {"truth": TRUTH}}))
    keys = yaml.safe_load(path.read_text())
    del keys["arms"]["right"]  # One arm takes a quarter of the time.
    path.write_text(text := "# Our cell.\n" + yaml.safe_dump(keys, sort_keys=False))

    with running(Cell(rig_name=str(path), memory=tmp_path / "memory")) as cell:
        command = "calibrate", "--namespace", cell.graph.namespace
        refused = devrobo(*command, "--output", tmp_path / "absent/rig.yaml")
        assert (refused.returncode, "Calibrating" in refused.stderr) == (2, False)
        result = devrobo_json(*command)

    assert result["moved"]["left.base"] == pytest.approx({"mm": 20, "degrees": 2}, rel=0.05)
    assert result["moved"]["camera"] == pytest.approx({"mm": 20, "degrees": 2}, rel=0.1)
    assert result["residuals"]["left.table"]["mm"] < 0.5
    assert Path(result["backup"]).read_text() == text
    assert path.read_text().startswith(text)
    assert Rig.load(path).calibration.model_dump(mode="json") == result["calibration"]
