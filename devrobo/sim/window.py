"""The child process of `LiveView`: MuJoCo's passive viewer, showing the newest frame."""

import sys
import time
from collections.abc import Callable
from typing import Any

import mujoco.viewer
import numpy as np

from devrobo.robot.rig import Rig
from devrobo.sim.scenery import Scene
from devrobo.skills.scenario import Scenario

REFRESH_SECONDS = 1 / 30
ASPECT = 4 / 3  # The narrowest window to expect.
ROOM_TO_MOVE = 1.2


def main(newest: Callable[[], Any], rig_name: str, scenario_name: str) -> None:
    """Follow the parent's frames until the user closes the window."""
    # Left to itself, the viewer would fail in a thread of its own and wait for ever.
    if not mujoco.viewer.glfw.init():
        sys.exit("The display cannot be opened.")
    rig, shown = Rig.load(rig_name), newest()
    scene = Scene(rig, Scenario.load(scenario_name, *rig.names), shown["specimens"])
    viewer = mujoco.viewer.launch_passive(
        scene.model, scene.data, show_left_ui=False, show_right_ui=False
    )
    with viewer.lock():
        scene.aim(viewer.cam, np.array([shown["frame"]]), ASPECT)
        viewer.cam.distance *= ROOM_TO_MOVE
    while viewer.is_running():
        before, shown = shown, newest()
        if shown["specimens"] != before["specimens"]:
            scene.recast(shown["specimens"])
        scene.pose(np.array(shown["frame"]))
        viewer.sync()
        time.sleep(REFRESH_SECONDS)
