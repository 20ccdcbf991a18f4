"""One long-lived graph on a small scenario, as the campaign reaches it from outside."""

import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from rclpy.node import Node

from campaign.relay import Relay
from devrobo.cell import Cell
from devrobo.config import find_config
from devrobo.errors import DevroboError, ErrorCode
from devrobo.skills.ending import Ending
from devrobo_nodes.client import Client
from devrobo_nodes.graph import describe
from devrobo_nodes.participant import shared_context
from devrobo_nodes.specs import own_node
from devrobo_nodes.streams import Caller
from devrobo_nodes.supervisor import Supervisor

EXAMPLES = Path(__file__).parents[2] / "examples"
SKILL = "dock_parcel"
CLIENTS = 4
PATIENCE = 60.0
CONTROL_RATE = 50  # Half the usual, since messages are most of the cost.


class ViolationError(Exception):
    """Something that must hold after any fault did not."""


def require(holds: object, violation: str) -> None:
    """Raise unless something holds."""
    if not holds:
        raise ViolationError(violation)


@dataclass
class Bench:
    """The graph, and its clients.

    Attributes:
        endings: How many goals have had each result.
        finished: The fewest actions that the memory must hold, by what the clients were told.
    """

    cell: Cell
    nodes: Supervisor
    node: Node
    relay: Relay
    clients: list[Client]
    pool: ThreadPoolExecutor
    endings: Counter[str] = field(default_factory=Counter)
    finished: list[int] = field(default_factory=list)
    callers: dict[str, Caller] = field(default_factory=dict)

    def until(self, done: Callable[[], object], otherwise: str, poll: float = 0.01) -> None:
        """Wait, and restart what dies meanwhile, as `devrobo up` does."""
        deadline = time.monotonic() + PATIENCE
        while not done():
            require(time.monotonic() < deadline, otherwise)
            self.nodes.check()
            time.sleep(poll)

    def pause(self, seconds: float) -> None:
        """Let real time pass."""
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end, "")

    def pursue(self, name: str, client: int = 0, cancel: bool = False, **options: Any) -> Ending:
        """Play with the skill, or run a behaviour. A lost executor is a result too."""
        begun = 0

        def listen(_: str, count: int) -> None:
            nonlocal begun
            begun = count
            if cancel:
                raise DevroboError(ErrorCode.CANCELLED, "The client gave up.")

        robot = self.clients[client]
        try:
            ending = (robot.play if name == SKILL else robot.do)(name, listener=listen, **options)
        except DevroboError as error:
            ending = Ending(error.code, str(error), max(0, begun - 1))
        self.finished.append(ending.robot_actions)
        self.endings.update([ending.code.name])
        return ending

    def result(self, goal: Future[Any]) -> Any:
        """Of a goal that another thread pursues."""
        self.until(goal.done, "A goal was left without a result.")
        return goal.result()

    def do(self, name: str) -> Ending:
        """Run a behaviour."""
        ending: Ending = self.result(self.pool.submit(self.pursue, name))
        return ending

    def await_answer(self, service: Any, name: str) -> None:
        """Ask until a service answers."""
        caller = self.callers[name] = self.callers.get(name) or Caller(self.node, service, name)
        first = caller.call()

        def has_answered() -> bool:
            return any(number >= first for number, _ in caller.replies()) or not caller.call()

        self.until(has_answered, f"Nothing rejoined to serve {name}.", poll=0.25)


@contextmanager
def bench(files: Path, memory: Path, seed: int) -> Iterator[Bench]:
    """The tutorial's scenario, with two short behaviours more, and with every node."""
    cell = Cell("mujoco", _rig(files), _scenario(files), memory, seed)
    graph = describe(cell)
    specs = {spec.name: spec for spec in graph.nodes}
    if "symbol_learner" not in specs:
        graph.nodes.append(own_node("symbol_learner", {"memory": str(memory)}))
    node = Node("campaign", context=shared_context(), namespace=graph.namespace)
    relay = Relay(node, cell.rig, seed)
    specs["simulator"].arguments.extend(relay.remapping)
    relay.start()
    try:
        with Supervisor(graph) as nodes:
            clients = [Client(graph.namespace) for _ in range(CLIENTS)]
            yield Bench(cell, nodes, node, relay, clients, ThreadPoolExecutor(CLIENTS))
    finally:
        relay.closing = True
        relay.join()


def _rig(folder: Path) -> str:
    keys = yaml.safe_load(find_config("rig", "lwr4").read_text()) | {"control_rate": CONTROL_RATE}
    (file := folder / "rig.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    return str(file)


def _scenario(folder: Path) -> str:
    shutil.copy(EXAMPLES / "parcel/parcel_moves.py", folder)
    shutil.copy(Path(__file__).with_name("swaying.py"), folder)
    keys = yaml.safe_load((EXAMPLES / "parcel/parcel.yaml").read_text())
    keys["behaviours"] |= {name: {"function": f"swaying:{name}"} for name in ("sway", "rest")}
    keys["park"] = {"function": "swaying:park"}
    (file := folder / "parcel.yaml").write_text(yaml.safe_dump(keys))
    return str(file)
