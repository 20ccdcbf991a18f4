"""Carries out interactions as robot actions, and measures their effects from depth."""

from collections.abc import Callable

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.records import Kind
from devrobo.skills.actor import Actor
from devrobo.stacking.piles import Piles, distance
from devrobo.stacking.settings import STACK, Felt, Interactions
from devrobo.symbols import record

FARTHEST = 0.06  # Going further, or out of sight, is no other kind of effect.
MOVE_UNIT = 0.012

Effects = dict[str, float]


class Interacting:
    """One episode with the objects as they lie. The arms must be parked.

    Attributes:
        piles: What is on the table, as of the look that ends each interaction.
    """

    def __init__(self, actor: Actor, settings: Interactions) -> None:
        self._actor, self._settings, self._arms = actor, settings, actor.means.arms
        self.piles = Piles(self._arms.look(), settings.widest)

    def single(self, behaviour: str, name: str) -> float:
        """Do something to a loose object. Gives how far that moved it."""
        [before] = (pile.seen for pile in self.piles.piles if pile.layers[0].name == name)
        with self._actor.action(Kind.INTERACT, behaviour) as outcome:
            felt: Felt = self._settings.singles[behaviour](self._arms, before) or {}
            self._actor.means.park()
            self.piles.see(self._arms.look())
            after = self.piles.holding(name)
            moved = min(distance(after.seen, before), FARTHEST) if after else FARTHEST
            every = felt | {"moved": (moved, MOVE_UNIT)}
            effects, units = ({key: pair[i] for key, pair in every.items()} for i in (0, 1))
            outcome.reading = record(self.piles.features[name], effects, units)
        return moved

    def stack(
        self, top: str, base: str, teaches: Callable[[Effects], bool] = bool
    ) -> Effects | None:
        """Put a loose object on the pile whose support is `base`. None if it was not picked up.

        Args:
            teaches: Whether these effects are to go on record.
        """
        piles, effects = self.piles, None
        loose, pile = piles.holding(top), piles.holding(base)
        if loose is None or pile is None:
            raise DevroboError(ErrorCode.OBJECT_NOT_FOUND, f"{top} or {base} is out of sight.")
        with self._actor.action(Kind.INTERACT, STACK) as outcome:
            carried = self._settings.stack(self._arms, loose.seen, pile.seen, piles.highest)
            self._actor.means.park()
            if not carried:
                piles.see(self._arms.look())
            elif teaches(effects := piles.see_stacked(top, base, self._arms.look())):
                outcome.reading = record(piles.features[top], effects, {}, piles.features[base])
        return effects
