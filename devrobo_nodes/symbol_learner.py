"""The `symbol_learner` node: experience in; categories, rules, operators and a PDDL domain out."""

from functools import cached_property

from devrobo.life.following import RememberedAbilities
from devrobo.life.pddl import write_whole_domain
from devrobo.memory.reader import MemoryReader
from devrobo.memory.replay import RememberedModel
from devrobo.symbols import RememberedSymbols
from devrobo_msgs.srv import GetSymbols
from devrobo_nodes import names
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.process import Shutdown


class SymbolLearnerNode(DevroboNode):
    """Serves a theory that catches up with the memory before each answer."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        self._folder = self.memory_folder()
        self.serve(GetSymbols, names.GET_SYMBOLS, self._tell)

    @cached_property
    def _followers(self) -> tuple[RememberedSymbols, RememberedAbilities]:
        """Opened on first use, by when the executor has made the memory."""
        memory = MemoryReader(self._folder)
        return RememberedSymbols(memory), RememberedAbilities(memory, RememberedModel(memory))

    def _tell(self, _: GetSymbols.Request) -> GetSymbols.Response:
        symbols, recall = self._followers
        theory, abilities = symbols.theory(), recall()
        return GetSymbols.Response(
            domain=write_whole_domain(theory, abilities),
            theory=theory.model_dump_json(),
            abilities=abilities.model_dump_json(),
        )
