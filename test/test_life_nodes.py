"""Shown goals and idle play through the real nodes, on the tutorial's parcel."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from graphs import devrobo_json, running, wait_until
from parcels import SKILL, parcel_robot

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo_nodes.client import Client
from devrobo_nodes.idling import play_when_idle

pytestmark = pytest.mark.long


def test_a_shown_goal_is_reached_and_an_idle_robot_plays_with_a_surprise_until_a_stop(tmp_path):
    with parcel_robot(tmp_path) as pupil:
        assert pupil.learner.play(SKILL).success
        pupil.memory.keep("surprise", SKILL)
    with running(pupil.cell) as graph, MemoryReader(pupil.cell.folder) as memory:
        robot, namespace = graph.client, graph.graph.namespace
        robot.place("in_lane")
        assert "is in_lane" in devrobo_json("show", "ready", "--namespace", namespace)["message"]
        robot.place("too_near")
        steps = devrobo_json("achieve", "ready", SKILL, "--namespace", namespace)["steps"]
        assert steps[-2:] == ["(do-nudge_away-1)", f"(do-{SKILL}-1)"]

        robot.place("in_lane")
        plays = []
        with Client(namespace) as idler, ThreadPoolExecutor() as pool:
            idling = pool.submit(lambda: plays.extend(play_when_idle(idler, 0.5, 3)))
            try:
                wait_until(lambda: plays or idling.done(), seconds=120)
            finally:
                robot.stop()
            assert plays[0].robot_actions
            assert memory.fact("surprise") is None
            assert isinstance(error := idling.exception(30), DevroboError)
            assert error.code is ErrorCode.STOPPED
