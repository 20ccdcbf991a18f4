"""The generator of goals on the table of `life.yaml`, each of which takes three or more skills."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from devrobo.sim.towers import GOALS

ORIENTATIONS = "spine_right", "spine_far", "spine_left", "spine_near"
DRAWERS = "closed", "open"
GRASPABLE, STOWED = "spine_right", "stowed"
TOYS = "three"
FEWEST_SKILLS = 3


@dataclass(frozen=True)
class LifeGoal:
    """How the book and the drawer start, and what is wanted. None leaves a thing free."""

    book: str
    drawer: str
    wanted_book: str | None
    wanted_drawer: str | None
    toys: str

    @property
    def start(self) -> str:
        """For the partner to place."""
        return f"{self.book} {self.drawer} {TOYS}"

    @property
    def layouts(self) -> list[str]:
        """Those that are wanted."""
        return [name for name in (self.wanted_book, self.wanted_drawer) if name]

    @property
    def name(self) -> str:
        """For the referee to judge."""
        return " ".join([*self.layouts, self.toys])

    @property
    def skills(self) -> set[str]:
        """The different ones on the shortest way. All turns count as one."""
        stows = self.wanted_book == STOWED
        needed = {
            "stack": True,
            "stow_book": stows,
            "turn": (GRASPABLE if stows else self.wanted_book or self.book) != self.book,
            "open_drawer": self.drawer == "closed" and (stows or self.wanted_drawer == "open"),
            "close_drawer": self.wanted_drawer == "closed" and (stows or self.drawer == "open"),
        }
        return {skill for skill, is_needed in needed.items() if is_needed}


def draw_goals(count: int, random: np.random.Generator) -> list[LifeGoal]:
    """Half of them stow the book, and the three toy goals come equally often.

    Within those shares, every start and goal that takes enough skills is equally likely.
    """
    halves: list[list[str | None]] = [[STOWED], [*ORIENTATIONS, None]]
    kinds = list(product(GOALS, halves))
    goals = []
    for kind in random.permutation(np.resize(random.permutation(len(kinds)), count)):
        toys, books = kinds[int(kind)]
        every = product(ORIENTATIONS, DRAWERS, books, [*DRAWERS, None])
        candidates = [LifeGoal(*parts, toys) for parts in every]
        long_enough = [goal for goal in candidates if len(goal.skills) >= FEWEST_SKILLS]
        goals.append(long_enough[random.integers(len(long_enough))])
    return goals
