"""The one loop of play and performance, in one process and across nodes alike."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

import numpy as np

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.records import Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.play import Model, Player
from devrobo.robot.arms import Arms
from devrobo.skills.actor import Actor
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.estimation import Estimator, Survey
from devrobo.skills.scenario import Scenario


class Partner(Protocol):
    """Whoever places the object."""

    def place(self, state: str | None = None) -> object:
        """Lay the object down anew, in a given state or in any."""


class Learner:
    """Plays with a scenario's skills and performs them. All that it learns is in its memory."""

    def __init__(
        self,
        arms: Arms,
        scenario: Scenario,
        memory: MemoryWriter,
        estimator: Estimator,
        model: Model,
        partner: Partner,
        seed: int = 0,
    ) -> None:
        self._arms, self._scenario, self._memory = arms, scenario, memory
        self._estimator, self._model, self._partner = estimator, model, partner
        self._seed = seed
        self._random = np.random.default_rng(seed)
        self._spent = 0
        self._listener: Listener | None = None

    def play(self, skill: str, max_actions: int = 0, listener: Listener | None = None) -> Ending:
        """Play until nothing is left to learn, or `max_actions` are spent (0: the scenario's)."""
        return self._pursue(skill, listener, lambda: self._play(skill, max_actions))

    def perform(self, skill: str, listener: Listener | None = None) -> Ending:
        """Prepare and attempt a skill in the best known way, and learn nothing."""
        return self._pursue(skill, listener, lambda: self._perform(skill))

    def _pursue(self, skill: str, listener: Listener | None, goal: Callable[[], str]) -> Ending:
        self._spent, self._listener = 0, listener
        try:
            self._scenario.skill(skill)
            self._arms.take_over()
            with self._parking_if_lost():
                self._scenario.park(self._arms)
                message = goal()
        except DevroboError as error:
            return Ending(error.code, str(error), self._spent)
        return Ending(ErrorCode.NONE, message, self._spent)

    @contextmanager
    def _parking_if_lost(self) -> Iterator[None]:
        """A missing object is no reason to freeze, unlike a stop or a fault."""
        try:
            yield
        except DevroboError as error:
            if error.code is ErrorCode.OBJECT_NOT_FOUND:
                self._scenario.park(self._arms)
            raise

    def _play(self, skill: str, max_actions: int) -> str:
        budget = max_actions or self._scenario.budget
        while (survey := self._estimator.survey()).wanted and self._spent < budget:
            self._sample(skill, survey, budget)
        finished = False
        if not survey.wanted:
            player = self._player(skill, self._choose_sensing(survey))
            while not (finished := player.finished) and self._spent < budget:
                self._partner.place()
                limit = min(budget - self._spent, player.default_max_actions)
                player.rollout(self._actor(skill, Purpose.PLAY), limit)
        if self._spent:
            self._partner.place()
        left = "Nothing is left to learn" if finished else "Play again to learn the rest"
        return f"Played with {skill} for {self._spent} robot actions. {left}."

    def _sample(self, skill: str, survey: Survey, budget: int) -> None:
        """Take one round of haptic samples, shuffled so that drift cannot pose as a state."""
        for state in self._random.permutation(
            sorted({state for _, state in survey.wanted})
        ).tolist():
            actions = [action for action, wanted in survey.wanted if wanted == state]
            actions = self._random.permutation(actions).tolist()[: budget - self._spent]
            if actions:
                self._partner.place(state)
                actor = self._actor(skill, Purpose.SAMPLE, state)
                for action in actions:
                    actor.sense(action)

    def _choose_sensing(self, survey: Survey) -> dict[str, float]:
        if not survey.chosen:
            scores = ", ".join(f"{name} {score:.0%}" for name, score in survey.accuracy.items())
            raise DevroboError(
                ErrorCode.FAILED,
                f"No sensing action tells the states apart ({scores}). Add one that does.",
            )
        self._memory.choose_sensing(survey.chosen)
        return survey.chosen

    def _perform(self, skill: str) -> str:
        actor, sensing = self._actor(skill, Purpose.PERFORM), self._memory.sensing()
        trained = bool(sensing) and self._memory.has_played(skill)
        if self._player(skill, sensing).perform(actor).success if trained else actor.attempt():
            return f"{skill} succeeded."
        if trained:
            raise DevroboError(ErrorCode.FAILED, f"{skill} was attempted and failed. Try again.")
        raise DevroboError(
            ErrorCode.UNTRAINED,
            f"{skill} failed, and is not trained yet. Run `devrobo play {skill}` first.",
        )

    def _player(self, skill: str, sensing: dict[str, float]) -> Player:
        states, behaviours = self._scenario.states, self._scenario.behaviours
        return Player(states, behaviours, sensing, self._seed, skill=skill, model=self._model)

    def _actor(self, skill: str, purpose: Purpose, prepared: str | None = None) -> Actor:
        parts = self._arms, self._scenario, self._memory, self._estimator
        return Actor(*parts, skill, purpose, self._announce, prepared)

    def _announce(self, action: str) -> None:
        self._spent += 1
        if self._listener:
            self._listener(action, self._spent)
