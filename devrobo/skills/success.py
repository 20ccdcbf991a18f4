"""How the robot tells that a skill has succeeded."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from devrobo.config import OwnFile, RosName
from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.robot.arms import Arms
from devrobo.robot.rig import Rig
from devrobo.robot.trace import Felt, Trace
from devrobo.skills.function_call import FunctionCall
from devrobo.skills.outside import ALONE, Outside

ARM_SENSORS = ("force_x", "force_y", "force_z", "force", "x", "y", "z")
MONITOR_SECONDS = 0.25


def sensors(rig: Rig) -> list[str]:
    """What a threshold may be set on."""
    return [*(f"{arm}.{sensor}" for arm in rig.arms for sensor in ARM_SENSORS), *rig.joints]


class Success(FunctionCall):
    """A predicate that is asked when the basic behaviour has ended.

    Attributes:
        sensor: A joint; or an arm's force or first tip, in the world frame, as in `left.force_z`.
        service: A `std_srvs/Trigger` service.
        learned: The file that `devrobo success fit` writes.
        stop: Whether that model also stops a run as soon as it goes wrong.
    """

    sensor: str | None = None
    above: float | None = None
    below: float | None = None
    service: RosName | None = None
    reward: Literal["person"] | None = None
    learned: OwnFile | None = None
    stop: bool = False

    def __call__(
        self, arms: Arms, outside: Outside = ALONE, run: Trace | None = None, skill: str = "it"
    ) -> bool:
        """Judge the scene as it is, or for a learned predicate the run that led to it."""
        if self.sensor:
            value = _measure(arms, self.sensor)
            above = self.above is None or value > self.above
            return above and (self.below is None or value < self.below)
        if self.service:
            return outside.ask_service(self.service)
        if self.reward:
            return outside.ask_reward(f"Did {skill} succeed?")
        if self.learned:
            return run is not None and outside.judge_run(self.learned, run) is None
        if not isinstance(verdict := self._call(arms), bool | np.bool_):
            raise BadInputError(
                f"The success function of {skill} must return a bool, not {verdict!r}."
            )
        return bool(verdict)

    @property
    def version(self) -> str:
        """Changes when earlier verdicts no longer hold."""
        return self._version(self.sensor, self.above, self.below, self.service, self.learned)

    @contextmanager
    def monitoring(self, arms: Arms, outside: Outside) -> Iterator[None]:
        """Where that is wanted, end the motions inside with `FAILED` once they go wrong."""
        if self.learned and not self.learned.is_file():
            message = f"There is no {self.learned}. `devrobo success fit` makes it."
            raise DevroboError(ErrorCode.UNTRAINED, message)
        if not (self.learned and self.stop):
            yield
            return
        judge, run = outside.follow_run(self.learned), list[Felt]()
        stride = round(MONITOR_SECONDS * arms.rig.control_rate)

        def watch(felt: Felt) -> None:
            run.append(felt)
            if len(run) % stride == 0 and (seconds := judge(Trace.of(run))) is not None:
                raise DevroboError(ErrorCode.FAILED, f"The run went wrong after {seconds:.1f} s.")

        with arms.watched_by(watch):
            yield

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        self._require_one_of("function", "sensor", "service", "reward", "learned")
        self._allow_only_with("sensor", "above", "below")
        self._allow_only_with("learned", "stop")
        if self.sensor and self.above is None and self.below is None:
            raise ValueError("a sensor needs a threshold: above, below or both")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError(f"nothing is above {self.above} and below {self.below}")
        return self


def _measure(arms: Arms, sensor: str) -> float:
    if sensor in arms.rig.joints:
        return float(arms.guard.look().positions[arms.rig.joints.index(sensor)])
    arm, _, quantity = sensor.rpartition(".")
    force = arms.feel(arm)
    position = arms.pose(arm, arms.rig.arm(arm).hand.first_tip).position
    return float([*force, np.linalg.norm(force), *position][ARM_SENSORS.index(quantity)])
