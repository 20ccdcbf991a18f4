"""The animation and the live view, and the child process in which both draw."""

import os
import select
import signal
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from devrobo.errors import BadInputError, DevroboError, UnknownNameError
from devrobo.robot.rig import Rig
from devrobo.sim.animation import HEADLESS_LIBRARIES, draw_animation
from devrobo.sim.child import Child
from devrobo.sim.film import Film
from devrobo.sim.scenery import Scene
from devrobo.sim.simulation import Simulation, open_physics
from devrobo.sim.viewer import LiveView
from devrobo.skills.scenario import Scenario


@pytest.fixture(scope="module")
def simulation():
    rig = Rig.load()
    with Simulation(rig, Scenario.load("book"), open_physics("mujoco", rig)) as simulation:
        yield simulation


@pytest.fixture
def film(simulation):
    frames = np.tile(simulation.referee.frame(), (5, 1))
    frames[:, 0] += np.linspace(0, 0.4, len(frames))
    return Film(simulation.partner.specimens, frames)


@pytest.fixture
def idle_module(tmp_path, monkeypatch):
    (tmp_path / "idle.py").write_text("import time\ndef main(newest): time.sleep(600)\n")
    monkeypatch.syspath_prepend(tmp_path)
    return "idle"


def gl_works(library):
    probe = [sys.executable, "-c", "import mujoco; mujoco.GLContext(1, 1).make_current()"]
    return subprocess.call(probe, env=os.environ | {"MUJOCO_GL": library}) == 0


def test_the_animation_loops_and_shows_both_arms_whole(film, tmp_path):
    try:
        draw_animation(film, "lwr4", "book", tmp_path / "book.webp")
    except DevroboError as error:
        asked = os.environ.get("MUJOCO_GL")
        if any(map(gl_works, [asked] if asked else HEADLESS_LIBRARIES)):
            raise
        pytest.skip(str(error))

    with Image.open(tmp_path / "book.webp") as animation:
        assert (animation.n_frames, animation.info["loop"]) == (3, 0)
        pixels = np.array(animation.convert("RGB"), dtype=int)
    orange = pixels[..., 0] - pixels[..., 2] > 120
    assert all(half.mean() > 0.03 for half in np.hsplit(orange, 2))
    assert not orange[[0, -1]].any() and not orange[:, [0, -1]].any()
    assert pixels[0, 0].min() > 200


def test_without_a_gl_library_the_error_says_what_to_install(film, tmp_path, monkeypatch):
    monkeypatch.setenv("MUJOCO_GL", "disable")
    with pytest.raises(DevroboError, match=r"MUJOCO_GL.*libegl1.*libosmesa6"):
        draw_animation(film, "lwr4", "book", tmp_path / "book.webp")
    assert not list(tmp_path.iterdir())


def test_bad_input_is_not_blamed_on_the_gl_library(film, tmp_path):
    with pytest.raises(UnknownNameError, match="lwr4"):
        draw_animation(film, "lwr5", "book", tmp_path / "book.webp")
    with pytest.raises(BadInputError, match="empty"):
        draw_animation(Film({}, np.array([])), "lwr4", "book", tmp_path / "book.webp")


def test_a_frame_poses_the_object_and_the_joints_that_mimic_others(simulation, film):
    rig, frame = simulation.robot.rig, film.frames[0]
    frame[rig.joints.index("left_sdh_knuckle_joint")] = 0.7
    scene = Scene(rig, Scenario.load("book"), film.specimens)
    scene.pose(frame)
    assert scene.data.joint("left_sdh_finger_21_joint").qpos == pytest.approx(0.7)
    truth = simulation.physics.object_states()["book"].position
    assert scene.data.body("book/back_cover").xpos == pytest.approx(truth)


def test_a_child_ends_when_its_parent_is_killed(idle_module, tmp_path):
    # The child inherits a pipe, which reads as ended only once parent and child are both gone.
    read_end, write_end = os.pipe()
    script = (
        "import os; from devrobo.sim.child import Child; "
        f"child = Child({idle_module!r}, [], 'disable', [{write_end}]); os.kill(os.getpid(), 9)"
    )
    parent = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, pass_fds=[write_end])
    os.close(write_end)
    with os.fdopen(read_end, "rb") as pipe:
        assert parent.returncode == -9
        assert select.select([pipe], [], [], 120)[0]


def test_a_child_that_does_not_read_holds_nobody_up(idle_module):
    with closing(Child(idle_module, [], "disable")) as child:
        child.process.send_signal(signal.SIGSTOP)
        for _ in range(100):
            child.send("frame" * 2000, wait=False)
    assert child.process.returncode == -signal.SIGKILL


def test_the_live_view_needs_a_display(simulation, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(BadInputError, match="no display"):
        LiveView(simulation, "lwr4", "book")


def test_the_simulation_goes_on_without_its_window(simulation, monkeypatch, caplog):
    monkeypatch.setenv("DISPLAY", "not a display")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    onlookers = list(simulation.robot.onlookers)
    with closing(LiveView(simulation, "lwr4", "book")) as view:
        view._window.process.wait(120)
        simulation.robot.read()
        assert simulation.robot.onlookers == onlookers
    assert "without its window" in caplog.text
