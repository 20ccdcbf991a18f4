"""The child process of `draw_animation`."""

from collections.abc import Callable
from typing import Any

import mujoco
import numpy as np
from PIL import Image

from devrobo.robot.rig import Rig
from devrobo.sim.film import FRAME_SECONDS
from devrobo.sim.scenery import Scene
from devrobo.skills.scenario import Scenario

WIDTH, HEIGHT = 720, 450
SPEED_UP = 3
PICTURES_A_SECOND = 15
MOST_PICTURES = 200  # A longer film runs faster.
FIRST_PAUSE_MS, LAST_PAUSE_MS = 500, 1500


def main(newest: Callable[[], Any], rig: str, scenario: str, descriptor: str) -> None:
    """Draw the film that the parent sends, into the open file that it has passed."""
    film = newest()
    frames = np.array(film["frames"])
    wanted = round((len(frames) - 1) * FRAME_SECONDS / SPEED_UP * PICTURES_A_SECOND) + 1
    frames = frames[np.linspace(len(frames) - 1, 0, min(wanted, MOST_PICTURES)).astype(int)[::-1]]

    scene, camera = Scene(Rig.load(rig), Scenario.load(scenario), film["specimen"]), mujoco.MjvCamera()
    scene.aim(camera, frames, WIDTH / HEIGHT)
    scene.model.vis.global_.offwidth, scene.model.vis.global_.offheight = WIDTH, HEIGHT
    pictures = []
    with mujoco.Renderer(scene.model, HEIGHT, WIDTH) as renderer:
        for frame in frames:
            scene.pose(frame)
            renderer.update_scene(scene.data, camera)
            pictures.append(Image.fromarray(renderer.render()))

    durations = [round(1000 / PICTURES_A_SECOND)] * len(pictures)
    durations[0], durations[-1] = FIRST_PAUSE_MS, LAST_PAUSE_MS
    with open(int(descriptor), "wb") as file:
        pictures[0].save(
            file, "WEBP", save_all=True, append_images=pictures[1:], duration=durations, loop=0,
            quality=70, method=2, kmin=0, kmax=0,
        )
