"""Carries out plans: perceive, take the step of the latest kernel that holds, and look again."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from devrobo.errors import DevroboError, ErrorCode
from devrobo.planning.pddl.model import Facts, Problem, Step
from devrobo.planning.pddl.syntax import to_text
from devrobo.planning.states import solves, successor
from devrobo.planning.triangle import latest_kernel

MAX_TRIES = 4
MAX_REPLANS = 8


class World(Protocol):
    """What a plan is carried out in."""

    def perceive(self, expected: Facts | None) -> Problem:
        """The rules, the objects, the facts and the goal, as they are now.

        Args:
            expected: What the last step should have led to, or None before the first. It tells a
                surprise, and supplies the facts that cannot be perceived.
        """

    def act(self, step: Step) -> None:
        """Take a step. One that merely does not work returns as any other does."""


@dataclass
class Monitor:
    """Skips what is done, repeats what was undone, and plans again only when it must.

    It always ends, since it makes only so many plans and tries each step of one only so often.

    Attributes:
        plan: Gives the steps that solve a problem, or raises.
        steps: Those that have been taken.
        replans: The plans made after the first.
    """

    world: World
    plan: Callable[[Problem], Sequence[Step]]
    steps: list[Step] = field(default_factory=list)
    replans: int = 0

    def run(self) -> None:
        """Return once the goal is perceived to hold, or raise."""
        problem = self.world.perceive(None)
        while not solves(problem, []):
            problem = self._follow(self.plan(problem), problem)
            if solves(problem, []):
                return
            if self.replans == MAX_REPLANS:
                raise DevroboError(
                    ErrorCode.FAILED,
                    f"{MAX_REPLANS + 1} plans have each gone astray. Check that nothing disturbs "
                    "the scene, and that the domain says what the steps really do.",
                )
            self.replans += 1

    def _follow(self, steps: Sequence[Step], planned: Problem) -> Problem:
        """Take steps for as long as the plan serves, and give what was last perceived."""
        now, tries = planned, Counter[int]()
        while (now.domain, now.objects) == (planned.domain, planned.objects):
            if (index := latest_kernel(now, steps)) is None or index == len(steps):
                break
            if tries[index] == MAX_TRIES:
                raise DevroboError(
                    ErrorCode.FAILED,
                    f"{to_text(steps[index])} has been tried {MAX_TRIES} times, and has not worked "
                    "or has been undone each time. Check the scene, and that step by itself.",
                )
            tries[index] += 1
            self.world.act(steps[index])
            self.steps.append(steps[index])
            now = self.world.perceive(successor(now, now.facts, steps[index]))
        return now
