"""The `state_estimator` node: perceptual states, objects, and verdicts on runs."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.memory.reader import MemoryReader
from devrobo.perception.estimator import StateEstimator
from devrobo.perception.success_model import SuccessModel
from devrobo.robot.trace import Trace
from devrobo_msgs.msg import SensingScore
from devrobo_msgs.srv import EstimateState, JudgeRun, SurveySensing
from devrobo_nodes import names
from devrobo_nodes.markers import Caption
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.object_server import ObjectServer
from devrobo_nodes.process import Shutdown


class StateEstimatorNode(DevroboNode):
    """Serves a `StateEstimator` that follows the memory, and objects and success models."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        self._folder = self.memory_folder()
        self._caption = Caption(self, height=0.9)
        self.serve(EstimateState, names.ESTIMATE_STATE, self._estimate)
        self.serve(SurveySensing, names.SURVEY_SENSING, self._survey)
        self.serve(JudgeRun, names.JUDGE_RUN, _judge)
        self._objects = ObjectServer(self)

    @cached_property
    def _estimator(self) -> StateEstimator:
        """Opened on first use, by when the executor has made the memory."""
        return StateEstimator(MemoryReader(self._folder))

    def _estimate(self, request: EstimateState.Request) -> EstimateState.Response:
        if not len(request.times):
            raise BadInputError("A trace needs at least one time.")
        trace = _trace(request.times, request.wrenches)
        reading = self._estimator.about(request.subject).estimate(request.action, trace) or {}
        likeliest = max(reading, key=reading.__getitem__, default=None)
        self._caption.show(f"{likeliest} {reading[likeliest]:.0%}" if likeliest else "unknown")
        return EstimateState.Response(states=list(reading), probabilities=list(reading.values()))

    def _survey(self, request: SurveySensing.Request) -> SurveySensing.Response:
        survey = self._estimator.about(request.subject).survey()
        return SurveySensing.Response(
            wanted_actions=[action for action, _ in survey.wanted],
            wanted_states=[state for _, state in survey.wanted],
            scores=_scores(survey.accuracy),
            chosen=_scores(survey.chosen),
        )


def _scores(accuracies: dict[str, float]) -> list[SensingScore]:
    return [SensingScore(action=action, accuracy=value) for action, value in accuracies.items()]


def _trace(
    times: Sequence[float], wrenches: Sequence[float], positions: Sequence[float] = ()
) -> Trace:
    def rows(values: Sequence[float], name: str) -> Array:
        columns = len(values) // max(1, len(times))
        if columns * len(times) != len(values):
            raise BadInputError(f"A trace needs as many {name} values for each of its times.")
        return np.reshape(values, (len(times), columns))

    joints = rows(positions, "position") if len(positions) else None
    return Trace(np.array(times), rows(wrenches, "wrench"), joints)


def _judge(request: JudgeRun.Request) -> JudgeRun.Response:
    path = Path(request.model)
    try:
        model = _load(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise BadInputError(
            f"The success model {path} cannot be read: {error.strerror}. "
            "Make it with `devrobo success fit`."
        ) from None
    trace = _trace(request.times, request.wrenches, request.positions)
    verdict = model.judge(trace, request.finished)
    return JudgeRun.Response(success=verdict.success, failed_at=verdict.failed_at or 0.0)


@lru_cache(maxsize=16)
def _load(path: Path, modified: int) -> SuccessModel:
    """The time is part of the key, so that a model which is fitted anew is read anew."""
    return SuccessModel.load(path)
