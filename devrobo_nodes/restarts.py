"""What follows when a process of the graph ends. `devrobo up` and the launch file both ask here."""

import signal
import time
from collections.abc import Callable

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo_nodes.specs import NodeSpec

REFUSED = 3  # The exit status of a node that could not start, for a cause other than bad input.
SETTLED_SECONDS = 30.0
MOST_EARLY_DEATHS = 5


class Restarts:
    """One node's record.

    Args:
        tell: Gets a sentence on each ending that the graph outlives.
    """

    def __init__(
        self,
        node: NodeSpec,
        tell: Callable[[str], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._node, self._tell, self._clock = node, tell, clock
        self._started, self._early_deaths = clock(), 0

    def is_due(self, status: int) -> bool:
        """Whether to start it again, now that it has ended. Raises if the whole graph must end."""
        name = self._node.name
        if status == 0 and self._node.may_end:
            return False
        if status == 0 and self._node.restarts:
            self._tell(f"The {name} node was told to end, so it is not started again.")
            return False
        try:
            self._refuse_if_hopeless(status)
        except DevroboError as error:
            if not self._node.optional:
                raise
            self._tell(f"{error} The others go on without it.")
            return False
        self._tell(f"The {name} node ended {_how(status)}, and is being started again.")
        return True

    def _refuse_if_hopeless(self, status: int) -> None:
        name = self._node.name
        if not self._node.restarts:
            raise DevroboError(ErrorCode.PEER_LOST, f"The {name} node ended {_how(status)}.")
        refusal = f"The {name} node could not start. Its message is above."
        if status == BadInputError.exit_status:
            raise BadInputError(refusal)
        if status == REFUSED:
            raise DevroboError(ErrorCode.PEER_LOST, refusal)
        is_early, self._started = self._clock() - self._started < SETTLED_SECONDS, self._clock()
        self._early_deaths = self._early_deaths + 1 if is_early else 0
        if self._early_deaths >= MOST_EARLY_DEATHS:
            raise DevroboError(
                ErrorCode.PEER_LOST,
                f"The {name} node has died {MOST_EARLY_DEATHS} times in a row within "
                f"{SETTLED_SECONDS:g} s of its start, last {_how(status)}. See its output above.",
            )


def _how(status: int) -> str:
    return f"on {signal.Signals(-status).name}" if status < 0 else f"with status {status}"
