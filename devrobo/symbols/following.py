"""Derives the theory from the log."""

from typing import Protocol

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Kind, Purpose
from devrobo.memory.writer import MemoryWriter
from devrobo.symbols.learning import learn
from devrobo.symbols.naming import GivenName, give_name
from devrobo.symbols.records import Interaction
from devrobo.symbols.theory import Theory

NAMES = "symbol_names"


class Symbols(Protocol):
    """Whoever knows the theory, in this process or in another."""

    def theory(self) -> Theory:
        """What the interactions so far have taught."""


class RememberedSymbols:
    """Implements `Symbols` by following a memory. It learns anew only when that has changed.

    Attributes:
        interactions: Those that teach, as of the last call.
    """

    def __init__(self, memory: MemoryReader) -> None:
        self._memory = memory
        self._catalogue: Catalogue | None = None
        self._basis: object = None

    def theory(self) -> Theory:
        """What the interactions so far have taught."""
        if (catalogue := self._memory.catalogue()) != self._catalogue:
            self._catalogue, self._checkpoint = catalogue, 0
            self.interactions: list[Interaction] = []
        for action in self._memory.actions(self._checkpoint, Purpose.PLAY):
            if action.seconds is None:
                break
            if action.kind is Kind.INTERACT and action.reading and action.counts_in(catalogue):
                self.interactions.append(Interaction.read(action.name, action.reading))
            self._checkpoint = action.id
        names = self._memory.fact(NAMES) or []
        if (basis := (catalogue, len(self.interactions), names)) != self._basis:
            self._theory = learn(self.interactions, [GivenName(**given) for given in names])
            self._basis = basis
        return self._theory


def rename(memory: MemoryWriter, theory: Theory, symbol: str, name: str) -> str:
    """Keep a user's name for a symbol. Returns what to tell them."""
    given = give_name(theory, symbol, name)
    others = [each for each in memory.fact(NAMES) or [] if each["name"] != symbol.lower()]
    memory.keep(NAMES, [*others, given.model_dump()])
    return f"{symbol} is now called {given.name}."
