"""Play with no partner: the robot resets the scene and prepares states by its own behaviours."""

from collections.abc import Callable, Collection
from graphlib import CycleError, TopologicalSorter
from typing import Protocol, Self

import numpy as np
from pydantic import Field, model_validator

from devrobo.config import Name, Section
from devrobo.errors import DevroboError, ErrorCode
from devrobo.skills.behaviour import Behaviour


class Recipe(Section):
    """How the robot brings about one state.

    Attributes:
        after: The state that `run` starts from. Without it, `run` works from any.
        until: A skill that succeeds in this state alone. `run` is then repeated until it does.
    """

    run: list[Name]
    after: Name | None = None
    until: Name | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.after and self.until:
            raise ValueError("give after or until, and not both")
        return self


class Unattended(Section):
    """What stands in for the partner.

    Attributes:
        reset: Runs between rollouts, and before each recipe that starts from any state.
        behaviours: More of them, for `reset` and `prepare` alone.
    """

    reset: list[Name] = Field(default_factory=list)
    prepare: dict[Name, Recipe] = Field(default_factory=dict)
    behaviours: dict[Name, Behaviour] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _refuse_cycles(self) -> Self:
        refuse_cycles("prepare", {s: [r.after] for s, r in self.prepare.items() if r.after})
        return self


def refuse_cycles(key: str, needs: dict[str, list[str]]) -> None:
    """Raise if something needs itself, however indirectly."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise ValueError(f"{key} goes in a circle: {' needs '.join(error.args[1][::-1])}") from None


class Stagehand(Protocol):
    """Carries out robot actions. `complaint` says why the last one gave up, if it did."""

    complaint: str

    def run(self, behaviour: str) -> None:
        """Run a behaviour."""

    def attempt(self) -> bool:
        """Attempt its skill."""


class OwnPartner:
    """Implements `Partner` with robot actions, which count like any others.

    Args:
        world: Gives the world in which to run behaviours and to attempt a skill.
        fresh: The states that a rollout may start in.
    """

    def __init__(
        self,
        plan: Unattended,
        world: Callable[[str], Stagehand],
        fresh: Collection[str],
        random: np.random.Generator,
    ) -> None:
        self._plan, self._world, self._random = plan, world, random
        self._fresh = [state for state in fresh if state in plan.prepare]
        self._state: str | None = None

    def place(self, state: str | None = None) -> None:
        """Prepare a state for certain; or reset the scene, and leave it in any."""
        if state is not None:
            self._prepare(state)
            return
        self._state = None
        self._run(self._plan.reset)
        if self._fresh:
            # Variety is all that matters here, so no skill is attempted to make sure.
            for recipe in self._recipes(self._fresh[self._random.integers(len(self._fresh))]):
                self._run([] if recipe.until else recipe.run)

    def order(self, states: list[str]) -> list[str]:
        """States to sample, each after the one that it is prepared from."""
        return sorted(states, key=lambda state: len(self._recipes(state, fully=True)))

    def _prepare(self, state: str) -> None:
        recipes, self._state = self._recipes(state), None
        for recipe in recipes:
            self._run([] if recipe.after else self._plan.reset)
            if recipe.until:
                self._search(recipe.run, recipe.until)
            else:
                self._run(recipe.run)
        self._state = state

    def _recipes(self, state: str | None, fully: bool = False) -> list[Recipe]:
        """Those that lead to a state, from the known one if that lies on the way."""
        if state is None or (state == self._state and not fully):
            return []
        if state not in self._plan.prepare:
            raise DevroboError(
                ErrorCode.UNTRAINED,
                f"Haptic samples of {state} are needed, and the robot cannot prepare it. Add it to "
                "the scenario's unattended.prepare, or play with a partner first.",
            )
        recipe = self._plan.prepare[state]
        return [*self._recipes(recipe.after, fully), recipe]

    def _search(self, steps: list[str], skill: str) -> None:
        tries = 2 * len(self._plan.prepare)
        for _ in range(tries):
            if self._world(skill).attempt():
                return
            self._run(steps)
        message = f"{skill} failed {tries} times while a state was prepared. Check the scene."
        raise DevroboError(ErrorCode.FAILED, message)

    def _run(self, behaviours: list[str]) -> None:
        for behaviour in behaviours:
            (world := self._world("")).run(behaviour)
            if world.complaint:  # Samples would be taken of a state that is not there.
                message = f"{behaviour} failed while the scene was prepared. {world.complaint}"
                raise DevroboError(ErrorCode.FAILED, message)
