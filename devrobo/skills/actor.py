"""Carries out robot actions one at a time, and puts each on record."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.life.abilities import Abilities
from devrobo.memory.records import Kind, Outcome, Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.planning import Problem, Solver, Step
from devrobo.planning.states import what_holds
from devrobo.play import Reading
from devrobo.robot.arms import Arms
from devrobo.robot.trace import Felt, Trace
from devrobo.skills.estimation import Estimator, SceneModel
from devrobo.skills.outside import Outside
from devrobo.skills.pursuit import Pursuit, SpentError
from devrobo.skills.scenario import Scenario
from devrobo.symbols import Symbols


@dataclass(frozen=True)
class Means:
    """What robot actions are carried out with."""

    arms: Arms
    scenario: Scenario
    memory: MemoryWriter
    estimator: Estimator
    model: SceneModel
    outside: Outside
    symbols: Symbols
    abilities: Callable[[], Abilities]
    planner: Solver

    def about(self, subject: str) -> "Means":
        """With the memory, the estimator and the model of one subject."""
        if (memory := self.memory.about(subject)) is self.memory:
            return self
        estimator, model = self.estimator.about(subject), self.model.about(subject)
        return replace(self, memory=memory, estimator=estimator, model=model)

    def of(self, action: str) -> "Means":
        """Those of an action's subject, if it has just one."""
        subjects = self.memory.catalogue().subjects_of(action)
        return self.about(subjects[0]) if len(subjects) == 1 else self

    def plan(
        self, problem: Problem, optimal: bool, why_not: Callable[[], str | None] = lambda: None
    ) -> tuple[Step, ...]:
        """The steps that solve a problem. If none do, the error says why not, or what holds."""
        try:
            return self.planner.plan(
                problem, optimal, 0, self.arms.guard.raise_if_interrupted
            ).steps
        except DevroboError as error:
            if error.code is not ErrorCode.UNSOLVABLE:
                raise
            message = why_not() or f"{error} The robot finds: {what_holds(problem)}."
            raise DevroboError(error.code, message) from None

    def park(self) -> None:
        """Bring the arms home from wherever they are."""
        self.scenario.park(self.arms, self.outside)


@dataclass
class Actor:
    """One episode with the objects as they lie: the `World` that a player acts on.

    Attributes:
        perform: Performs a skill in the world that it is given.
        prepared: The state that the partner was asked to prepare, if any.
        keeps: Whether the hands keep what they hold after a success, unparked.
        complaint: Why the basic behaviour gave up, if it did.
    """

    means: Means
    pursuit: Pursuit
    perform: Callable[["Actor"], object]
    skill: str
    purpose: Purpose
    episode: int
    prepared: str | None = None
    keeps: bool = False
    complaint: str = ""

    def sense(self, action: str) -> Reading:
        """Carry out a sensing action. In a prepared state its trace is a sample, unread."""
        means = self.means.of(action)
        with self.action(Kind.SENSE, action) as outcome:
            trace = means.scenario.sensing[action](means.arms, means.outside)
            if not isinstance(trace, Trace) or len(trace.times) < 2:
                raise BadInputError(f"The sensing action {action!r} must return a motion's Trace.")
            outcome.haptic = trace
            if self.prepared is None and means.memory.sensing():
                outcome.reading = means.estimator.estimate(action, trace)
        means.park()
        return outcome.reading

    def run(self, behaviour: str) -> None:
        """Run a preparatory behaviour, or perform a skill that serves as one."""
        if behaviour in self.means.scenario.skills:
            self._nest(behaviour)
            return
        with self.action(Kind.RUN, behaviour) as outcome:
            with self._may_give_up():
                self.means.scenario.behaviour(behaviour)(self.means.arms, self.means.outside)
            outcome.success = False if self.complaint else None
        self.means.park()

    def attempt(self) -> bool:
        """Run the basic behaviour and judge it."""
        arms, outside = self.means.arms, self.means.outside
        skill = self.means.scenario.skill(self.skill)
        with self.action(Kind.ATTEMPT, self.skill) as outcome:
            with (
                arms.recording() as run,
                self._may_give_up(),
                skill.success.monitoring(arms, outside),
            ):
                skill.basic(arms, outside)
            outcome.basic = run()
            success = not self.complaint and skill.success(arms, outside, outcome.basic, self.skill)
            outcome.success = success
        if not (success and self.keeps):
            self.means.park()
        return success

    def _nest(self, skill: str) -> None:
        """Its own actions are what counts. In play, what it did as a whole is what teaches."""
        purpose = Purpose.PREPARE if self.purpose is Purpose.PLAY else self.purpose
        with self._record(Kind.SKILL, skill):
            self.perform(
                Actor(self.means, self.pursuit, self.perform, skill, purpose, self.episode)
            )

    @contextmanager
    def _may_give_up(self) -> Iterator[None]:
        """A behaviour that raises `FAILED` has merely not worked, which is a thing to learn."""
        self.complaint = ""
        try:
            yield
        except DevroboError as error:
            if error.code is not ErrorCode.FAILED:
                raise
            self.complaint = str(error) or "It gave up."
            self.means.arms.take_over()

    @contextmanager
    def action(self, kind: Kind, name: str) -> Iterator[Outcome]:
        """Bracket one robot action: it is counted and noted, and its outcome then committed."""
        with self._record(kind, name) as (outcome, whole):
            self.pursuit.begin(name)
            with self.means.arms.watched_by(whole.append):
                self.means.arms.tare()
                yield outcome

    @contextmanager
    def _record(self, kind: Kind, name: str) -> Iterator[tuple[Outcome, list[Felt]]]:
        self.pursuit.check()
        action = self.means.memory.note(self.episode, self.purpose, kind, name, self.prepared)
        outcome, whole = Outcome(), list[Felt]()
        try:
            yield outcome, whole
        except BaseException as error:
            code = error.code if isinstance(error, DevroboError) else ErrorCode.INTERNAL
            outcome.error = f"{code.name}: {error}"
            if isinstance(error, SpentError):
                outcome.error = "Play reached its limit."
            raise
        finally:
            self.means.memory.commit(action, outcome, Trace.of(whole))
