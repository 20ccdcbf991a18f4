"""Runs the node graph as child processes, with no launch package, and leaves none behind."""

import ctypes
import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from typing import Self

from devrobo.memory.locks import lock_for_graph
from devrobo_nodes.discovery import claim
from devrobo_nodes.restarts import Restarts
from devrobo_nodes.specs import Graph, NodeSpec

PR_SET_PDEATHSIG = 1
EXIT_SECONDS = 6.0


class Supervisor:
    """A running graph. Leaving the `with` block ends it, the executor first.

    Attributes:
        processes: By node name, the newest of each.
        claim: Keeps the namespace for this graph while it is open.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._watched: dict[str, Restarts] = {}

    def __enter__(self) -> Self:
        with ExitStack() as held:
            self.claim = held.enter_context(claim(self._graph.namespace))
            held.enter_context(lock_for_graph(self._graph.memory))
            self._held = held.pop_all()
        for node in self._graph.nodes:
            self._watched[node.name] = Restarts(node, partial(print, file=sys.stderr))
            self._start(node)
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
        self._held.close()

    def check(self) -> None:
        """Start again whatever has died, or raise if the graph cannot go on.

        Call it from the thread that entered: a node ends with the thread that started it.
        """
        for node in self._graph.nodes:
            status = self.processes[node.name].poll()
            if status is not None and (restarts := self._watched.pop(node.name, None)):
                if restarts.is_due(status):
                    self._watched[node.name] = restarts
                    self._start(node)
                elif not status:
                    print(f"To start it: {shlex.join(self._command(node))}", file=sys.stderr)

    def _start(self, node: NodeSpec) -> None:
        prctl = ctypes.CDLL(None).prctl
        self.processes[node.name] = subprocess.Popen(
            self._command(node),
            env=os.environ | self._graph.environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.__stderr__,
            start_new_session=True,  # Ctrl-C comes to us alone, and we keep the order.
            preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM),
        )

    def _command(self, node: NodeSpec) -> list[str]:
        rules = [("__ns", self._graph.namespace), *self._graph.remappings]
        command = [node.executable, *node.arguments, "--ros-args", "--log-level", "warn"]
        for source, target in rules:
            command += ["-r", f"{source}:={target}"]
        for name, value in (node.parameters or {}).items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]  # JSON is YAML.
        return command
