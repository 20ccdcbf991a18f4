"""The environment model: from a stream of events to knowledge."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.play.events import Attempted, Began, Event, Ran, Sensed
from devrobo.play.knowledge import Knowledge
from devrobo.play.placements import Placements, normalised
from devrobo.play.posterior import Posterior
from devrobo.play.priors import behaviour_prior, skill_prior
from devrobo.play.sensing import Readings
from devrobo.play.vocabulary import Vocabulary

HINDSIGHT = 4  # A behaviour is judged again by what follows, for this many behaviours.


class Model(Protocol):
    """What a player needs of an environment model, in this process or in another."""

    def observe(self, event: Event) -> None:
        """Learn from an event."""

    def knowledge(self, skill: str) -> Knowledge:
        """What has been learned of the scenario and of this skill."""


class EnvironmentModel:
    """Learns what behaviours do, and where skills succeed, without ever seeing the true state.

    Its knowledge depends on the events alone, so replaying a log rebuilds it. Its size and its
    speed do not depend on their number.

    Args:
        states: The names of the perceptual states.
        behaviours: The names of the preparatory behaviours.
        sensing: The accuracy of each sensing action, by name.
    """

    def __init__(
        self, states: Iterable[str], behaviours: Iterable[str], sensing: Mapping[str, float]
    ) -> None:
        self._vocabulary = Vocabulary(states, behaviours, sensing)
        count = len(self._vocabulary.states)
        self._prior = behaviour_prior(count)
        self._behaviours = [self._prior.untried] * len(self._vocabulary.behaviours)
        self._untried_skill = skill_prior(count).untried
        self._skills: dict[str, Posterior] = {}
        self._placements = Placements(count)
        self._snapshots: dict[str, Knowledge] = {}
        self._readings: Readings
        self._begin()

    def observe(self, event: Event) -> None:
        """Learn from an event. One that is refused changes nothing."""
        match event:
            case Sensed():
                self._readings.add(event)
            case Ran(behaviour):
                index = self._vocabulary.behaviour(behaviour)
                self._note_placement()
                self._readings = Readings(self._vocabulary)
                self._recent.append((index, self._readings))
                if len(self._recent) > HINDSIGHT:
                    self._settle_oldest()
            case Attempted(skill, success):
                posterior = self._skills.get(skill, self._untried_skill)
                verdict = np.eye(2)[int(bool(success))]
                belief = self._end_episode(posterior.outcomes @ verdict)
                self._skills[skill] = posterior.updated(belief, verdict)
                self._placements.attempted(bool(success))
            case Began():
                self._end_episode()
            case _:
                raise BadInputError(f"{event!r} is not a Began, Sensed, Ran or Attempted event.")
        self._snapshots.clear()

    def knowledge(self, skill: str) -> Knowledge:
        """What has been learned of the scenario and of this skill, the episode so far included."""
        if skill not in self._snapshots:
            behaviours, belief = self._review(len(self._recent))
            starts = self._placements.expected(belief if self._recent else None)
            if self._prior.untried in behaviours:
                new = self._prior.after(behaviours)
                behaviours = [new if b is self._prior.untried else b for b in behaviours]
            attempts = self._skills.get(skill, self._untried_skill)
            count = len(self._vocabulary.states)
            by_behaviour = np.array([(b.outcomes, b.doubt) for b in behaviours])
            transitions, doubt = by_behaviour.reshape(-1, 2, count, count).transpose(1, 2, 0, 3)
            self._snapshots[skill] = Knowledge(
                self._vocabulary.states,
                self._vocabulary.behaviours,
                transitions,
                doubt,
                success=attempts.outcomes[:, 1],
                success_doubt=attempts.doubt[:, 1],
                starts=starts / starts.max(),
            )
        return self._snapshots[skill]

    def state(self) -> dict[str, Any]:
        """All that the episodes which have ended have taught, as plain data."""
        return {
            "behaviours": [posterior.state() for posterior in self._behaviours],
            "skills": {name: posterior.state() for name, posterior in self._skills.items()},
            "placements": self._placements.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from the `state` that a model of the same names had between two episodes."""
        skills = self._untried_skill.prior
        self._behaviours = [self._prior.restored(each) for each in state["behaviours"]]
        self._skills = {name: skills.restored(each) for name, each in state["skills"].items()}
        self._placements.restore(state["placements"])
        self._snapshots.clear()
        self._begin()

    def _begin(self) -> None:
        self._readings = Readings(self._vocabulary)
        # The behaviours still open to hindsight, each with the readings that followed it.
        self._recent: list[tuple[int, Readings]] = []
        # The belief before the first of them.
        self._belief = normalised(self._readings.likelihood)

    def _note_placement(self) -> None:
        """Once the object is first disturbed, the readings so far tell where it was placed."""
        if not self._recent:
            self._belief = normalised(self._readings.likelihood)
            if self._readings.taken:
                self._placements.found(self._readings.likelihood)

    def _settle_oldest(self) -> None:
        self._behaviours, self._belief = self._review(1)
        del self._recent[0]

    def _end_episode(self, verdict: Array | float = 1.0) -> Array:
        """Settle the episode given p(verdict | last state), and return the belief before it."""
        self._note_placement()
        self._behaviours, belief = self._review(len(self._recent), verdict)
        if self._recent:
            self._placements.moved(belief)
        self._begin()
        return belief

    def _review(self, steps: int, verdict: Array | float = 1.0) -> tuple[list[Posterior], Array]:
        """The posteriors and the belief after the first recent steps, by forward-backward."""
        hindsight = []
        later = np.ones_like(self._belief) * verdict
        for behaviour, readings in reversed(self._recent):
            hindsight.append(normalised(readings.likelihood * later))
            later = self._behaviours[behaviour].outcomes @ hindsight[-1]

        posteriors, belief = list(self._behaviours), self._belief
        for behaviour, readings in self._recent[:steps]:
            if (before := posteriors[behaviour]) is self._prior.untried:
                before = self._prior.after(posteriors)
            posteriors[behaviour] = before.updated(belief, hindsight.pop())
            belief = normalised(belief @ before.outcomes * readings.likelihood)
        return posteriors, belief
