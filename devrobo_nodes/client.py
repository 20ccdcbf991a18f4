"""A small blocking client of a running devrobo.

with Client() as robot:
    robot.play("grasp_book")
    robot.place()
    print(robot.do("grasp_book").message)
"""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from math import inf
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self
from uuid import uuid4

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger

from devrobo.errors import DevroboError, ErrorCode, error_for
from devrobo.skills.ending import Ending, Listener
from devrobo_msgs.action import Achieve, Commission, ExecuteSkill, Play, Show, Teach
from devrobo_msgs.msg import Prompt, SkillInfo
from devrobo_msgs.srv import Arm, GetStatus, ListSkills, PlaceObject, SetPosture
from devrobo_nodes import names
from devrobo_nodes.discovery import is_claimed, normalise_namespace
from devrobo_nodes.fields import fields_of, filled
from devrobo_nodes.pinging import PING_SECONDS, Pinger
from devrobo_nodes.streams import LATCHED
from devrobo_nodes.transport import OWNS_DDS, dds_environment

DISCOVERY_SECONDS = 4.0
START_SECONDS = 100.0
ANSWER_SECONDS = 20.0
REPEAT_SECONDS = 5.5  # Longer than a stop or a placement takes.
POLL_SECONDS = 0.02
HALT_SECONDS = 0.1


@dataclass(frozen=True)
class Status:
    """What the executor is doing. The fields are those of the `GetStatus` service."""

    goal: str
    memory: Path
    skills: list[str]
    backend: str
    rig: Path
    speed: float
    latched: str
    compliant: bool
    prompt: str


class Client:
    """Has its own ROS context, so it works inside or outside a node. Use it from one thread.

    Every wait ends: a graph that is absent or dies raises a `DevroboError`.

    Args:
        network: Whether to look beyond this machine.
        check: Called while waiting. What it raises cancels the goal, as Ctrl-C does.
        patient: Whether to wait for a graph that is still starting.

    Attributes:
        prompt: What the robot was last heard to ask of a person.
    """

    def __init__(
        self,
        namespace: str = names.DEFAULT_NAMESPACE,
        *,
        network: bool = False,
        check: Callable[[], None] = lambda: None,
        patient: bool = True,
    ) -> None:
        self._namespace = normalise_namespace(namespace)
        self._check, self._patient = check, patient
        self._context = shared_context(network)
        self._node = Node(
            f"client_{uuid4().hex[:8]}",
            context=self._context,
            namespace=self._namespace,
            use_global_arguments=False,
            start_parameter_services=False,
        )
        self._spinner = SingleThreadedExecutor(context=self._context)
        self._spinner.add_node(self._node)
        self._clients: dict[str, Any] = {}
        self._ping: Any = None
        self.prompt = Prompt()
        self._node.create_subscription(
            Prompt, names.PROMPT, partial(setattr, self, "prompt"), LATCHED
        )
        self._halts = self._node.create_publisher(String, names.HALT, 1)
        self._rewards = self._node.create_publisher(Bool, names.REWARD, 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leave the ROS graph."""
        self._spinner.shutdown()
        for client in self._clients.values():
            if isinstance(client, ActionClient):
                client.destroy()
        self._node.destroy_node()

    def do(self, skill: str, listener: Listener | None = None, **options: Any) -> Ending:
        """Perform a skill, or run a behaviour. The options are `ExecuteSkill`'s other fields."""
        return self._pursue(ExecuteSkill, names.EXECUTE_SKILL, listener, skill=skill, **options)

    def play(
        self, skill: str, max_actions: int = 0, listener: Listener | None = None, **options: Any
    ) -> Ending:
        """Play until nothing is left to learn. The options are `Play`'s other fields."""
        return self._pursue(
            Play, names.PLAY, listener, skill=skill, max_actions=max_actions, **options
        )

    def achieve(self, goal: str, listener: Listener | None = None, **options: Any) -> Ending:
        """Plan for a goal and reach it. The options are `Achieve`'s other fields."""
        return self._pursue(Achieve, names.ACHIEVE, listener, goal=goal, **options)

    def show(
        self, name: str, subjects: Sequence[str] = (), listener: Listener | None = None
    ) -> Ending:
        """Have the robot sense the scene, and keep that as a goal for `achieve`."""
        return self._pursue(Show, names.SHOW, listener, name=name, subjects=list(subjects))

    def teach(self, behaviour: str, seconds: float = 0) -> Ending:
        """Record a motion while a person guides the arms, until `confirm` or for some seconds."""
        return self._pursue(Teach, names.TEACH, None, behaviour=behaviour, seconds=seconds)

    def set_posture(self, arm: str, posture: str) -> None:
        """Open or close a hand while a motion is being taught."""
        self.call(SetPosture, names.SET_POSTURE, arm=arm, posture=posture)

    def check_compliance(self) -> Ending:
        """Have a person push each hand, to show that its arm yields."""
        return self._pursue(Commission, names.CHECK_COMPLIANCE, None)

    def calibrate(self, listener: Listener | None = None, without_camera: bool = False) -> Ending:
        """Measure the cell. `details["report"]` is the calibration, as JSON."""
        return self._pursue(Commission, names.CALIBRATE, listener, without_camera=without_camera)

    def place(self, state: str | None = None) -> str:
        """Have the objects placed anew, in a given state or in any. Returns the partner's word."""
        return str(self.call(PlaceObject, names.PLACE_OBJECT, state=state or "").message)

    def stop(self) -> str:
        """Stop the arms and end any goal. Returns once they are still."""
        # The executor is told directly too, in case the watchdog has hung.
        halt = partial(self._halts.publish, String(data=names.STOPPED_ON_REQUEST))
        halt()
        repeating = self._node.create_timer(HALT_SECONDS, halt)
        try:
            return self._trigger(names.STOP, ErrorCode.CONTROLLER_FAULT)
        except DevroboError as error:
            if error.code is not ErrorCode.PEER_LOST:
                raise
            raise DevroboError(
                error.code, f"{error} If arms move, use the emergency stop."
            ) from None
        finally:
            self._node.destroy_timer(repeating)

    def arm(self, speed: float = 0) -> str:
        """Allow motion, at a share of full speed or by default at the rig's reduced one."""
        return str(self.call(Arm, names.ARM, speed=speed).message)

    def disarm(self) -> str:
        """End any goal, and forbid motion."""
        return self._trigger(names.DISARM)

    def clear_stop(self) -> str:
        """Release a latched stop."""
        return self._trigger(names.CLEAR_STOP)

    def confirm(self) -> str:
        """Say that what the robot asked for is done, and that the cell is clear."""
        return self._trigger(names.CONFIRM, pause=inf)

    def reward(self, success: bool) -> None:
        """Answer the robot's question whether an attempt succeeded."""
        if not (self.status().prompt and self._hears(lambda: self.prompt.wants_reward)):
            raise DevroboError(ErrorCode.FAILED, "The robot is not waiting for a reward.")
        asked = self.prompt
        self._discover(names.REWARD, lambda: bool(self._rewards.get_subscription_count()))
        self._rewards.publish(Bool(data=success))
        deadline = time.monotonic() + ANSWER_SECONDS
        self._spin(lambda: self.prompt is not asked, lambda: deadline, names.REWARD)

    def skills(self) -> list[SkillInfo]:
        """The skills, and how reliable each is."""
        return list(self.call(ListSkills, names.LIST_SKILLS).skills)

    def status(self) -> Status:
        """What the executor is doing. Waits until it is ready."""
        reply = self.call(GetStatus, names.GET_STATUS)
        paths: dict[str, Any] = {"memory": Path(reply.memory), "rig": Path(reply.rig)}
        return Status(**fields_of(reply) | paths)

    def call(self, service: Any, name: str, /, **fields: object) -> Any:
        """Call a service in the namespace that is safe to call twice. An error code is raised."""
        reply = self._ask(name, self._client(service, name), filled(service.Request, fields))
        if getattr(reply, "error_code", 0):
            raise error_for(reply.error_code, reply.message)
        return reply

    def listen(self, kind: Any, topic: str, hear: Callable[[Any], None], qos: Any) -> None:
        """Subscribe to a topic in the namespace. Messages are heard while this client waits."""
        self._node.create_subscription(kind, topic, hear, qos)

    def wait(self, until: Callable[[], bool]) -> None:
        """Wait for as long as it takes, unless the executor dies."""
        ping = self._client(Trigger, names.PING)
        run = self._ask(names.PING, ping, Trigger.Request(), PING_SECONDS).message
        with closing(Pinger(ping, run)) as pinger:
            self._spin(
                lambda: pinger.has_ended(SimpleNamespace(done=until)), lambda: inf, names.PING
            )

    def _client(self, service: Any, name: str) -> Any:
        if name not in self._clients:
            self._clients[name] = self._node.create_client(service, name)
        return self._clients[name]

    def _trigger(
        self, name: str, code: ErrorCode = ErrorCode.FAILED, pause: float = REPEAT_SECONDS
    ) -> str:
        reply = self._ask(name, self._client(Trigger, name), Trigger.Request(), pause)
        if not reply.success:
            raise DevroboError(code, reply.message)
        return str(reply.message)

    def _hears(self, condition: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + DISCOVERY_SECONDS
        self._spin(lambda: condition() or time.monotonic() > deadline, lambda: inf, names.PROMPT)
        return condition()

    def _pursue(
        self, action: Any, name: str, listener: Listener | None, /, **fields: Any
    ) -> Ending:
        goal = filled(action.Goal, fields)

        def on_feedback(message: Any) -> None:
            if listener:
                listener(message.feedback.action, message.feedback.robot_actions)

        if name not in self._clients:
            self._clients[name] = ActionClient(self._node, action, name)
            self._ping = self._node.create_client(Trigger, names.PING)
        # A goal cannot be repeated, and a killed executor seems to be there for a while yet.
        # One that answers a client newer than the action's is alive, and knows the action's too.
        run = self._ask(name, self._ping, Trigger.Request(), PING_SECONDS, self._patience).message
        self._discover(name, self._clients[name].server_is_ready)
        sent = self._clients[name].send_goal_async(goal, on_feedback)
        try:
            result = fields_of(self._follow(sent, name, run))
        except BaseException:
            self._cancel(sent)
            raise
        _, code, message, count = map(
            result.pop, ("success", "error_code", "message", "robot_actions")
        )
        return Ending(ErrorCode(code), message, count, result)

    def _follow(self, sent: Any, name: str, run: str) -> Any:
        """The result of a goal, for as long as the executor that was given it lives."""
        with closing(Pinger(self._ping, run)) as pinger:

            def wait(future: Any, deadline: float) -> Any:
                self._spin(partial(pinger.has_ended, future), lambda: deadline, name)
                return future.result()

            handle = wait(sent, time.monotonic() + ANSWER_SECONDS)
            reply = wait(handle.get_result_async(), inf)
        if reply.status == GoalStatus.STATUS_UNKNOWN:
            raise DevroboError(ErrorCode.PEER_LOST, "The executor no longer knows of this goal.")
        return reply.result

    def _ask(
        self,
        name: str,
        client: Any,
        request: Any,
        pause: float = REPEAT_SECONDS,
        patience: Callable[[], float] = lambda: 0,
    ) -> Any:
        """Ask again now and then: a server that has yet to discover the client drops its reply."""
        self._discover(name, client.service_is_ready)
        asked, start = [client.call_async(request)], time.monotonic()

        def answered() -> bool:
            if time.monotonic() > start + len(asked) * pause:
                asked.append(client.call_async(request))
            return any(future.done() for future in asked)

        try:
            self._spin(answered, lambda: start + max(ANSWER_SECONDS, patience()), name)
            return next(future.result() for future in asked if future.done())
        finally:
            for future in asked:
                client.remove_pending_request(future)

    def _cancel(self, sent: Any) -> None:
        """Nobody waits for the goal any more, so it must not go on. It may not be accepted yet."""
        self._spinner.spin_until_future_complete(sent, DISCOVERY_SECONDS / 2)
        if handle := sent.result():
            handle.cancel_goal_async()
            self._spinner.spin_until_future_complete(
                handle.get_result_async(), DISCOVERY_SECONDS / 2
            )

    def _discover(self, name: str, is_ready: Callable[[], bool]) -> None:
        start = time.monotonic()
        self._spin(is_ready, lambda: start + self._patience(), name)

    def _patience(self) -> float:
        """How long to wait for a node, which takes longest if it is starting or restarting."""
        return START_SECONDS if self._patient and is_claimed(self._namespace) else DISCOVERY_SECONDS

    def _spin(self, done: Callable[[], bool], deadline: Callable[[], float], name: str) -> None:
        while not done():
            self._check()
            if time.monotonic() > deadline():
                raise DevroboError(
                    ErrorCode.PEER_LOST,
                    f"Nothing answers on {self._namespace}/{name}: the nodes are not running, or "
                    "have ended. Run `devrobo up SCENARIO` in this namespace and ROS_DOMAIN_ID.",
                )
            self._spinner.spin_once(POLL_SECONDS)


def shared_context(network: bool = False) -> Context:
    """One for all clients in this process. It is never shut down: see `teardown`."""
    return _start_participant(network, os.environ.get("ROS_DOMAIN_ID", "")).context


@cache
def _start_participant(network: bool, domain: str) -> Node:
    """ROS takes its discovery range from the environment, which is then put back as it was."""
    wanted = dds_environment(network, owns_process=os.environ.get(OWNS_DDS) == "1")
    before = {key: os.environ[key] for key in wanted if key in os.environ}
    os.environ.update(wanted)
    try:
        context = Context()
        context.init(args=[])
        # The participant lives as long as one of its nodes does.
        name = f"_devrobo_{uuid4().hex[:8]}"
        return Node(name, context=context, enable_rosout=False, start_parameter_services=False)
    finally:
        for key in wanted:
            del os.environ[key]
        os.environ.update(before)
