"""The loop of play: the states first, then rollouts, for each skill in a hierarchy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from math import inf
from typing import Protocol

import numpy as np

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.records import Purpose
from devrobo.play import Method, Player
from devrobo.play.method import Result
from devrobo.skills.actor import Actor, Means
from devrobo.skills.estimation import Survey
from devrobo.skills.exploring import Exploring
from devrobo.skills.pursuit import Pursuit, SpentError
from devrobo.skills.spread import Spread, in_turn
from devrobo.skills.unattended import OwnPartner

RECHECKS = 2  # Rollouts for each state, in search of why a performance has failed.


class Partner(Protocol):
    """Whoever places the objects."""

    def place(self, state: str | None = None) -> object:
        """Lay them out anew, in a given state or in any."""


@dataclass
class Playing:
    """One play goal. It raises `SpentError` when the pursuit's limits end it.

    Attributes:
        actor: Makes a new episode, given a skill, a purpose and any prepared state.
        player: Makes a skill's player from what the memory holds.
        rollouts: How many to play even when nothing is left to learn, or `inf` for no such number.
    """

    means: Means
    pursuit: Pursuit
    partner: Partner
    actor: Callable[[str, Purpose, str | None], Actor]
    player: Callable[[str], Method]
    random: np.random.Generator
    max_failures: int
    rollouts: float
    spread: Spread

    def play(self, skill: str) -> bool:
        """Train the skills that a skill uses, and then that. True if nothing is left to learn."""
        hierarchy, pursuit = self.means.scenario.hierarchy(skill), self.pursuit
        self.settle(hierarchy)
        finished = {}
        for index, name in enumerate(hierarchy):
            # An equal share at first, so that a stubborn skill cannot starve those above it.
            share = (pursuit.max_actions - pursuit.spent) / (len(hierarchy) - index)
            exactly = self.rollouts if name == skill else inf
            share = min(share, self.means.scenario.budget) if name != skill else inf
            states = self.means.memory.catalogue().states
            self._exploring.feel_results(name)
            finished[name] = self._practise(name, exactly, pursuit.spent + share)
            if states != self.means.memory.catalogue().states:
                finished |= {lower: self.player(lower).finished for lower in hierarchy[:index]}
        if self.rollouts < inf:
            return all(finished.values())
        return all(finished[name] or self._practise(name, inf, inf) for name in hierarchy)

    def settle(self, skills: Sequence[str] = ()) -> None:
        """Play until the robot can tell the states, which it must find if none are given.

        Args:
            skills: Those that it may attempt on the way.
        """
        if self.means.memory.catalogue().is_labelled:
            while (survey := self.means.estimator.survey()).wanted:
                self._sample(survey)
            self._choose_sensing(survey)
        else:
            self._exploring.settle(skills)

    def revise(self) -> bool:
        """Bring found states up to date with all play so far. True if there are now others."""
        return self._exploring.discovery.revise()

    @cached_property
    def _exploring(self) -> Exploring:
        return Exploring(self)

    def _sample(self, survey: Survey) -> None:
        """Take one round of haptic samples, shuffled so that drift cannot pose as a state."""
        states = self.random.permutation(sorted({state for _, state in survey.wanted})).tolist()
        episodes = []
        for state in self.partner.order(states) if isinstance(self.partner, OwnPartner) else states:
            actions = [action for action, wanted in survey.wanted if wanted == state]
            actions = self.random.permutation(actions).tolist()
            episodes.append(partial(Playing._feel, state=state, actions=actions))
        list(self.spread(self, episodes))

    def _feel(self, state: str, actions: list[str]) -> None:
        self.place(state)
        actor = self.actor("", Purpose.SAMPLE, state)
        for action in actions:
            actor.sense(action)

    def _choose_sensing(self, survey: Survey) -> None:
        if not survey.chosen:
            scores = ", ".join(f"{name} {score:.0%}" for name, score in survey.accuracy.items())
            raise DevroboError(
                ErrorCode.FAILED,
                f"No sensing action tells the states apart ({scores}). Add one that does.",
            )
        self.means.memory.choose_sensing(survey.chosen)

    def _practise(self, skill: str, exactly: float, most_spent: float) -> bool:
        memory, player = self.means.memory, self.player(skill)
        least = RECHECKS * len(memory.catalogue().states) * memory.has_failed_since_play(skill)
        least = max(least, 1)  # Whether anything is left depends on where a rollout can start.
        failures = 0

        def wanted(begun: int) -> bool:
            curious = begun < exactly and (exactly < inf or begun < least or not finished())
            return curious and self.pursuit.spent < most_spent

        def finished() -> bool:
            return player.finished and not self._exploring.discovery.is_puzzled

        # All that a `Player` learns is in the memory, so another robot's own can stand in for it.
        shared = isinstance(player, Player)
        spread = self.spread if shared else in_turn
        rollouts = (
            partial(Playing._roll_out, skill=skill, player=None if shared else player)
            for _ in count()
        )
        try:
            for result in spread(self, rollouts, wanted):
                self.pursuit.rollouts += 1
                if self.revise():
                    player = self.player(skill)
                failures = 0 if result.success else failures + result.attempted
                if failures >= self.max_failures:
                    raise DevroboError(
                        ErrorCode.FAILED,
                        f"{skill} failed {failures} times in a row, so play has ended with the "
                        "arms parked. Check the scene, and that the skill still works as taught.",
                    )
        except SpentError:
            memory.keep_compositions(player.compositions())
            raise
        memory.keep_compositions(player.compositions())
        return finished()

    def _roll_out(self, skill: str, player: Method | None) -> Result:
        player = player or self.player(skill)
        self.place(None)
        left = self.pursuit.max_actions - self.pursuit.spent
        limit = int(max(1, min(left, player.default_max_actions)))
        return player.rollout(self.actor(skill, Purpose.PLAY, None), limit)

    def place(self, state: str | None) -> None:
        """Have the objects laid out anew, unless play must end."""
        self.pursuit.check()
        self.partner.place(state)
