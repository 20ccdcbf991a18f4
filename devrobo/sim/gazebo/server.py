"""Answers requests from inside Gazebo's update loop, which therefore waits for each of them."""

import json
from collections.abc import Callable, Generator
from functools import cached_property
from queue import SimpleQueue
from time import monotonic
from typing import Any, TypeVar

import numpy as np
from gz.math8 import Vector3d
from gz.msgs11.image_pb2 import Image
from gz.msgs11.wrench_pb2 import Wrench
from gz.sim9 import K_NULL_ENTITY, Joint, Link, Model, TestFixture, World, world_entity

from devrobo.robot.gazebo_urdf import DEPTH_TOPIC
from devrobo.sim.gazebo.channel import Channel, Request, Setup
from devrobo.sim.gazebo.falls import FINER, Falls
from devrobo.sim.gazebo.rolling import Roller
from devrobo.sim.gazebo.transport import Transport
from devrobo.sim.gazebo.world import OBJECT_MODEL, RIG_MODEL

PATIENCE_SECONDS = 120

Result = TypeVar("Result")
Work = Generator[None, None, Result]
"""Each `yield` lets Gazebo run one iteration, and resumes just after its physics."""


class Server:
    """Gazebo with the rig under joint impedance. Time passes in `STEP` alone."""

    def __init__(self, setup: Setup, channel: Channel, start_number: int) -> None:
        self._setup, self._channel = setup, channel
        self._transport = Transport(setup.world_name)
        self._wrists = [self._transport.listen(topic, Wrench) for topic in setup.wrists]
        self._stiffness, self._damping = np.array(setup.stiffness), np.array(setup.damping)
        self._max_effort = np.array(setup.max_effort)
        self._positions, self._velocities = np.array(setup.start), np.zeros(len(setup.start))
        self._work = self._serve(start_number)
        self._ecm: Any = None
        self._paused, self._undrawn = True, False
        self._falls, self._fineness = Falls(setup.substeps * setup.timestep), 1
        self._wrenches: list[list[float]] = []
        self._joints: list[Any] = []
        self._objects: dict[str, tuple[Any, list[Any]]] = {}
        self._rollers: list[Roller] = []
        self._pushes: dict[str, tuple[Any, Any, Any]] = {}

    def run(self) -> None:
        """Load the world and serve. This returns only if Gazebo gives up."""
        fixture = TestFixture(self._setup.world_file)
        fixture.on_update(self._resume)
        fixture.finalize()
        fixture.server().run(True, 0, True)

    def _resume(self, info: Any, ecm: Any) -> None:
        self._ecm, self._paused = ecm, info.paused
        if not info.paused:  # Each sensor has published this step, but another thread delivers.
            self._wrenches = [_wrench(arm.get(timeout=PATIENCE_SECONDS)) for arm in self._wrists]
        next(self._work)

    def _serve(self, number: int) -> Work[None]:
        yield from self._start()
        self._channel.send(Request.START, number, b"")
        while True:
            request, number, payload = self._channel.receive()
            answer = b""
            match request:
                case Request.STEP:
                    answer = yield from self._step(payload)
                case Request.PUT:
                    yield from self._put(json.loads(payload))
                case Request.PUSH:
                    self._push(**json.loads(payload))
                case Request.OBJECT_STATES:
                    answer = self._object_states()
                case Request.DEPTH:
                    answer = yield from self._depth()
            self._channel.send(request, number, answer)

    def _start(self) -> Work[None]:
        self._joints = self._watch_joints(RIG_MODEL, self._setup.joints)
        for joint, position in zip(self._joints, self._setup.start, strict=True):
            joint.reset_position(self._ecm, [position])
        yield

    def _step(self, payload: bytes) -> Work[bytes]:
        setpoints, velocities = np.frombuffer(payload).reshape(2, -1)
        feed_forward = self._damping * velocities
        wrenches = np.zeros((len(self._wrists), 6))
        heights = [root.world_pose(self._ecm).z() for root, _ in self._objects.values()]
        yield from self._refine(FINER if self._falls.any_among(heights) else 1)
        substeps = self._setup.substeps * self._fineness
        for _ in range(substeps):
            spring = self._stiffness * (setpoints - self._positions) + feed_forward
            limited = np.minimum(np.maximum(spring, -self._max_effort), self._max_effort)
            yield from self._apply((limited - self._damping * self._velocities).tolist())
            positions = np.array([joint.position(self._ecm)[0] for joint in self._joints])
            # Exact for DART's integrator, and quicker than asking each joint.
            self._velocities = (positions - self._positions) * self._fineness / self._setup.timestep
            self._positions = positions
            wrenches += self._wrenches
        return self._positions.tobytes() + (wrenches / substeps).tobytes()

    def _refine(self, fineness: int) -> Work[None]:
        """Divide each physics step into so many from now on."""
        if fineness != self._fineness:
            yield from self._wait("pause", lambda: self._paused)
            self._transport.set_timestep(self._setup.timestep / fineness)
            self._fineness = fineness
            yield  # The command is carried out in this iteration, and holds from the next.

    def _apply(self, efforts: list[float]) -> Work[None]:
        """Run one physics step, even if the GUI's pause button is pressed."""
        while True:
            if self._paused:
                self._transport.pause(False)
            for joint, effort in zip(self._joints, efforts, strict=True):
                joint.set_force(self._ecm, [effort])
            for link, offset, force in self._pushes.values():
                lever = link.world_pose(self._ecm).rot().rotate_vector(offset)
                link.add_world_wrench(self._ecm, force, lever.cross(force))
            for roller in self._rollers:
                roller.resist(self._ecm, self._setup.timestep)
            yield
            if not self._paused:
                return

    def _put(self, placements: list[dict[str, Any]]) -> Work[None]:
        if self._undrawn:  # The renderer would keep for good what came and went between images.
            yield from self._depth()
        old, self._objects, self._rollers = self._objects, {}, []
        for name in old:
            self._transport.remove(name)
        yield from self._wait("remove the objects", lambda: not any(map(self._model, old)))
        new = {f"{OBJECT_MODEL}_{index}": each for index, each in enumerate(placements)}
        for name, each in new.items():
            self._transport.create(name, each["urdf"], each["position"], each["quaternion"])
        yield from self._wait("create the objects", lambda: all(map(self._model, new)))
        for name, each in new.items():
            root = Link(self._model(name).canonical_link(self._ecm))
            self._objects[name] = root, self._watch_joints(name, each["joints"])
            if each["rolling"]:
                self._rollers.append(Roller(self._ecm, root, **each["rolling"]))
        self._falls.forget()
        self._undrawn = "_images" in vars(self)
        yield

    def _push(self, name: str, body: str, offset: list[float], force: list[float]) -> None:
        self._pushes.pop(name, None)
        link = Link(self._model(RIG_MODEL).link_by_name(self._ecm, body))
        if any(force) and link.valid(self._ecm):  # What is merged into the world cannot be moved.
            self._pushes[name] = link, Vector3d(*offset), Vector3d(*force)

    def _object_states(self) -> bytes:
        row = []
        for root, joints in self._objects.values():
            pose = root.world_pose(self._ecm)
            turn = pose.rot()
            row += [pose.x(), pose.y(), pose.z(), turn.w(), turn.x(), turn.y(), turn.z()]
            row += [joint.position(self._ecm)[0] for joint in joints]
        return np.array(row).tobytes()

    @cached_property
    def _images(self) -> SimpleQueue[bytes]:
        self._transport.add_system("Sensors", world_entity(self._ecm))
        return self._transport.listen(DEPTH_TOPIC, Image)

    def _depth(self) -> Work[bytes]:
        images = self._images
        yield from self._wait("start the camera", lambda: self._transport.trigger(DEPTH_TOPIC))
        yield from self._wait("render an image", lambda: not images.empty())
        self._undrawn = False
        return bytes(Image.FromString(images.get()).data)

    def _wait(self, task: str, is_done: Callable[[], bool]) -> Work[None]:
        """Let Gazebo iterate with time stopped."""
        deadline = monotonic() + PATIENCE_SECONDS
        while monotonic() < deadline:
            if not self._paused:
                self._transport.pause(True)
            yield
            if is_done():
                return
        raise TimeoutError(f"Gazebo did not {task}.")

    def _model(self, name: str) -> Any:
        entity = World(world_entity(self._ecm)).model_by_name(self._ecm, name)
        return None if entity == K_NULL_ENTITY else Model(entity)

    def _watch_joints(self, model: str, names: list[str]) -> list[Any]:
        joints = [Joint(self._model(model).joint_by_name(self._ecm, name)) for name in names]
        for name, joint in zip(names, joints, strict=True):
            if not joint.valid(self._ecm):
                raise LookupError(f"Gazebo dropped the joint {name}. Has its link a mass?")
            joint.enable_position_check(self._ecm, True)
        return joints


def _wrench(message: bytes) -> list[float]:
    wrench = Wrench.FromString(message)
    force, torque = wrench.force, wrench.torque
    return [force.x, force.y, force.z, torque.x, torque.y, torque.z]
