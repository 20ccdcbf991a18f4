"""Turns a film into a looping WebP, with whichever GL library works without a display."""

import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.rig import Rig
from devrobo.sim.child import Child
from devrobo.sim.film import Film
from devrobo.skills.scenario import Scenario

HEADLESS_LIBRARIES = ("egl", "osmesa")
PATIENCE_SECONDS = 300


def draw_animation(film: Film, rig: str, scenario: str, output: Path) -> None:
    """Render a film, sped up, to `output`. The rig and the scenario are names or paths.

    Raises:
        DevroboError: If no GL library works. The message says what to install.
    """
    # A bad file would otherwise be blamed on the GL library.
    Scenario.load(scenario, *Rig.load(rig).names)
    if not len(film.frames):
        raise BadInputError("The film is empty, so there is no animation to draw.")

    asked = os.environ.get("MUJOCO_GL")
    faults = []
    for library in [asked] if asked else HEADLESS_LIBRARIES:
        try:
            picture = _render(film, rig, scenario, library)
            break
        except ChildProcessError as error:
            faults.append(f"{library}: {error}")
    else:
        raise DevroboError(
            ErrorCode.FAILED,
            "No animation was drawn, since no GL library works. "
            + (f"Unset MUJOCO_GL, which asks for {asked!r}, or install" if asked else "Install")
            + " EGL or OSMesa: `sudo apt install libegl1 libgl1-mesa-dri` or "
            f"`sudo apt install libosmesa6`. ({'; '.join(faults)})",
        )
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(picture)
    except OSError as error:
        raise BadInputError(
            f"The animation cannot be written to {output}: {error.strerror}."
        ) from None


def _render(film: Film, rig: str, scenario: str, library: str) -> bytes:
    with tempfile.TemporaryFile() as picture:
        arguments, files = [str(rig), str(scenario), str(picture.fileno())], [picture.fileno()]
        with closing(Child("devrobo.sim.rendering", arguments, library, files)) as child:
            child.send({"specimens": film.specimens, "frames": film.frames.tolist()})
            try:
                if child.process.wait(PATIENCE_SECONDS):
                    raise ChildProcessError(child.last_words())
            except subprocess.TimeoutExpired:
                raise ChildProcessError(f"not done after {PATIENCE_SECONDS} s") from None
        picture.seek(0)
        return picture.read()
