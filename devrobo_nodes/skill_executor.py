"""The `skill_executor` node: plays, performs and teaches skills, and alone starts motions."""

import time
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from typing import Any
from uuid import uuid4

from diagnostic_msgs.msg import DiagnosticStatus
from std_srvs.srv import Trigger

from devrobo.cell import Cell
from devrobo.config import find_config
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.life.showing import show
from devrobo.life.subgoals import PREFIX
from devrobo.memory.writer import forgotten
from devrobo.robot.arms import Arms
from devrobo.robot.hand_notes import HandNotes
from devrobo.robot.interlock import Interlock
from devrobo.skills.achieving import achieve
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.learner import Learner
from devrobo.symbols.following import RememberedSymbols, rename
from devrobo_msgs.action import Achieve, Commission, ExecuteSkill, Play, Show, Teach
from devrobo_msgs.msg import Heartbeat
from devrobo_msgs.srv import Forget, GetStatus, PlaceObject, RenameSymbol, SetPosture
from devrobo_nodes import names
from devrobo_nodes.achieving import RemotePlanner
from devrobo_nodes.camera_feed import CameraFeed
from devrobo_nodes.fields import fields_of
from devrobo_nodes.goals import Goals
from devrobo_nodes.markers import Caption
from devrobo_nodes.node import SPIN_SECONDS, DevroboNode
from devrobo_nodes.outside import RosOutside
from devrobo_nodes.peers import PARTNER, Peers
from devrobo_nodes.person import Person
from devrobo_nodes.process import Shutdown
from devrobo_nodes.ros_robot import RosRobot
from devrobo_nodes.safety import Safety
from devrobo_nodes.setting_up import SettingUp
from devrobo_nodes.streams import Stream

START_SECONDS = 90.0
DRIVER_SECONDS = 900.0  # Someone has to walk to each arm's pendant.
QUIET_SECONDS = 25.0
FAREWELL_SECONDS = 3.0


class SkillExecutor(DevroboNode):
    """Offers its actions only once the robot and its peers are there, so they mean "ready"."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        backend, rig, scenario, seed = map(self.setting, ("backend", "rig", "scenario", "seed"))
        description = Path(path) if (path := self.setting("description")) else None
        self._cell = cell = Cell(
            backend, rig, scenario, self.memory_folder(), description=description
        )
        self._memory = cell.open_memory()
        self._caption = Caption(self, height=1.0)
        self._robot = RosRobot(self, cell.rig, backend)
        self._robot.patience = self.setting("patience") or self._robot.patience
        has_symbols = self._memory.catalogue().has_symbols
        peers = Peers(self, lambda: self._guard.raise_if_interrupted(), has_symbols)
        self._wait_for(peers)

        arms = Arms(self._robot, peers.look if cell.rig.camera else None, peers.route)
        self._guard, self._hands = arms.guard, HandNotes(cell.rig, arms.guard, cell.folder)
        self._interlock = interlock = Interlock(backend == "real", cell.folder)
        self._person = person = Person(
            self, arms.guard, interlock, cell.has_sim_time * cell.rig.period
        )
        partner = peers if cell.has_sim_time else person
        outside = RosOutside(self, cell.scenario, peers, person)
        self._learner = Learner(
            arms,
            cell.scenario,
            self._memory,
            peers,
            peers,
            partner,
            seed,
            outside,
            interlock,
            peers if has_symbols else None,
            RemotePlanner(self),
        )
        self._goals = Goals(
            self, arms.guard, self._learner.gives_way, lambda: bool(person.prompt.text)
        )
        self._safety = Safety(self, self._robot, arms.guard, interlock, lambda: self._goals.current)
        camera = partial(CameraFeed, self, cell.rig, backend)
        self._offer_all(SettingUp(arms, cell.scenario, self._learner, interlock, person, camera))
        disarmed = " The arms are disarmed." * (not interlock.speed)
        self.get_logger().info(f"Ready, with the memory in {cell.folder}.{disarmed}")

    def run(self) -> None:
        """Serve until told to end. Then stop the arms, and give any goal its result."""
        try:
            super().run()
        finally:
            # The drivers may be leaving too.
            self._robot.patience = min(self._robot.patience, FAREWELL_SECONDS / 4)
            self._goals.close(FAREWELL_SECONDS)
        if not self._goals.current:
            self._memory.close()

    def _wait_for(self, peers: Peers) -> None:
        self.health = DiagnosticStatus.WARN, "Waiting for the robot and the other nodes"
        start, watchdog = time.monotonic(), Stream(self, Heartbeat, names.WATCHDOG_HEARTBEAT)
        optional, heard = () if self._cell.has_sim_time else (PARTNER,), False
        while True:
            heard = heard or watchdog.take() is not None
            absent = [peer for peer in peers.absent() if peer not in optional]
            if not (absent := absent + ["watchdog"] * (not heard)):
                break
            if self.shutdown.requested or time.monotonic() > start + START_SECONDS:
                raise DevroboError(
                    ErrorCode.PEER_LOST,
                    f"Nothing is heard of: {', '.join(absent)}. `devrobo up` starts all nodes.",
                )
            if time.monotonic() > start + QUIET_SECONDS:
                self.get_logger().warning(f"Waiting for: {', '.join(absent)}", once=True)
            self.spinner.spin_once(SPIN_SECONDS)
        try:
            self._robot.connect(QUIET_SECONDS, lambda: self.shutdown.requested)
        except DevroboError as fault:
            if not self.shutdown.requested:
                self.get_logger().warning(f"Still waiting. {fault} `devrobo doctor` says more.")
            patience = DRIVER_SECONDS if self._cell.backend == "real" else START_SECONDS
            self._robot.connect(patience - QUIET_SECONDS, lambda: self.shutdown.requested)
        self.health = DiagnosticStatus.OK, "Ready"

    def _offer_all(self, setting_up: SettingUp) -> None:
        self.serve(Forget, names.FORGET, self._forget)
        self.serve(RenameSymbol, names.RENAME_SYMBOL, self._rename)
        self.serve(SetPosture, names.SET_POSTURE, setting_up.set_posture)
        if not self._cell.has_sim_time:
            self.serve(PlaceObject, names.PLACE_OBJECT, _refuse_placing)
        self.create_service(GetStatus, names.GET_STATUS, self._tell_status)
        self._offer(Teach, names.TEACH, setting_up.teach)
        self._offer(Commission, names.CHECK_COMPLIANCE, setting_up.check_compliance)
        self._offer(Commission, names.CALIBRATE, setting_up.calibrate)
        achieving = partial(achieve, self._learner)
        self._offer(Achieve, names.ACHIEVE, _with_fields(achieving), lambda _: True)
        self._offer(Show, names.SHOW, _with_fields(partial(show, self._learner)))
        self._offer(Play, names.PLAY, _with_fields(self._learner.play))
        self._offer(
            ExecuteSkill, names.EXECUTE_SKILL, _with_fields(self._learner.perform), self._is_known
        )
        run = Trigger.Response(success=True, message=uuid4().hex)
        self.create_service(Trigger, names.PING, lambda *_: run)  # Last: it vouches for the rest.

    def _offer(
        self,
        action: Any,
        name: str,
        pursue: Callable[[Any, Listener], Ending],
        preempts: Callable[[Any], bool] = lambda _: False,
    ) -> None:
        def work(goal: Any, publish: Callable[[Any], None]) -> Ending:
            def report(doing: str, count: int) -> None:
                self._safety.check_watchdog()
                feedback = action.Feedback(action=doing, robot_actions=count)
                if (most := self._learner.pursuit.max_actions) < inf:
                    feedback.max_actions = most
                publish(feedback)
                self._caption.show(doing)
                self.health = DiagnosticStatus.OK, f"{self._goals.current}: {doing}"

            self._safety.check_watchdog()
            self._robot.rejoin(self._hands.recall)
            ending = pursue(goal, report)
            self._caption.show(ending.code.name.lower() if ending.code else "done")
            faulted = ending.code >= ErrorCode.EXCESS_FORCE
            self.health = DiagnosticStatus.ERROR if faulted else DiagnosticStatus.OK, ending.message
            return ending

        self._goals.offer(action, name, work, preempts)

    def _is_known(self, goal: ExecuteSkill.Goal) -> bool:
        """A misspelt name is no reason to end play."""
        known = [*self._cell.scenario.names, *self._memory.compositions()]
        return goal.skill in known or goal.skill.startswith(PREFIX)

    def _require_idle(self) -> None:
        """A goal's thread writes to the memory."""
        if goal := self._goals.current:
            raise DevroboError(ErrorCode.BUSY, f"The arms are busy with `{goal}`. End that first.")

    def _rename(self, request: RenameSymbol.Request) -> RenameSymbol.Response:
        self._require_idle()
        theory = RememberedSymbols(self._memory).theory()  # This thread must not wait for a peer.
        message = rename(self._memory, theory, request.symbol, request.name)
        return RenameSymbol.Response(success=True, message=message)

    def _forget(self, request: Forget.Request) -> Forget.Response:
        self._require_idle()
        count = self._memory.forget(request.actions, request.episodes)
        return Forget.Response(success=True, message=forgotten(count))

    def _tell_status(self, _: GetStatus.Request, reply: GetStatus.Response) -> GetStatus.Response:
        cell, interlock = self._cell, self._interlock
        reply.goal, reply.prompt = self._goals.current, self._person.prompt.text
        reply.memory, reply.skills = str(cell.folder), list(cell.scenario.skills)
        reply.backend, reply.rig = cell.backend, str(find_config("rig", cell.rig_name))
        reply.speed, reply.latched = float(interlock.speed), interlock.latched
        reply.compliant = interlock.compliant
        return reply


def _with_fields(pursue: Callable[..., Ending]) -> Callable[[Any, Listener], Ending]:
    """The learner's arguments are named as its goals' fields are."""
    return lambda goal, listener: pursue(listener=listener, **fields_of(goal))


def _refuse_placing(_: PlaceObject.Request) -> PlaceObject.Response:
    raise BadInputError("There is no simulated partner here. Place the object by hand.")
