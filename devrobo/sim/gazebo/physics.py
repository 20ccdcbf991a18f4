"""The rig in Gazebo."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from math import ceil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from devrobo.arrays import Array
from devrobo.display import require_display
from devrobo.errors import BadInputError, DevroboError
from devrobo.robot.gazebo_urdf import carrier, wrist_sensor
from devrobo.robot.gazebo_world import default_world, read_world
from devrobo.robot.rig import Rig
from devrobo.sim.gazebo.channel import Request, Setup
from devrobo.sim.gazebo.drives import Drives
from devrobo.sim.gazebo.objects import rolling_resistance, spawnable_urdf
from devrobo.sim.gazebo.process import ServerProcess
from devrobo.sim.gazebo.world import fit_world
from devrobo.sim.items import Item, ObjectState
from devrobo.sim.physics import DepthImage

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
        self._items: Mapping[str, Item] = {}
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

    def put(self, items: Mapping[str, Item]) -> None:
        """Take every object away, and lay these down at rest."""
        placements = [
            {
                "urdf": spawnable_urdf(item),
                "joints": list(item.joints),
                "rolling": rolling_resistance(item),
                "position": item.state.position.tolist(),
                "quaternion": item.state.orientation.tolist(),
            }
            for item in items.values()
        ]
        self.server.ask(Request.PUT, json.dumps(placements).encode())
        self._items = items

    def push(self, link: str, force: Array) -> None:
        """Hold a world-frame force on the origin of a robot's link, until it is given another."""
        body, offset = carrier(self._rig, link)
        push = {"name": link, "body": body, "offset": offset.tolist(), "force": force.tolist()}
        self.server.ask(Request.PUSH, json.dumps(push).encode())

    def object_states(self) -> dict[str, ObjectState]:
        """Where each object is."""
        row, states = np.frombuffer(self.server.ask(Request.OBJECT_STATES)).copy(), {}
        for name, item in self._items.items():
            position, orientation, travels, row = np.split(row, [3, 7, 7 + len(item.joints)])
            joints = zip(item.joints.items(), travels.tolist(), strict=True)
            moved = {joint: start + travel for (joint, start), travel in joints}
            states[name] = ObjectState(position, orientation, moved)
        return states

    def depth(self) -> DepthImage:
        """What the rig's camera sees now. The first image also starts the renderer."""
        camera = self._rig.require_camera()
        pixels = np.frombuffer(self.server.ask(Request.DEPTH), np.float32)
        return pixels.reshape(camera.height, camera.width).copy()

    def close(self) -> None:
        """End Gazebo."""
        self.server.close()
