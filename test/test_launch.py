"""The launch file under launch_pytest. `test_graph.py` covers what it reads, with no `launch`."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from graphs import NODES, new_namespace, processes_in, rig_file, wait_until

from devrobo.errors import ErrorCode
from devrobo.resources import share_directory
from devrobo_nodes.client import Client

REASON = "needs ROS 2's launch, launch_ros and launch_pytest, which only a ROS install has"
launch_pytest = pytest.importorskip("launch_pytest", reason=REASON)
launch = pytest.importorskip("launch", reason=REASON)

SKILL = "grasp_book"


@pytest.fixture
def namespace():
    return new_namespace()


@launch_pytest.fixture
def bringup(backend, namespace, tmp_path):
    arguments = {"backend": backend, "namespace": namespace, "memory": str(tmp_path / "a: b")}
    include = launch.actions.IncludeLaunchDescription(
        str(share_directory() / "launch/bringup.launch.py"),
        launch_arguments=(arguments | {"ros_gz": "false"}).items(),
    )
    return launch.LaunchDescription([include, launch_pytest.actions.ReadyToTest()])


@pytest.mark.parametrize("backend", ["mujoco", pytest.param("gazebo", marks=pytest.mark.gazebo)])
@pytest.mark.launch(fixture=bringup)
def test_a_launched_robot_grasps_the_book_and_leaves_nothing_running(namespace, tmp_path):
    wait_until(lambda: set(processes_in(namespace)) == set(NODES))
    with Client(namespace) as client:
        assert client.status().memory == tmp_path / "a: b"
        client.place("spine_right")
        assert client.do(SKILL).success
        assert client.do("juggle").code is ErrorCode.UNKNOWN_NAME
    yield
    assert processes_in(namespace) == {}


def test_a_node_that_dies_is_restarted_until_that_is_refused(namespace, tmp_path):
    file, rig = share_directory() / "launch/bringup.launch.py", rig_file(tmp_path)
    arguments = f"namespace:={namespace}", f"memory:={tmp_path}", f"rig:={rig}"
    with subprocess.Popen(["ros2", "launch", file, *arguments]) as launched:
        try:
            wait_until(lambda: set(processes_in(namespace)) == set(NODES))
            with Client(namespace) as client:
                client.status()
                os.kill(processes_in(namespace)["skill_executor"], signal.SIGKILL)
                assert client.play(SKILL, max_actions=1).success

            Path(rig).unlink()
            os.kill(processes_in(namespace)["watchdog"], signal.SIGKILL)
            assert launched.wait(60) == 1
        finally:
            launched.send_signal(signal.SIGINT)
    assert processes_in(namespace) == {}
