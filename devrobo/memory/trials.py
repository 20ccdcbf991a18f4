"""The referee's scores from a demo, kept beside the log for the report. They teach nothing."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

TRIALS_FILE = "trials.json"


@dataclass(frozen=True)
class Trial:
    """One fresh start: its true state, the referee's verdict, the skill's own, and the cost."""

    state: str
    success: bool
    claimed: bool
    robot_actions: int


@dataclass(frozen=True)
class Trials:
    """A skill's trials before and after play.

    Attributes:
        placements: The partner's, during play.
        actions_before: The robot actions of learning in the memory at the time of `before`.
    """

    skill: str
    before: list[Trial]
    after: list[Trial]
    placements: int
    actions_before: int
    actions_after: int

    @property
    def agreement(self) -> float:
        """How often the skill's own verdict was the referee's."""
        every = self.before + self.after
        return sum(trial.claimed == trial.success for trial in every) / len(every)

    def save(self, folder: Path) -> None:
        """Write them into a memory folder."""
        (folder / TRIALS_FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Trials | None":
        """Read those of a memory folder, if a demo has run there."""
        if not (folder / TRIALS_FILE).is_file():
            return None
        stored = json.loads((folder / TRIALS_FILE).read_bytes())
        lists = {key: [Trial(**trial) for trial in stored[key]] for key in ("before", "after")}
        return cls(**stored | lists)


def success_rate(trials: list[Trial]) -> float:
    """The share of trials that the referee passed."""
    return sum(trial.success for trial in trials) / len(trials)
