"""What a scenario may ask of others: another node, a person, or a learned predicate."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, Protocol

from pydantic import Field, PositiveFloat, StringConstraints

from devrobo.config import RosName, Section
from devrobo.errors import BadInputError
from devrobo.robot.trace import Trace

if TYPE_CHECKING:
    from devrobo.perception.success_model import SuccessModel


class ActionCall(Section):
    """A goal for another node's action. It is cancelled after `timeout` seconds of robot time."""

    name: RosName
    type: Annotated[str, StringConstraints(pattern=r"^\w+/(action/)?\w+$")]
    goal: dict[str, Any] = Field(default_factory=dict)
    timeout: PositiveFloat = 60


class Outside(Protocol):
    """No call waits for ever, and each raises if the goal is interrupted."""

    def run_action(self, call: ActionCall) -> None:
        """Pursue another node's action, with the forces guarded. `FAILED` unless it succeeds."""

    def ask_service(self, name: str) -> bool:
        """The `success` of a `std_srvs/Trigger` service."""

    def ask_reward(self, question: str) -> bool:
        """A person's verdict."""

    def judge_run(self, model: Path, trace: Trace) -> float | None:
        """Seconds into a finished run at which it went wrong, or None for a success."""

    def follow_run(self, model: Path) -> Callable[[Trace], float | None]:
        """The same for a run under way. It must not block, so it may answer for an earlier call."""


class Alone:
    """The outside of a lone process: no other node, and a person at its terminal."""

    def run_action(self, call: ActionCall) -> NoReturn:
        """Refuse."""
        raise _needs_nodes(f"action {call.name}")

    def ask_service(self, name: str) -> NoReturn:
        """Refuse."""
        raise _needs_nodes(f"service {name}")

    def ask_reward(self, question: str) -> bool:
        """Ask on standard input."""
        from rich.console import Console
        from rich.prompt import Confirm
        from rich.text import Text

        try:
            return Confirm.ask(Text(question), console=Console(stderr=True), case_sensitive=False)
        except EOFError:
            raise BadInputError("A person's reward is needed, and there is no terminal.") from None

    def judge_run(self, model: Path, trace: Trace, finished: bool = True) -> float | None:
        """Ask the model in this process."""
        verdict = _model(model, model.stat().st_mtime_ns).judge(trace, finished)
        return None if verdict.success else verdict.failed_at

    def follow_run(self, model: Path) -> Callable[[Trace], float | None]:
        """Blocking is harmless here, since simulated time stands still meanwhile."""
        return lambda trace: self.judge_run(model, trace, finished=False)


ALONE = Alone()


@cache
def _model(path: Path, _modified: int) -> "SuccessModel":
    from devrobo.perception.success_model import SuccessModel

    return SuccessModel.load(path)


def _needs_nodes(what: str) -> BadInputError:
    return BadInputError(f"The scenario calls the ROS {what}, so run it on nodes: `devrobo up`.")
