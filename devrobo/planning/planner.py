"""A problem to a plan: from a macro if one will do, and otherwise by search."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.planning.downward import FastDownward, remedy
from devrobo.planning.macros import Macros
from devrobo.planning.pddl.model import Problem, Step
from devrobo.planning.states import cost_of

DEFAULT_SECONDS = 60.0
MACRO_FILE = "macros.jsonl"


@dataclass(frozen=True)
class Plan:
    """Steps that reach a goal, and their cost."""

    steps: tuple[Step, ...]
    cost: int
    from_macro: bool


class Solver(Protocol):
    """A planner, in this process or in another."""

    def plan(
        self, problem: Problem, optimal: bool, timeout: float, check: Callable[[], None]
    ) -> Plan:
        """As `Planner.plan`."""


class Planner:
    """Starts Fast Downward when it is first needed, and keeps it ready. Threads may share it.

    Args:
        folder: Where macros outlast it, if anywhere.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._macros = Macros(folder / MACRO_FILE if folder else None)
        self._idle: FastDownward | None = None
        self._lock = threading.Lock()

    def plan(
        self,
        problem: Problem,
        optimal: bool = False,
        timeout: float = 0,
        check: Callable[[], None] = lambda: None,
    ) -> Plan:
        """Find a plan, or raise `UNSOLVABLE` or `TIMED_OUT`.

        Args:
            optimal: The cheapest plan, and not the first that is found.
            timeout: In seconds, or 0 for `DEFAULT_SECONDS`.
            check: Called while waiting; it raises to give up.
        """
        if not timeout >= 0:
            raise BadInputError(f"timeout must be a positive number, or 0; not {timeout}.")
        seconds, start = timeout or DEFAULT_SECONDS, time.monotonic()

        def check_time() -> None:
            check()
            if time.monotonic() > start + seconds:
                message = f"No plan was found in {seconds:g} s, though there may be one."
                advice = f"{remedy(optimal)} Or allow more time."
                raise DevroboError(ErrorCode.TIMED_OUT, f"{message} {advice}")

        with self._lock:
            recalled = self._macros.recall(problem, optimal)
        steps = recalled or self._search(problem, optimal, check_time)
        return Plan(tuple(steps), cost_of(problem, steps), from_macro=bool(recalled))

    def close(self) -> None:
        """End the child that is kept ready."""
        self._keep(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _search(self, problem: Problem, optimal: bool, check: Callable[[], None]) -> list[Step]:
        with self._lock:
            child, self._idle = self._idle, None
        if not (child and child.is_running):
            child = FastDownward()
        try:
            steps = child.solve(problem, optimal, check)
        finally:
            self._keep(child)
        with self._lock:
            self._macros.remember(problem, steps, optimal)
        return steps

    def _keep(self, child: FastDownward | None) -> None:
        with self._lock:
            spare, self._idle = self._idle, child
        if spare:
            spare.close()
