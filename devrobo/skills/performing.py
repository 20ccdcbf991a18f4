"""Does what `execute_skill` names, in the best known way. It teaches nothing."""

from collections.abc import Callable

from devrobo.errors import DevroboError, ErrorCode, UnknownNameError
from devrobo.life.keys import SURPRISE
from devrobo.life.world import LifeWorld
from devrobo.memory.records import Purpose
from devrobo.planning import pddl_name
from devrobo.skills.actor import Actor, Means


class Performance:
    """Of a skill, a behaviour, a sensing action, or what the robot has composed or found.

    Args:
        actor: Makes a new episode, given a skill and a purpose.
    """

    def __init__(self, name: str, means: Means, actor: Callable[[str, Purpose], Actor]) -> None:
        self._name, self._means, self._actor = name, means, actor
        self._steps = self._find_steps()

    @property
    def makes_contact(self) -> bool:
        """Whether it may touch anything."""
        return not self._steps or any(map(self._means.scenario.makes_contact, self._steps))

    def give(self, attempts: int) -> str:
        """Say that it has worked, or raise."""
        if not self._steps:
            world = LifeWorld(self._actor("", Purpose.PERFORM), attempts)
            world.pursue(pddl_name(self._name)).run()
        elif self._name in self._means.scenario.skills:
            self._attempt(attempts)
        else:
            self._run()
            return f"{self._name} has run."
        return f"{self._name} succeeded."

    def _find_steps(self) -> list[str]:
        """None for a skill that plans carry out: one of several subjects, or one that was found."""
        name, means = self._name, self._means
        if len(means.memory.catalogue().subjects_of(name)) > 1:
            return []
        known = {each: [each] for each in means.scenario.names} | means.memory.compositions()
        if name not in known:
            known |= {found: [] for found in means.abilities().subgoals}
        if name not in known:
            raise UnknownNameError("skill or behaviour", name, known)
        return known[name]

    def _run(self) -> None:
        actor = self._actor("", Purpose.PERFORM)
        for step in self._steps:
            (actor.sense if step in self._means.scenario.sensing else actor.run)(step)
            if actor.complaint:
                raise DevroboError(ErrorCode.FAILED, f"{step} failed. {actor.complaint}")

    def _attempt(self, attempts: int) -> None:
        skill = self._name
        for _ in range(attempts):
            actor = self._actor(skill, Purpose.PERFORM)
            actor.keeps = True
            if actor.perform(actor):
                return
        why = f" {actor.complaint}" if actor.complaint else ""
        if self._means.of(skill).memory.is_trained(skill):
            self._means.memory.keep(SURPRISE, skill)
            often = f" {attempts} times" * (attempts > 1)
            message = f"{skill} was attempted{often} and failed.{why} Try again, or play with it."
            raise DevroboError(ErrorCode.FAILED, message)
        raise DevroboError(
            ErrorCode.UNTRAINED,
            f"{skill} failed, and is not trained yet.{why} Run `devrobo play {skill}` first.",
        )
