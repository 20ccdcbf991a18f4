"""Derives the theory from the log."""

from typing import Protocol

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Kind
from devrobo.memory.writer import MemoryWriter
from devrobo.symbols.learning import MOST_TRIALS, learn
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
        self._basis: object = None

    def theory(self) -> Theory:
        """What the interactions so far have taught."""
        memory, names = self._memory, self._memory.fact(NAMES) or []
        recent = [
            number
            for behaviour in memory.catalogue().interactions
            for number in memory.last_readings(Kind.INTERACT, behaviour, MOST_TRIALS)
        ]
        if (recent, names) != self._basis:
            self.interactions = [
                Interaction.read(action.name, action.reading or {})
                for action in memory.numbered(recent)
            ]
            self._theory = learn(self.interactions, [GivenName(**given) for given in names])
            self._basis = recent, names
        return self._theory


def rename(memory: MemoryWriter, theory: Theory, symbol: str, name: str) -> str:
    """Keep a user's name for a symbol. Returns what to tell them."""
    given = give_name(theory, symbol, name)
    others = [each for each in memory.fact(NAMES) or [] if each["name"] != symbol.lower()]
    memory.keep(NAMES, [*others, given.model_dump()])
    return f"{symbol} is now called {given.name}."
