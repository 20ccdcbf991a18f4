"""The `symbol_learner` node: experience in; categories, rules and a PDDL domain out."""

from functools import cached_property

from devrobo.memory.reader import MemoryReader
from devrobo.symbols import RememberedSymbols, write_domain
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
    def _symbols(self) -> RememberedSymbols:
        """Opened on first use, by when the executor has made the memory."""
        return RememberedSymbols(MemoryReader(self._folder))

    def _tell(self, _: GetSymbols.Request) -> GetSymbols.Response:
        theory = self._symbols.theory()
        return GetSymbols.Response(domain=write_domain(theory), theory=theory.model_dump_json())
