"""A behaviour as a scenario file names it: a function, a taught motion or another node's action."""

from typing import Any, Self

from pydantic import model_validator

from devrobo.config import OwnFile
from devrobo.robot.arms import Arms
from devrobo.skills.function_call import FunctionCall
from devrobo.skills.outside import ALONE, ActionCall, Outside
from devrobo.skills.teaching.motion import Following, TaughtMotion
from devrobo.skills.teaching.replay import replay


class Behaviour(FunctionCall):
    """One thing that the robot can do.

    Attributes:
        motion: The file that `devrobo teach` writes.
        follow: How that motion moves with the object that it was taught on.
        contact: False if it touches nothing, which lets it run on arms not yet shown compliant.
    """

    motion: OwnFile | None = None
    follow: Following = "pose"
    action: ActionCall | None = None
    contact: bool = True

    def __call__(self, arms: Arms, outside: Outside = ALONE) -> Any:
        """Run it. Gives what its function returns, or else the trace of what was felt."""
        if self.motion:
            return replay(arms, TaughtMotion.load(self.motion, arms.rig), self.follow)
        if self.action:
            with arms.recording() as trace:
                outside.run_action(self.action)
            arms.take_over()
            return trace()
        return self._call(arms)

    @property
    def version(self) -> str:
        """Changes when what was learned of it no longer holds."""
        return self._version(
            self.motion, self.follow, self.action and [self.action.type, self.action.goal]
        )

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        self._require_one_of("function", "motion", "action")
        self._allow_only_with("motion", "follow")
        if self.motion and self.motion.suffix.lower() != ".json":
            raise ValueError(
                f"teaching overwrites motion, so it must end in .json: {self.motion.name}"
            )
        return self
