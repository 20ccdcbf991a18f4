"""What the learner asks of a state estimator, in this process or in another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from devrobo.play import Model
from devrobo.robot.trace import Trace


@dataclass(frozen=True)
class Survey:
    """How far the search for a telling sensing action has come.

    Attributes:
        wanted: The (sensing action, state) pairs to sample next. Empty when the search is over.
        accuracy: The cross-validated accuracy of each sensing action that has been scored.
        chosen: Once the search is over, those worth paying for, with a cautious accuracy.
    """

    wanted: list[tuple[str, str]]
    accuracy: dict[str, float]
    chosen: dict[str, float]


def cautious(accuracy: float, samples: int) -> float:
    """A few right answers do not prove certainty, so half an error is added to them."""
    return (accuracy * samples + 0.5) / (samples + 1)


class Estimator(Protocol):
    """Tells perceptual states from haptic traces, by the samples in a memory."""

    @property
    def about(self) -> Callable[[str], "Estimator"]:
        """Gives the same for one subject of the scenario."""

    def survey(self) -> Survey:
        """Score the sensing actions on the samples so far."""

    def estimate(self, action: str, trace: Trace) -> dict[str, float] | None:
        """The probability of each state, or None for a trace unlike any."""


class SceneModel(Model, Protocol):
    """An environment model of a whole scenario."""

    @property
    def about(self) -> Callable[[str], "SceneModel"]:
        """Gives the same for one subject of the scenario."""
