"""The `skill_executor` node: plays and performs skills, and alone starts motions."""

import time
from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus
from std_msgs.msg import String

from devrobo.cell import Cell
from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.learner import Learner
from devrobo_msgs.action import ExecuteSkill, Play
from devrobo_msgs.msg import Heartbeat
from devrobo_msgs.srv import GetStatus
from devrobo_nodes import names
from devrobo_nodes.goals import Goals
from devrobo_nodes.markers import Caption
from devrobo_nodes.node import SPIN_SECONDS, DevroboNode
from devrobo_nodes.peers import PARTNER, Peers
from devrobo_nodes.process import Shutdown
from devrobo_nodes.ros_robot import RosRobot
from devrobo_nodes.streams import newest

START_SECONDS = 90.0
QUIET_SECONDS = 25.0
WATCHDOG_SILENCE = 6.0  # Longer than the watchdog may be busy with a stop.
FAREWELL_SECONDS = 3.0


class SkillExecutor(DevroboNode):
    """Offers its actions only once the robot and its peers are there, so they mean "ready"."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        backend, rig, scenario, seed = map(self.setting, ("backend", "rig", "scenario", "seed"))
        cell = Cell(backend, rig, scenario, self.memory_folder())
        self._scenario, self._memory = cell.scenario, cell.open_memory()
        self._caption = Caption(self, height=1.0)
        self._watchdog_heard = 0.0
        self.create_subscription(Heartbeat, names.WATCHDOG_HEARTBEAT, self._hear, newest())

        self._robot = RosRobot(self, cell.rig, backend)
        peers = Peers(self, lambda: self._guard.raise_if_interrupted())
        self._wait_for(peers, optional=() if cell.has_sim_time else (PARTNER,))
        arms = Arms(self._robot)
        self._guard = arms.guard
        self._learner = Learner(arms, cell.scenario, self._memory, peers, peers, peers, seed)

        self._goals = Goals(self, self._guard)
        self.create_subscription(String, names.HALT, self._halt, 10)
        self.every(0.2, self._check_in)
        self.create_service(GetStatus, names.GET_STATUS, self._tell_status)
        self._goals.offer(Play, names.PLAY, self._play)
        self._goals.offer(ExecuteSkill, names.EXECUTE_SKILL, self._perform)
        self.get_logger().info(f"Ready, with the memory in {cell.folder}.")

    def run(self) -> None:
        """Serve until told to end. Then stop the arms, and give any goal its result."""
        try:
            super().run()
        finally:
            self._robot.patience = FAREWELL_SECONDS / 4  # The simulator may be leaving too.
            self._goals.close(FAREWELL_SECONDS)
        if not self._goals.current:
            self._memory.close()

    def _wait_for(self, peers: Peers, optional: tuple[str, ...]) -> None:
        self.health = DiagnosticStatus.WARN, "Waiting for the robot and the other nodes"
        deadline = time.monotonic() + START_SECONDS
        while True:
            absent = [peer for peer in peers.absent() if peer not in optional]
            absent += [] if self._watchdog_heard else ["watchdog"]
            if not absent:
                break
            if self.shutdown.requested or time.monotonic() > deadline:
                raise DevroboError(
                    ErrorCode.PEER_LOST,
                    f"Nothing is heard of: {', '.join(absent)}. `devrobo up` starts all nodes.",
                )
            if time.monotonic() > deadline - START_SECONDS + QUIET_SECONDS:
                self.get_logger().warning(f"Waiting for: {', '.join(absent)}", once=True)
            self.spinner.spin_once(SPIN_SECONDS)
        self._robot.connect(deadline - time.monotonic(), lambda: self.shutdown.requested)
        self._watchdog_heard = time.monotonic()
        self.health = DiagnosticStatus.OK, "Ready"

    def _play(self, goal: Play.Goal, publish: Callable[[Any], None]) -> Ending:
        budget = goal.max_actions or self._scenario.budget
        listener = self._reporter(publish, Play.Feedback(max_actions=budget))
        return self._conclude(self._learner.play(goal.skill, budget, listener))

    def _perform(self, goal: ExecuteSkill.Goal, publish: Callable[[Any], None]) -> Ending:
        listener = self._reporter(publish, ExecuteSkill.Feedback())
        return self._conclude(self._learner.perform(goal.skill, listener))

    def _reporter(self, publish: Callable[[Any], None], feedback: Any) -> Listener:
        def report(action: str, count: int) -> None:
            self._check_watchdog()
            feedback.action, feedback.robot_actions = action, count
            publish(feedback)
            self._caption.show(action)
            self.health = DiagnosticStatus.OK, f"{self._goals.current}: {action}"

        return report

    def _conclude(self, ending: Ending) -> Ending:
        self._caption.show(ending.code.name.lower() if ending.code else "done")
        faulted = ending.code >= ErrorCode.EXCESS_FORCE
        self.health = DiagnosticStatus.ERROR if faulted else DiagnosticStatus.OK, ending.message
        return ending

    def _hear(self, _: Heartbeat) -> None:
        self._watchdog_heard = time.monotonic()

    def _halt(self, reason: String) -> None:
        self._guard.interrupt(DevroboError(ErrorCode.STOPPED, reason.data))

    def _check_in(self) -> None:
        self._robot.beat_while_idle()
        self._check_watchdog()

    def _check_watchdog(self) -> None:
        if time.monotonic() - self._watchdog_heard > WATCHDOG_SILENCE:
            reason = "The watchdog is silent, and the arms do not move without it. Start it again."
            self._guard.interrupt(DevroboError(ErrorCode.PEER_LOST, reason))

    def _tell_status(self, _: GetStatus.Request, reply: GetStatus.Response) -> GetStatus.Response:
        reply.goal, reply.memory = self._goals.current, str(self._memory.folder)
        reply.skills = list(self._scenario.skills)
        return reply
