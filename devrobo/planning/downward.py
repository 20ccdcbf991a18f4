"""Fast Downward, which is GPL, as a child process."""

import json
import select
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from devrobo.errors import DevroboError, ErrorCode
from devrobo.planning.pddl.model import Problem, Step
from devrobo.planning.pddl.writing import write_domain, write_problem

MAX_MEMORY = 4 * 2**30
POLL_SECONDS = 0.02

# Both heuristics are admissible. The first refuses conditional effects and derived predicates.
OPTIMAL = ("astar(lmcut())", "astar(hmax())")
# The first round of LAMA, which counts steps and ignores their costs.
QUICK = (
    "let(hlm, eval_modify_costs(landmark_sum(lm_reasonable_orders_hps(lm_rhw())), cost_type=one),"
    "let(hff, eval_modify_costs(ff(), cost_type=one),"
    "lazy_greedy([hff, hlm], preferred=[hff, hlm], cost_type=one, reopen_closed=false)))",
)

_NO_PLAN = (10, 11, 12)  # These searches are complete, so even the last is a proof.
_NO_MEMORY = (20, 22)


class FastDownward:
    """A child that solves one problem at a time, and sleeps in between."""

    def __init__(self) -> None:
        package = find_spec("up_fast_downward")  # This finds it without importing it.
        if not (package and package.origin):
            message = "Fast Downward is not installed. Run `pip install up-fast-downward`."
            raise DevroboError(ErrorCode.PEER_LOST, message)
        binary = Path(package.origin).parent / "downward/builds/release/bin/downward"
        self._host = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("downward_host.py"), binary],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # Ctrl-C is for the parent to handle.
        )
        assert self._host.stdin and self._host.stdout
        self._requests, self._replies = self._host.stdin, self._host.stdout

    @property
    def is_running(self) -> bool:
        """Whether it can take a problem."""
        return self._host.poll() is None

    def solve(self, problem: Problem, optimal: bool, check: Callable[[], None]) -> list[Step]:
        """Find a plan. `check` is called while waiting: if it raises, the child is ended."""
        request = {
            "domain": write_domain(problem.domain),
            "problem": write_problem(problem),
            "searches": OPTIMAL if optimal else QUICK,
            "memory": MAX_MEMORY,
        }
        try:
            reply = json.loads(self._exchange(json.dumps(request), check))
        except BaseException:
            self.close()
            raise
        if (status := reply["status"]) in _NO_PLAN:
            message = "No plan reaches the goal. Check the facts that hold, and the preconditions."
            raise DevroboError(ErrorCode.UNSOLVABLE, message)
        if status in _NO_MEMORY:
            message = f"The planner has used up {MAX_MEMORY / 2**30:g} GiB. {remedy(optimal)}"
            raise DevroboError(ErrorCode.FAILED, message)
        if status:
            message = f"Fast Downward ended with status {status}, after: {reply['log'].strip()}"
            raise DevroboError(ErrorCode.INTERNAL, message)
        return [to_step(line) for line in reply["plan"].splitlines() if line.startswith("(")]

    def close(self) -> None:
        """End the child and any search, and wait until they are gone."""
        with suppress(BrokenPipeError):
            self._requests.close()
        self._replies.close()
        self._host.wait()

    def _exchange(self, request: str, check: Callable[[], None]) -> bytes:
        with suppress(BrokenPipeError):
            self._requests.write(f"{request}\n".encode())
            self._requests.flush()
        while not select.select([self._replies], [], [], POLL_SECONDS)[0]:
            check()
        if not (reply := self._replies.readline()).endswith(b"\n"):
            message = "Fast Downward's process has died. Look at its output, and ask again."
            raise DevroboError(ErrorCode.PEER_LOST, message)
        return reply


def to_step(text: str) -> Step:
    """A step such as `(stack a b)`."""
    return tuple(text.strip("()").split())


def remedy(optimal: bool) -> str:
    """What to do about a problem that is too hard."""
    return "Ask for any plan, not the cheapest." if optimal else "Make the problem smaller."
