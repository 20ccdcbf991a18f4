"""The table as the plan monitor's world."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.records import Purpose
from devrobo.planning import Problem, Step
from devrobo.planning.pddl.model import Facts
from devrobo.skills.actor import Actor
from devrobo.stacking.interacting import Effects, Interacting
from devrobo.stacking.settings import Interactions
from devrobo.symbols import placement, pose_problem, stack_meaning
from devrobo.symbols.domain import FIRST_COUNT

TRIES = 2  # One failure may be another's doing.
WATCHING_SECONDS = 1.5  # A finished pile must stand for so long.
NEARLY = 0.05  # The share of its height by which a finished pile may miss the plan.


class StackingWorld:
    """Implements `World`. In play, a step that surprises goes on record to teach."""

    def __init__(self, actor: Actor, settings: Interactions, goal: str) -> None:
        self._symbols, self._arms, self._goal = actor.means.symbols, actor.means.arms, goal
        self._frozen = actor.purpose is Purpose.PERFORM
        self._begin = partial(Interacting, actor, settings)
        self._failures = Counter[tuple[str, str]]()
        self._planned_rises: dict[str, float] = {}
        self._unchanged: Problem | None = None

    def perceive(self, expected: Facts | None) -> Problem:
        """The piles as the last look showed them."""
        if expected is None:
            self._table = self._begin()
        elif self._unchanged:
            return replace(self._unchanged, facts=expected)
        piles = self._table.piles
        if not piles.present:
            raise DevroboError(ErrorCode.OBJECT_NOT_FOUND, "The camera sees nothing to stack.")
        layers = [[(layer.name, layer.how) for layer in pile.layers] for pile in piles.piles]
        failing = [pair for pair, count in self._failures.items() if count >= TRIES]
        theory = self._symbols.theory()
        self._unchanged = pose_problem(theory, piles.present, layers, self._goal, expected, failing)
        return self._unchanged

    def glance(self) -> None:
        """Look again, after something else has acted."""
        self._table.piles.see(self._arms.look())
        self._unchanged = None

    def act(self, step: Step) -> None:
        """Move an object, and look. A step that only counts moves nothing."""
        piles = self._table.piles
        if (move := placement(step)) is None:
            if step[0] == FIRST_COUNT:
                self._inspect(step[1])
            return
        top, base, how = move
        pair = piles.features[top], piles.features[base]
        self._planned_rises[top] = self._symbols.theory().rise(*pair, how)

        def surprises(effects: Effects) -> bool:
            return stack_meaning(*pair, effects) != how

        effects = self._table.stack(top, base, lambda seen: not self._frozen and surprises(seen))
        self._failures[top, base] += effects is None or surprises(effects)
        self._unchanged = None

    def _inspect(self, foundation: str) -> None:
        """Watch a finished pile for a moment, and raise if it cannot be the one that was wanted."""
        piles = self._table.piles
        if self._goal == "compact" and len(piles.piles) > 1:
            message = "The robot knows no way to get all of these objects into one pile."
            raise DevroboError(ErrorCode.FAILED, message)
        self._arms.wait(WATCHING_SECONDS)
        self.glance()
        if (pile := piles.holding(foundation)) is None:
            return
        height = pile.layers[-1].height
        excess = sum(
            upper.height - lower.height - self._planned_rises[upper.name]
            for lower, upper in pairwise(pile.layers)
        )
        if (excess if self._goal == "compact" else -excess) > NEARLY * height:
            raise DevroboError(
                ErrorCode.FAILED,
                f"The pile is {1000 * height:.0f} mm high, and its steps were to make it "
                f"{1000 * (height - excess):.0f}. Another order may do better, but the robot "
                "cannot take a pile apart. Lay the objects out again.",
            )
