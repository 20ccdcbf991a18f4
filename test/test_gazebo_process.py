"""Gazebo's server as a neighbour: its worlds, its isolation and its end."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.sim.items import Item, ObjectState
from devrobo.sim.simulation import open_physics

pytestmark = pytest.mark.gazebo

WORLD = """<sdf version="1.9"><world name="shop">
  <gz:policies/>
  <plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>
  <include><uri>{uri}</uri></include>
</world></sdf>"""
PLINTH = """<sdf version="1.9"><model name="plinth">
  <static>true</static><pose>0.7 0 0.05 0 0 0</pose>
  <link name="block">
    <collision name="block"><geometry><box><size>0.3 0.3 0.1</size></box></geometry></collision>
  </link>
</model></sdf>"""

# Ctrl-C reaches the whole foreground group, and must leave physics running for the stop.
NODE = """
import os, signal, sys
import rclpy
from devrobo.robot.rig import Rig
from devrobo.sim.simulation import open_physics

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.
rig = Rig.load()
physics = open_physics("gazebo", rig)
try:
    os.killpg(0, signal.SIGINT)
    signal.pause()
except KeyboardInterrupt:
    physics.step(rig.home, 0 * rig.home)
rclpy.init()
rclpy.spin_once(rclpy.create_node("beside_gazebo"), timeout_sec=0)
physics.step(rig.home, 0 * rig.home)
print(physics.server.pid, physics.server.folder, flush=True)
sys.stdin.read()
"""


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_users_world_holds_the_rig_and_leaves_another_simulation_alone(rig, scenario, tmp_path):
    (tmp_path / "plinth.sdf").write_text(PLINTH)
    (tmp_path / "shop.sdf").write_text(WORLD.format(uri="plinth.sdf"))
    book, still = scenario.objects["book"].typical, np.zeros_like(rig.home)
    with (
        closing(open_physics("gazebo", rig, world=tmp_path / "shop.sdf")) as shop,
        closing(open_physics("gazebo", rig)) as lab,
    ):
        assert shop.server.partition != lab.server.partition
        shop.put({"book": Item(book, ObjectState(np.array([0.7, 0, 0.1])))})
        for _ in range(30):
            shop.step(rig.home + 0.05, still)
            _, wrenches = lab.step(rig.home, still)
            assert np.abs(wrenches).max() < 1e-6
        assert shop.object_states()["book"].position[2] == pytest.approx(0.1, abs=0.002)
        assert not lab.object_states()
    assert not shop.server.folder.exists()
    assert not is_running(shop.server.pid)


def test_a_world_that_gazebo_refuses_says_why(rig, tmp_path):
    (tmp_path / "shop.sdf").write_text(WORLD.format(uri="model://missing_plinth"))
    with pytest.raises(BadInputError, match=r"(?s)shop\.sdf.*missing_plinth"):
        open_physics("gazebo", rig, world=tmp_path / "shop.sdf")


def test_a_dead_server_is_a_lost_peer(rig):
    physics = open_physics("gazebo", rig)
    os.kill(physics.server.pid, signal.SIGKILL)
    for _ in range(2):
        with pytest.raises(DevroboError) as raised:
            physics.step(rig.home, np.zeros_like(rig.home))
        assert raised.value.code == ErrorCode.PEER_LOST
    assert not physics.server.folder.exists()


def test_a_node_keeps_its_signals_and_output_and_its_death_leaves_nothing(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", NODE],
        cwd=tmp_path,
        env={**os.environ, "HOME": str(tmp_path), "ROS_HOME": str(tmp_path / "ros")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as node:
        server, folder = node.stdout.readline().split()
        node.kill()
        assert node.stdout.read() == ""
    deadline = time.monotonic() + 60
    while is_running(server):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not Path(folder).exists()
    assert {path.name for path in tmp_path.iterdir()} <= {"ros"}
