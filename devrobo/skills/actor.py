"""Carries out robot actions one at a time, and puts each on record."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.memory.records import Kind, Outcome, Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.play import Reading
from devrobo.robot.arms import Arms
from devrobo.robot.trace import Trace
from devrobo.skills.estimation import Estimator
from devrobo.skills.scenario import Scenario


@dataclass
class Actor:
    """One episode with the object as it lies: the `World` that a player acts on.

    Attributes:
        announce: Told the name of each robot action as it begins.
        prepared: The state that the partner was asked to prepare, if any.
    """

    arms: Arms
    scenario: Scenario
    memory: MemoryWriter
    estimator: Estimator
    skill: str
    purpose: Purpose
    announce: Callable[[str], None]
    prepared: str | None = None

    def __post_init__(self) -> None:
        self._episode = self.memory.next_episode()

    def sense(self, action: str) -> Reading:
        """Carry out a sensing action. In a prepared state its trace is a sample, unread."""
        with self._action(Kind.SENSE, action) as outcome:
            outcome.haptic = self.scenario.sensing[action](self.arms)
            if not isinstance(outcome.haptic, Trace):
                outcome.haptic = None
                raise BadInputError(f"The sensing action {action!r} must return a Trace.")
            if self.prepared is None:
                outcome.reading = self.estimator.estimate(action, outcome.haptic)
        self.scenario.park(self.arms)
        return outcome.reading

    def run(self, behaviour: str) -> None:
        """Run a preparatory behaviour."""
        with self._action(Kind.RUN, behaviour):
            self.scenario.behaviours[behaviour](self.arms)
        self.scenario.park(self.arms)

    def attempt(self) -> bool:
        """Run the basic behaviour and judge it. A successful performance keeps what it holds."""
        skill = self.scenario.skill(self.skill)
        with self._action(Kind.ATTEMPT, self.skill) as outcome:
            skill.basic(self.arms)
            outcome.success = success = bool(skill.success(self.arms))
        if not (success and self.purpose is Purpose.PERFORM):
            self.scenario.park(self.arms)
        return success

    @contextmanager
    def _action(self, kind: Kind, name: str) -> Iterator[Outcome]:
        self.arms.guard.raise_if_interrupted()
        action = self.memory.note(self._episode, self.purpose, kind, name, self.prepared)
        self.announce(name)
        outcome = Outcome()
        with self.arms.recording() as whole:
            try:
                self.arms.tare()
                yield outcome
            except BaseException as error:
                code = error.code if isinstance(error, DevroboError) else ErrorCode.INTERNAL
                outcome.error = f"{code.name}: {error}"
                raise
            finally:
                self.memory.commit(action, outcome, whole())
