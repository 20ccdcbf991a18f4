"""One life: each stage is played until its model has matured, and the next builds on it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from math import ceil

from devrobo.errors import DevroboError, ErrorCode
from devrobo.life.abilities import Experiment
from devrobo.life.development import Milestone, note_milestone
from devrobo.life.keys import SURPRISE
from devrobo.life.practice import Practice
from devrobo.life.strings import found_nothing
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue
from devrobo.skills.playing import Playing
from devrobo.skills.pursuit import SpentError
from devrobo.skills.spread import Episode, T, Wanted, always
from devrobo.stacking.playing import play_objects
from devrobo.stacking.settings import OBJECTS

EVERYTHING = "everything"  # What `play` is asked for.
GENEROSITY = 1.5  # A stage may spend so many times its equal share of the actions that are left.
MOST_ACTIONS = 10_000  # Of a stage at first, where play has no limit.


class Life:
    """One play goal that spans subjects. Each way to play returns whether nothing is left to learn.

    Args:
        playing: The loop of play, for the whole scenario.
    """

    def __init__(self, playing: Playing) -> None:
        self._playing, self._means = playing, playing.means
        self._spread = playing.spread
        self._catalogue = self._means.memory.catalogue()
        self._parts = {
            subject: replace(playing, means=self._means.about(subject))
            for subject in self._catalogue.parts
        }

    @staticmethod
    def takes(catalogue: Catalogue, name: str) -> bool:
        """Whether playing with this is its business, and not that of one skill's player."""
        if name in catalogue.skills:
            return len(catalogue.subjects_of(name)) > 1
        return name in (EVERYTHING, SURPRISE)

    def play(self, name: str) -> bool:
        """Play with something that it takes."""
        if name in self._catalogue.skills:
            return self._play_joint(name)
        return self._play_everything() if name == EVERYTHING else self._play_surprise()

    def _play_everything(self) -> bool:
        """Each subject by itself, then its symbols; the objects; then the skills that join them."""
        catalogue = self._catalogue
        actions = [*catalogue.behaviours, *catalogue.skills]
        simple = [name for name in actions if len(catalogue.subjects_of(name)) == 1]
        stages = [partial(self._play_with, subject) for subject in catalogue.parts]
        stages += [partial(self._practise, simple, "symbols")] * bool(simple)
        stages += [partial(self._play_with_objects)] * bool(catalogue.interactions)
        stages += [partial(self._practise, actions, "planning")] * (simple != actions)
        return self._in_turn(stages)

    def _play_joint(self, skill: str) -> bool:
        """A skill of several subjects, after whatever it takes to move about among their states."""
        subjects = self._catalogue.subjects_of(skill)
        moves = [b for s in subjects for b in self._catalogue.about(s).behaviours]
        stages = [partial(self._play_with, subject) for subject in subjects]
        stages.append(partial(self._practise, moves, "symbols"))
        return self._in_turn([*stages, partial(self._practise, [*moves, skill], "planning")])

    def _play_surprise(self) -> bool:
        """Whatever last surprised the robot, wherever it is believed to work."""
        memory = self._means.memory
        action = memory.fact(SURPRISE)
        operators = [each for each in self._means.abilities().operators if each.action == action]
        again = [Experiment(action=action, situation=each.needs) for each in operators]
        pending = None  # Or else an idle robot would play with it for ever.
        try:
            return Practice(self._playing, [action], self._revise, again).run()
        except DevroboError as error:
            pending = action if error.code is ErrorCode.PREEMPTED else None
            raise
        finally:
            memory.keep(SURPRISE, pending)

    def _in_turn(self, stages: list[partial[None]]) -> bool:
        """A stubborn stage must not starve the later ones, so it waits for what they leave."""
        pursuit, first_cut = self._playing.pursuit, len(stages)
        budget = pursuit.max_actions
        for index, stage in enumerate(stages):
            share = GENEROSITY * (budget - pursuit.spent) / (len(stages) - index)
            pursuit.max_actions = min(budget, pursuit.spent + ceil(min(share, MOST_ACTIONS)))
            try:
                stage()
            except SpentError:
                first_cut = min(first_cut, index)
            finally:
                pursuit.max_actions = budget
        for stage in stages[first_cut:]:  # The later ones build on it.
            stage()
        self._means.memory.keep(SURPRISE, None)  # Any has been followed up on the way.
        return not self._means.abilities().experiments

    def _play_with(self, subject: str) -> None:
        playing = self._parts[subject]
        skills = list(playing.means.memory.catalogue().skills)
        spent = playing.pursuit.spent
        try:
            playing.settle(skills)
        finally:
            if playing.pursuit.spent > spent:
                self._note("sensing", subject)
        for skill in skills:
            self._noting(playing, "play", subject).play(skill)

    def _play_with_objects(self) -> None:
        settings = self._means.scenario.interactions
        assert settings
        play_objects(settings, self._noting(self._playing, "symbols", OBJECTS))

    def _practise(self, actions: list[str], stage: str) -> None:
        joint = [name for name in actions if len(self._catalogue.subjects_of(name)) > 1]

        def revise() -> None:
            self._revise()
            self._note(stage, ", ".join(joint) or "behaviours and skills")

        Practice(self._playing, actions, revise).run()

    def _revise(self) -> None:
        for playing in self._parts.values():
            playing.revise()

    def _noting(self, playing: Playing, stage: str, topic: str) -> Playing:
        """The same loop, with a milestone after each episode."""

        def spread(
            playing: Playing, episodes: Iterable[Episode[T]], wanted: Wanted = always
        ) -> Iterator[T]:
            for result in self._spread(playing, episodes, wanted):
                self._note(stage, topic)
                yield result

        playing.spread = spread
        return playing

    def _note(self, stage: str, topic: str) -> None:
        abilities, theory = self._means.abilities(), self._means.symbols.theory()
        states = sum(len(self._means.memory.about(s).catalogue().states) for s in self._parts)
        counts = states, len(abilities.operators), len(theory.categories), len(theory.rules)
        memory = self._means.memory
        note_milestone(memory, Milestone(memory.spent_learning(), stage, topic, *counts))


def has_surprise(memory: MemoryReader) -> bool:
    """Whether one waits to be played with. After a stop, someone may be among the arms."""
    if not memory.fact(SURPRISE):
        return False
    if (last := memory.latest(1)[0]).error and not found_nothing(last):
        message = f"{last.name} broke off, so the robot will not play before its next goal."
        raise DevroboError(ErrorCode.STOPPED, message)
    return True
