"""The `state_estimator` node: haptic traces in, perceptual states out."""

from functools import cached_property

import numpy as np

from devrobo.errors import BadInputError
from devrobo.memory.reader import MemoryReader
from devrobo.perception.estimator import StateEstimator
from devrobo.robot.trace import Trace
from devrobo_msgs.msg import SensingScore
from devrobo_msgs.srv import EstimateState, SurveySensing
from devrobo_nodes import names
from devrobo_nodes.markers import Caption
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.process import Shutdown


class StateEstimatorNode(DevroboNode):
    """Serves a `StateEstimator` that follows the memory."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        self._folder = self.memory_folder()
        self._caption = Caption(self, height=0.9)
        self.serve(EstimateState, names.ESTIMATE_STATE, self._estimate)
        self.serve(SurveySensing, names.SURVEY_SENSING, self._survey)

    @cached_property
    def _estimator(self) -> StateEstimator:
        """Opened on first use, by when the executor has made the memory."""
        return StateEstimator(MemoryReader(self._folder))

    def _estimate(self, request: EstimateState.Request) -> EstimateState.Response:
        times, wrenches = np.array(request.times), np.array(request.wrenches)
        if not len(times) or len(wrenches) % len(times):
            raise BadInputError("A trace needs as many wrench values for each of its times.")
        trace = Trace(times, wrenches.reshape(len(times), -1))
        reading = self._estimator.estimate(request.action, trace) or {}
        likeliest = max(reading, key=reading.__getitem__, default=None)
        self._caption.show(f"{likeliest} {reading[likeliest]:.0%}" if likeliest else "unknown")
        return EstimateState.Response(states=list(reading), probabilities=list(reading.values()))

    def _survey(self, _: SurveySensing.Request) -> SurveySensing.Response:
        survey = self._estimator.survey()
        return SurveySensing.Response(
            wanted_actions=[action for action, _ in survey.wanted],
            wanted_states=[state for _, state in survey.wanted],
            scores=_scores(survey.accuracy),
            chosen=_scores(survey.chosen),
        )


def _scores(accuracies: dict[str, float]) -> list[SensingScore]:
    return [SensingScore(action=action, accuracy=value) for action, value in accuracies.items()]
