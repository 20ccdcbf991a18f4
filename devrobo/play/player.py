"""The default player: it plays to learn a skill, and performs it the best known way."""

from collections.abc import Iterable, Mapping

import numpy as np

from devrobo.errors import BadInputError, UnknownNameError
from devrobo.play.creativity import Chain, compositions
from devrobo.play.curiosity import experiment_gains
from devrobo.play.episode import Episode
from devrobo.play.events import (
    Attempt,
    Attempted,
    Began,
    Choice,
    Event,
    Ran,
    Run,
    Sense,
    Sensed,
)
from devrobo.play.knowledge import Knowledge
from devrobo.play.method import Result, World, action_limit, whole_number
from devrobo.play.model import EnvironmentModel, Model
from devrobo.play.vocabulary import Vocabulary


class Player:
    """Widens one skill by playing. All that it learns is kept in its model.

    Args:
        states: The names of the perceptual states.
        behaviours: The names of the preparatory behaviours. Doing nothing is implied.
        sensing: The accuracy of each sensing action, by name.
        seed: Decides between experiments that are equally good.
        skill: The name under which the model keeps this skill's successes.
        model: An environment model with the same states and at least these behaviours, which
            other skills may share; by default a new one.
    """

    def __init__(
        self,
        states: Iterable[str],
        behaviours: Iterable[str],
        sensing: Mapping[str, float],
        seed: int = 0,
        *,
        skill: str = "skill",
        model: Model | None = None,
    ) -> None:
        self._vocabulary = names = Vocabulary(states, behaviours, sensing)
        self.skill = skill
        self.model: Model = (
            EnvironmentModel(names.states, names.behaviours, sensing) if model is None else model
        )
        # Drawn once, so that a player rebuilt from a log chooses as this one would have.
        generator = np.random.default_rng(whole_number("seed", seed, least=0))
        self._whims = generator.uniform(1, 1.001, (len(names.states), len(names.behaviours) + 1))
        self._episode = Episode(names, max_actions=0, learning=False)
        self._known: Knowledge | None = None

    @property
    def finished(self) -> bool:
        """Whether nothing is left worth learning. A surprise in later play undoes it."""
        return not experiment_gains(self.knowledge()).any()

    @property
    def default_max_actions(self) -> int:
        """Enough for a path through every state, with a reading in each."""
        return self._vocabulary.episode_actions

    @property
    def belief(self) -> dict[str, float]:
        """The probability of each state at this point of the episode."""
        return dict(zip(self._vocabulary.states, self._episode.belief.tolist(), strict=True))

    def knowledge(self) -> Knowledge:
        """Ask the model what it has learned of this skill and its behaviours."""
        known, names = self.model.knowledge(self.skill), self._vocabulary
        if tuple(known.states) != names.states:
            raise BadInputError(
                f"The model has the states {known.states}. "
                "Give the player the same, in the same order."
            )
        return known.restricted(names.behaviours)

    def compositions(self) -> dict[str, Chain]:
        """The chains of behaviours on which performances have come to rely, by name."""
        return compositions(self.knowledge())

    def rollout(self, world: World, max_actions: int | None = None) -> Result:
        """Play once from a fresh placement, and learn. Once finished, it performs and learns."""
        self.begin(learning=True, max_actions=max_actions)
        return self._act(world)

    def perform(self, world: World, max_actions: int | None = None) -> Result:
        """Prepare and attempt the skill the best known way, and learn nothing."""
        self.begin(learning=False, max_actions=max_actions)
        return self._act(world)

    def begin(self, *, learning: bool, max_actions: int | None = None) -> None:
        """Start an episode in an unknown state, in place of any that is under way."""
        limit = action_limit(self, max_actions)
        self._episode, self._known = Episode(self._vocabulary, limit, learning), None
        if learning:
            self.model.observe(Began())

    def choose(self) -> Choice | None:
        """The next robot action, or None when the episode is over."""
        if self._episode.over:
            return None
        known = self._current_knowledge()
        if self._episode.learning and experiment_gains(known).any():
            return self._episode.explore(known, self._whims)
        return self._episode.exploit(known)

    def observe(self, event: Event) -> None:
        """Take in what came of a robot action, and in a rollout pass it on to the model."""
        if self._episode.over:
            raise BadInputError("No episode is under way. Call begin() first.")
        match event:
            case Sensed():
                self._episode.sensed(event)
            case Ran(behaviour):
                self._episode.ran(self._vocabulary.behaviour(behaviour), self._current_knowledge())
            case Attempted(skill, success):
                if skill != self.skill:
                    raise UnknownNameError("skill", skill, [self.skill])
                self._episode.attempted(bool(success))
            case _:
                raise BadInputError(f"{event!r} is not a Sensed, Ran or Attempted event.")
        if self._episode.learning:
            self._known = None
            self.model.observe(event)

    def _current_knowledge(self) -> Knowledge:
        # The model may be a process away: ask once an action in play, and once a performance.
        if self._known is None:
            self._known = self.knowledge()
        return self._known

    def _act(self, world: World) -> Result:
        while choice := self.choose():
            match choice:
                case Sense(action):
                    self.observe(Sensed(action, world.sense(action)))
                case Run(behaviour):
                    world.run(behaviour)
                    self.observe(Ran(behaviour))
                case Attempt():
                    self.observe(Attempted(self.skill, bool(world.attempt())))
        episode = self._episode
        return Result(bool(episode.success), episode.actions, episode.success is not None)
