"""The node graph on Gazebo, through the commands. The whole experiment is a benchmark."""

import pytest
from graphs import devrobo_json, running

from devrobo.cell import Cell
from devrobo.memory.reader import MemoryReader
from devrobo_msgs.srv import Judge

pytestmark = pytest.mark.gazebo


def test_the_nodes_sample_and_grasp_in_gazebo(tmp_path):
    with running(Cell("gazebo", memory=tmp_path)) as graph:
        namespace = "--namespace", graph.graph.namespace
        played = devrobo_json("play", "grasp_book", "--max-actions", 3, *namespace)
        assert played["robot_actions"] == 3
        devrobo_json("place", "spine_right", *namespace)
        assert devrobo_json("do", "grasp_book", *namespace)["success"]
        assert graph.client.call(Judge, "sim/judge", skill="grasp_book").success
    with MemoryReader(tmp_path) as memory:
        assert memory.catalogue().backend == "gazebo"
        assert [action.error for action in memory.actions()] == [None] * 4
