"""Play in search of the states themselves, for a scenario that gives none."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from devrobo.memory.records import Purpose
from devrobo.states.discovery import Discovery
from devrobo.states.partition import FEWEST_TRACES

if TYPE_CHECKING:
    from devrobo.skills.playing import Playing

STEPS = 2  # Behaviours for each placement.


class Exploring:
    """Its episodes are play like any other, so they teach the model once the states are found."""

    def __init__(self, playing: "Playing") -> None:
        self._playing, self._memory = playing, playing.means.memory
        self.discovery = Discovery(self._memory)

    def settle(self, skills: Sequence[str]) -> None:
        """Explore until there are states, attempting these skills on the way."""
        self.discovery.settle(partial(self._explore, skills))

    def feel_results(self, skill: str) -> None:
        """Feel what the skills that a skill uses bring about, which no placement may ever show."""
        catalogue, discovery = self._memory.catalogue(), self.discovery
        for used in () if catalogue.is_labelled else catalogue.uses.get(skill, ()):
            while discovery.tries()[used] < FEWEST_TRACES * (1 + discovery.is_puzzled):
                self._sense_around([used], list(self._memory.sensing()), "")
                discovery.revise()

    def _explore(self, skills: Sequence[str], sensing: list[str]) -> None:
        """Play once with whatever has been tried least."""
        tries = self.discovery.tries()

        def rarest(names: Sequence[str]) -> str:
            name: str = min(self._shuffled(names), key=tries.__getitem__)
            tries[name] += 1
            return name

        behaviours = list(self._memory.catalogue().behaviours)
        steps = [rarest(behaviours) for _ in range(STEPS if behaviours else 0)]
        self._sense_around(steps, sensing, rarest(skills) if skills else "")

    def _sense_around(self, steps: list[str], sensing: list[str], skill: str) -> None:
        """Sense before and after each step, and then attempt the skill, if one is named."""
        self._playing.place(None)
        actor = self._playing.actor(skill, Purpose.PLAY, None)
        for step in [None, *steps]:
            if step:
                actor.run(step)
            for action in self._shuffled(sensing):
                actor.sense(action)
        if skill:
            actor.attempt()

    def _shuffled(self, names: Sequence[str]) -> list[str]:
        return [names[index] for index in self._playing.random.permutation(len(names))]
