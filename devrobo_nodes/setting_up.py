"""The executor's goals that set a cell up: teaching, the compliance check and calibration."""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from devrobo.errors import DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.compliance import check_compliance
from devrobo.robot.interlock import Interlock
from devrobo.robot.protocol import Reading
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.learner import Learner
from devrobo.skills.pursuit import limit
from devrobo.skills.scenario import Scenario
from devrobo.skills.teaching.guiding import Guiding
from devrobo_msgs.action import Commission, Teach
from devrobo_msgs.srv import SetPosture
from devrobo_nodes.camera_feed import CameraFeed
from devrobo_nodes.person import Person

IMAGE_SECONDS = 5.0


class SettingUp:
    """Each method but `set_posture` pursues one goal.

    Args:
        open_camera: Subscribes to its images, which only calibration needs here.
    """

    def __init__(
        self,
        arms: Arms,
        scenario: Scenario,
        learner: Learner,
        interlock: Interlock,
        person: Person,
        open_camera: Callable[[], CameraFeed],
    ) -> None:
        self._arms, self._scenario, self._learner = arms, scenario, learner
        self._interlock, self._person, self._camera = interlock, person, cache(open_camera)
        self._guiding: Guiding | None = None

    def teach(self, goal: Teach.Goal, listener: Listener) -> Ending:
        """Record a motion. The arms stay where the person leaves them."""

        def record() -> str:
            path, seconds = (
                self._scenario.motion_file(goal.behaviour),
                limit("seconds", goal.seconds),
            )
            self._learner.take_arms()
            request = f"Guide the arms through {goal.behaviour}, and step clear."
            self._guiding = Guiding(self._arms)
            try:
                motion = self._guiding.record(partial(self._person.ask_in, request), seconds)
            finally:
                self._guiding = None
            report = motion.save(path)
            self._learner.refresh()
            return f"Taught {goal.behaviour}. {report}"

        return self._learner.pursue(record, listener)

    def set_posture(self, request: SetPosture.Request) -> SetPosture.Response:
        """Open or close a hand while teaching."""
        if (guiding := self._guiding) is None:
            raise DevroboError(ErrorCode.FAILED, "Hands take postures only during `devrobo teach`.")
        guiding.set_posture(request.arm, request.posture)
        return SetPosture.Response(success=True, message=f"{request.arm}: {request.posture}.")

    def check_compliance(self, _: Commission.Goal, listener: Listener) -> Ending:
        """Have each hand pushed. It moves nothing, so it needs no arming."""
        shares: dict[str, float] = {}

        def check() -> str:
            self._interlock.compliant = not self._interlock.is_real
            shares.update(check_compliance(self._arms, self._person.ask_push))
            self._interlock.compliant = True
            yields = ", ".join(f"{arm} {share:.0%}" for arm, share in shares.items())
            return f"The arms report measured positions, and yield as expected: {yields}."

        return self._learner.pursue(check, listener, lambda: {"report": json.dumps(shares)})

    def calibrate(self, goal: Commission.Goal, listener: Listener) -> Ending:
        """Measure the cell. The client writes the rig file."""
        details: dict[str, Any] = {}

        def measure() -> str:
            from devrobo.calibration import calibrate

            self._learner.take_arms()
            depth = self._depth() if self._arms.rig.camera and not goal.without_camera else None
            measured = calibrate(self._arms, self._learner.pursuit.begin, depth)
            details["report"] = measured.model_dump_json()
            return "The cell is measured."

        return self._learner.pursue(measure, listener, lambda: details)

    def _depth(self) -> Callable[[Reading], Any]:
        feed = self._camera()
        return lambda reading: feed.first(reading.time, IMAGE_SECONDS).cloud
