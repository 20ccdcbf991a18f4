"""The goals that a robot takes, in one process and across nodes alike."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from threading import Event
from typing import Any

import numpy as np

from devrobo.errors import BadInputError, DevroboError, ErrorCode, UnknownNameError
from devrobo.life.following import RememberedAbilities
from devrobo.life.keys import SURPRISE
from devrobo.life.living import Life, has_surprise
from devrobo.memory.records import Purpose
from devrobo.memory.replay import lessons
from devrobo.memory.writer import MemoryWriter
from devrobo.planning import Planner, Solver
from devrobo.play import Method, Player, ProjectivePlayer
from devrobo.robot.arms import Arms
from devrobo.robot.interlock import Interlock, require_share
from devrobo.skills.actor import Actor, Means
from devrobo.skills.ending import Ending, Listener
from devrobo.skills.estimation import Estimator, SceneModel
from devrobo.skills.outside import ALONE, Outside
from devrobo.skills.performing import Performance
from devrobo.skills.playing import Partner, Playing
from devrobo.skills.pursuit import Pursuit, SpentError, Timeout, limit
from devrobo.skills.scenario import Scenario
from devrobo.skills.spread import Spread, in_turn
from devrobo.skills.unattended import OwnPartner, Unattended
from devrobo.stacking.playing import play_objects
from devrobo.stacking.settings import OBJECTS
from devrobo.symbols import RememberedSymbols, Symbols

METHODS = ("belief", "projective")


class Learner:
    """Plays with a scenario's skills and performs them. All that it learns is in its memory.

    Attributes:
        pursuit: The present goal, or the last one.
        gives_way: While it is set, play ends at its next safe point.
    """

    def __init__(
        self,
        arms: Arms,
        scenario: Scenario,
        memory: MemoryWriter,
        estimator: Estimator,
        model: SceneModel,
        partner: Partner,
        seed: int = 0,
        outside: Outside = ALONE,
        interlock: Interlock | None = None,
        symbols: Symbols | None = None,
        planner: Solver | None = None,
    ) -> None:
        self._arms, self._scenario, self._memory = arms, scenario, memory
        symbols, planner = symbols or RememberedSymbols(memory), planner or Planner(memory.folder)
        learned = symbols, RememberedAbilities(memory, model)
        self.means = Means(arms, scenario, memory, estimator, model, outside, *learned, planner)
        self.partner, self._seed = partner, seed
        self._interlock = interlock or Interlock()
        self._random = np.random.default_rng(seed)
        self.gives_way = Event()
        self.pursuit = Pursuit(arms.guard, Event())

    def play(
        self,
        skill: str,
        max_actions: int = 0,
        listener: Listener | None = None,
        *,
        max_seconds: float = 0,
        max_failures: int = 0,
        rollouts: int = 0,
        unattended: bool = False,
        method: str = "",
        spread: Spread = in_turn,
    ) -> Ending:
        """Play until nothing is left to learn. All but `spread` are as in the `Play` action."""

        def goal() -> str:
            objects = self._scenario.interactions if skill == OBJECTS else None
            is_life, pursuit = Life.takes(self._memory.catalogue(), skill), self.pursuit
            hierarchy = [] if objects or is_life else self._scenario.hierarchy(skill)
            if is_life and skill == SURPRISE and not has_surprise(self._memory):
                return "Nothing has surprised the robot since it last played."
            pursuit.gives_way = self.gives_way
            if method not in ("", *METHODS):
                raise UnknownNameError("method", method, METHODS)
            partner = self._own_partner(skill) if unattended else self.partner
            seconds = limit("max_seconds", max_seconds)
            pursuit.max_actions = max_actions or (inf if rollouts else self._scenario.budget)
            self.take_arms()
            for name in hierarchy if method else ():
                self._memory.choose_method(name, method)
            pursuit.deadline = self._arms.guard.reading.time + seconds
            self.means.park()
            limits = max_failures or self._scenario.max_failures, limit("rollouts", rollouts)
            playing = self.playing(skill, partner, *limits, in_turn if unattended else spread)
            finished = False
            with suppress(SpentError):
                if objects:
                    finished = play_objects(objects, playing)
                else:
                    finished = (Life(playing) if is_life else playing).play(skill)
            if pursuit.spent and not unattended:
                partner.place()
            left = "Nothing is left to learn" if finished else "Play again to learn the rest"
            return f"Played with {skill} for {pursuit.spent} robot actions. {left}."

        return self.pursue(goal, listener, lambda: {"rollouts": self.pursuit.rollouts})

    def playing(
        self, skill: str, partner: Partner, max_failures: int, rollouts: float, spread: Spread
    ) -> Playing:
        """The loop of play for the present goal."""
        parts = self.means.of(skill), self.pursuit, partner, self.actor, self._player, self._random
        return Playing(*parts, max_failures, rollouts, spread)

    def perform(
        self,
        skill: str,
        listener: Listener | None = None,
        *,
        object: str = "",
        timeout: float = 0,
        max_attempts: int = 0,
        speed: float = 0,
    ) -> Ending:
        """Perform a skill or run a behaviour. The arguments are those of `ExecuteSkill`."""

        def goal() -> str:
            performance = Performance(skill, self.means, self.actor)
            seconds = limit("timeout", timeout)
            self.take_arms(performance.makes_contact, speed or 1)
            self._arms.wanted_object = object
            with self._arms.watched_by(Timeout(self._arms.guard.reading.time + seconds, seconds)):
                self.means.park()
                if object:
                    self._arms.find()
                return performance.give(max(1, max_attempts))

        return self.pursue(goal, listener)

    def pursue(
        self,
        goal: Callable[[], str],
        listener: Listener | None = None,
        details: Callable[[], dict[str, Any]] = dict,
    ) -> Ending:
        """Run any goal that says how it went or raises, and tell the interlock."""
        self.pursuit, self._arms.wanted_object = Pursuit(self._arms.guard, Event(), listener), ""
        code = ErrorCode.NONE
        try:
            try:
                message = goal()
            except DevroboError as error:
                if error.code is ErrorCode.OBJECT_NOT_FOUND:
                    self.means.park()  # Unlike a stop or a fault, this is no reason to freeze.
                raise
        except DevroboError as error:
            code, message = error.code, str(error)
            self._interlock.note(code, message)
        return Ending(code, message, self.pursuit.spent, details())

    def take_arms(self, contact: bool = True, speed: float = 1) -> None:
        """Begin a goal that moves them, if the interlock permits, and see what has been taught."""
        require_share(speed)
        self._arms.guard.speed_share = speed * self._interlock.permit(contact)
        self._arms.guard.may_touch = self._interlock.compliant
        self.refresh()
        self._arms.take_over()

    def refresh(self) -> None:
        """Retire what was learned of any motion that has been taught again."""
        was = self._memory.catalogue()
        self._memory.describe(self._scenario.catalogue(was.rig, was.arms, was.backend))

    def _perform_as(self, actor: Actor) -> bool:
        if self.means.of(actor.skill).memory.is_trained(actor.skill):
            return self._player(actor.skill).perform(actor).success
        return actor.attempt()

    def _player(self, skill: str) -> Method:
        means = self.means.of(skill)
        catalogue = means.memory.catalogue()
        names = catalogue.states, catalogue.preparations(skill), means.memory.sensing()
        if self._memory.method(skill) != "projective":
            return Player(*names, self._seed, skill=skill, model=means.model)
        player = ProjectivePlayer(*names, int(self._random.integers(2**63)), skill=skill)
        for _, events in lessons(means.memory, None):
            for event in events:
                player.recall(event)
        return player

    def _own_partner(self, skill: str) -> OwnPartner:
        """A surprise is played with in the scene as it lies."""
        if (plan := Unattended() if skill == SURPRISE else self._scenario.unattended) is None:
            raise BadInputError(
                f"The scenario {self._scenario.name} has no `unattended` key to say how the robot "
                "resets the scene. Add one, or play with a partner."
            )
        stagehand = partial(self.actor, purpose=Purpose.PREPARE)
        return OwnPartner(plan, stagehand, self._scenario.fresh_states, self._random)

    def actor(self, skill: str, purpose: Purpose, prepared: str | None = None) -> Actor:
        """A new episode of the present goal."""
        episode = self._memory.next_episode()
        return Actor(self.means, self.pursuit, self._perform_as, skill, purpose, episode, prepared)
