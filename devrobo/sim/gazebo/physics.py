"""The rig in Gazebo."""

import json
from dataclasses import asdict
from math import ceil, cos, sin
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from devrobo.arrays import Array
from devrobo.display import require_display
from devrobo.errors import BadInputError, DevroboError
from devrobo.robot.description import Description
from devrobo.robot.gazebo_urdf import wrist_sensor
from devrobo.robot.gazebo_world import default_world, read_world
from devrobo.robot.rig import Rig
from devrobo.sim.gazebo.channel import Request, Setup
from devrobo.sim.gazebo.drives import Drives
from devrobo.sim.gazebo.process import ServerProcess
from devrobo.sim.gazebo.world import fit_world
from devrobo.sim.physics import DepthImage, ObjectState

MAX_TIMESTEP = 0.01  # A step costs Gazebo the same, however long it is.


class GazeboPhysics:
    """Implements `Physics`. The rig starts at home, at the world's origin.

    Args:
        gui: Open Gazebo's own window.
        world: An SDF world in place of the shipped one. Its physics settings are replaced, and
            any cameras of its own start with the first call of `depth`.

    Attributes:
        server: The process in which Gazebo runs.
    """

    def __init__(self, rig: Rig, gui: bool = False, world: Path | None = None) -> None:
        if gui:
            require_display()
        path = world.expanduser().absolute() if world else default_world()
        sdf = read_world(path)
        substeps = ceil(rig.period / MAX_TIMESTEP)
        timestep = rig.period / substeps
        self._rig = rig
        self._drives = drives = Drives(rig, timestep)
        self.server = ServerProcess(resources=path.parent)

        urdf, fitted = self.server.folder / "rig.urdf", self.server.folder / "world.sdf"
        urdf.write_text(drives.urdf)
        [stage] = sdf.findall("world")
        fit_world(stage, urdf, timestep, gui)
        ElementTree.ElementTree(sdf).write(fitted)
        setup = Setup(
            world_file=str(fitted),
            world_name=stage.attrib["name"],
            gui=gui,
            joints=drives.joints,
            start=(drives.coupling @ rig.home + drives.offsets).tolist(),
            stiffness=drives.stiffness.tolist(),
            damping=drives.damping,
            max_effort=drives.max_effort,
            wrists=[f"/{wrist_sensor(arm)}" for arm in rig.arms],
            substeps=substeps,
            timestep=timestep,
        )
        try:
            self.server.ask(Request.START, json.dumps(asdict(setup)).encode())
        except DevroboError as error:
            raise BadInputError(f"The rig could not be started in {path}. {error}") from None

    def step(self, setpoints: Array, velocities: Array) -> tuple[Array, Array]:
        """Advance one control period. Returns exact joint positions and external wrenches."""
        coupling, offsets = self._drives.coupling, self._drives.offsets
        command = (coupling @ setpoints + offsets).tobytes() + (coupling @ velocities).tobytes()
        state = np.frombuffer(self.server.ask(Request.STEP, command)).copy()
        return state[: len(setpoints)], state[len(offsets) :].reshape(-1, 6)

    def put(self, description: Description, position: Array, yaw: float) -> None:
        """Take the object away, if there is one, and lay this one down at rest."""
        joints = ElementTree.fromstring(description.urdf).findall("joint")
        placement = {
            "urdf": description.urdf,
            "joints": [joint.get("name") for joint in joints if joint.get("type") != "fixed"],
            "position": position.tolist(),
            "quaternion": [cos(yaw / 2), 0, 0, sin(yaw / 2)],
        }
        self.server.ask(Request.PUT, json.dumps(placement).encode())

    def remove(self) -> None:
        """Take the object away."""
        self.server.ask(Request.REMOVE)

    def object_state(self) -> ObjectState | None:
        """Where the object is, or None without one."""
        return ObjectState.unpack(np.frombuffer(self.server.ask(Request.OBJECT_STATE)).copy())

    def depth(self) -> DepthImage:
        """What the rig's camera sees now. The first image also starts the renderer."""
        camera = self._rig.require_camera()
        pixels = np.frombuffer(self.server.ask(Request.DEPTH), np.float32)
        return pixels.reshape(camera.height, camera.width).copy()

    def close(self) -> None:
        """End Gazebo."""
        self.server.close()
