"""A learned predicate as a scenario's `success`, in one process and through the nodes."""

import pytest
from graphs import devrobo_json, running
from parcels import SKILL, judged_by, parcel_robot, scenario_file

from devrobo.cell import Cell
from devrobo.config import merged
from devrobo.errors import ErrorCode
from devrobo.memory.reader import MemoryReader

pytest.importorskip("torch", reason="torch is missing: `make test-long` installs it")
pytestmark = pytest.mark.long

JAM = {"box": [0.06, 0.02, 0.03], "position": [0.44, -0.035, 0], "fixed": True, "present": False}
JAMMED = {"objects": {"parcel": {"present": False}, "jam": {"present": True}}, "fresh": False}
SCENE = {"objects": {"jam": JAM}, "states": {"jammed": JAMMED}}
LEARNED = SCENE | judged_by(learned="dock.safetensors", stop=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docking")
    with parcel_robot(folder, LEARNED) as robot:
        assert "`devrobo success fit` makes it" in robot.learner.perform(SKILL).message
    with parcel_robot(folder, SCENE) as robot:
        assert all(robot.succeeds_from("in_lane") for _ in range(12))
    model = folder / "dock.safetensors"
    devrobo_json(
        "success", "fit", "--skill", SKILL, "--memory", folder / "memory", "--model", model
    )
    return folder


def test_it_sees_through_what_fools_the_threshold(folder):
    with parcel_robot(folder, SCENE) as robot:
        robot.simulation.partner.place("jammed")
        assert robot.learner.perform(SKILL).success
    with parcel_robot(folder, LEARNED) as robot:
        assert [robot.succeeds_from(state) for state in ("in_lane", "jammed")] == [True, False]


def test_it_stops_a_run_that_is_going_wrong_through_the_nodes(folder):
    dawdling = {"skills": {SKILL: {"basic": {"arguments": {"start": [0.53, -0.16]}}}}}
    for changes, succeeds in (({}, True), (dawdling, False)):
        scenario = scenario_file(folder, merged(LEARNED, changes))
        with running(Cell(scenario_name=scenario, memory=folder / "memory", speed=3)) as graph:
            graph.client.place("in_lane")
            ending = graph.client.do(SKILL)
            assert ending.success == succeeds, ending.message
    assert (ending.code, "went wrong after" in ending.message) == (ErrorCode.UNTRAINED, True)
    with MemoryReader(folder / "memory") as memory:
        whole, stopped = memory.latest(2)
    assert stopped.seconds < whole.seconds
