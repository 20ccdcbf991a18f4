"""Runs the node graph as child processes, with no launch package, and leaves none behind."""

import ctypes
import json
import os
import signal
import subprocess
import sys
from typing import Self

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo_nodes.discovery import claim
from devrobo_nodes.specs import Graph, NodeSpec

PR_SET_PDEATHSIG = 1
EXIT_SECONDS = 6.0


class Supervisor:
    """A running graph. Leaving the `with` block ends it, the executor first.

    Attributes:
        processes: By node name.
        claim: Keeps the namespace for this graph while it is open.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        self.claim = claim(self._graph.namespace)
        prctl = ctypes.CDLL(None).prctl
        for node in self._graph.nodes:
            self.processes[node.name] = subprocess.Popen(
                self._command(node),
                env=os.environ | self._graph.environment,
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,
                start_new_session=True,  # Ctrl-C comes to us alone, and we keep the order.
                preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM),
            )
        return self

    def __exit__(self, *_: object) -> None:
        first, *others = self.processes.values()
        for group in ([first], others):
            for process in group:
                process.terminate()
            for process in group:
                try:
                    process.wait(EXIT_SECONDS)
                except subprocess.TimeoutExpired:
                    process.kill()
                    process.wait()
        self.claim.close()

    def check(self) -> None:
        """Raise if a node that the others need has ended."""
        optional = {node.name for node in self._graph.nodes if node.optional}
        for name, process in self.processes.items():
            if name in optional or (status := process.poll()) is None:
                continue
            if status == BadInputError.exit_status:
                raise BadInputError(f"The {name} node could not start. Its message is above.")
            how = f"on {signal.Signals(-status).name}" if status < 0 else f"with status {status}"
            raise DevroboError(
                ErrorCode.PEER_LOST,
                f"The {name} node ended {how}, so the arms are stopped and the other nodes ended. "
                f"Start again: what was learned is safe in {self._graph.memory}.",
            )

    def _command(self, node: NodeSpec) -> list[str]:
        rules = [("__ns", self._graph.namespace), *self._graph.remappings]
        command = [node.executable, *node.arguments, "--ros-args", "--log-level", "warn"]
        for source, target in rules:
            command += ["-r", f"{source}:={target}"]
        for name, value in (node.parameters or {}).items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]  # JSON is YAML.
        return command
