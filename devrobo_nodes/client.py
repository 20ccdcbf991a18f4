"""A small blocking client of a running devrobo.

with Client() as robot:
    robot.play("grasp_book")
    robot.place()
    print(robot.do("grasp_book").message)
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from std_msgs.msg import Bool, String

from devrobo.errors import DevroboError, ErrorCode
from devrobo.skills.ending import Ending, Listener
from devrobo_msgs.action import Achieve, Commission, ExecuteSkill, Play, Show, Teach
from devrobo_msgs.msg import Prompt, SkillInfo
from devrobo_msgs.srv import Arm, GetStatus, ListSkills, PlaceObject, SetPosture
from devrobo_nodes import names
from devrobo_nodes.connection import ANSWER_SECONDS, DISCOVERY_SECONDS, Connection
from devrobo_nodes.discovery import normalise_namespace
from devrobo_nodes.fields import fields_of
from devrobo_nodes.participant import shared_context
from devrobo_nodes.streams import LATCHED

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


class Client(Connection):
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
        super().__init__(normalise_namespace(namespace), shared_context(network), check, patient)
        self.prompt = Prompt()
        self._node.create_subscription(
            Prompt, names.PROMPT, partial(setattr, self, "prompt"), LATCHED
        )
        self._halts = self._node.create_publisher(String, names.HALT, 1)
        self._rewards = self._node.create_publisher(Bool, names.REWARD, 1)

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

    def _hears(self, condition: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + DISCOVERY_SECONDS
        self._spin(lambda: condition() or time.monotonic() > deadline, lambda: inf, names.PROMPT)
        return condition()
