"""The child process of `draw_animation`."""

import os
from collections.abc import Callable
from math import ceil
from typing import Any

import mujoco
import numpy as np
from PIL import Image

from devrobo.robot.rig import Rig
from devrobo.sim.film import FRAME_SECONDS
from devrobo.sim.scenery import Scene
from devrobo.skills.scenario import Scenario

WIDTH, HEIGHT = 960, 600
SHOWN_SIZE = 640, 400  # Without a GPU, shrinking smooths edges more cheaply than multisampling.
SPEED_UP = 3
MOST_PICTURES = 160
LONGEST_PICTURE_MS = 90  # A long film runs faster, and not in jerks.
FIRST_PAUSE_MS, LAST_PAUSE_MS = 500, 1500


def main(newest: Callable[[], Any], rig_name: str, scenario: str, descriptor: str) -> None:
    """Draw the film that the parent sends, into the open file that it has passed."""
    film = newest()
    stride = max(2, ceil(len(film["frames"]) / MOST_PICTURES))
    frames = np.array(film["frames"])[::-stride][::-1]  # The last one shows the outcome.

    rig = Rig.load(rig_name)
    scene = Scene(rig, Scenario.load(scenario, *rig.names), film["specimens"])
    camera = mujoco.MjvCamera()
    scene.aim(camera, frames, WIDTH / HEIGHT)
    scene.model.vis.global_.offwidth, scene.model.vis.global_.offheight = WIDTH, HEIGHT
    pictures = []
    with mujoco.Renderer(scene.model, HEIGHT, WIDTH) as renderer:
        # The floor fills the background, so drawing the sky would only cost time.
        renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SKYBOX] = False
        for frame in frames:
            scene.pose(frame)
            renderer.update_scene(scene.data, camera)
            picture = Image.fromarray(renderer.render())
            pictures.append(picture.resize(SHOWN_SIZE, Image.Resampling.HAMMING))

    milliseconds = min(round(1000 * stride * FRAME_SECONDS / SPEED_UP), LONGEST_PICTURE_MS)
    durations = [milliseconds] * len(pictures)
    durations[0], durations[-1] = FIRST_PAUSE_MS, LAST_PAUSE_MS
    with os.fdopen(int(descriptor), "wb") as file:
        pictures[0].save(
            file,
            "WEBP",
            save_all=True,
            append_images=pictures[1:],
            duration=durations,
            loop=0,
            quality=66,
            method=2,
            kmax=1,  # Whole pictures: storing only what changed leaves ghosts and saves little.
        )
