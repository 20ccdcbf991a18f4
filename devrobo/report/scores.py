"""The referee's trials, boiled down to what the page shows."""

from dataclasses import dataclass

from scipy.stats import binomtest

from devrobo.errors import BadInputError, ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo.memory.trials import TRIALS_FILE, Trial, Trials


@dataclass(frozen=True)
class Score:
    """How many trials the referee passed, after so many robot actions of learning."""

    passed: int
    trials: int
    robot_actions: int

    @property
    def rate(self) -> float:
        """The share that passed."""
        return self.passed / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the rate."""
        low, high = binomtest(self.passed, self.trials).proportion_ci(method="wilson")
        return float(low), float(high)


@dataclass(frozen=True)
class Scores:
    """A skill before and after play. A score is None if it had no trials.

    Attributes:
        agreed: In how many of all the trials the skill's own verdict was the referee's.
        by_state: The scores after play, by the state in which a trial truly began.
    """

    skill: str
    before: Score | None
    after: Score | None
    placements: int
    agreed: int
    trials: int
    by_state: dict[str, Score]


def read_scores(memory: MemoryReader) -> Scores | None:
    """The scores of the last demo on this memory, if there was one."""
    try:
        trials = Trials.load(memory.folder)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BadInputError(
            f"{memory.folder / TRIALS_FILE} cannot be read ({error}). Delete it to get a report "
            "without the referee's scores.",
            ErrorCode.MEMORY_FAULT,
        ) from None
    if trials is None:
        return None
    spent, every = trials.actions_after, trials.before + trials.after
    return Scores(
        skill=trials.skill,
        before=_score(trials.before, trials.actions_before) if trials.before else None,
        after=_score(trials.after, spent) if trials.after else None,
        placements=trials.placements,
        agreed=sum(trial.claimed == trial.success for trial in every),
        trials=len(every),
        by_state={
            state: _score([trial for trial in trials.after if trial.state == state], spent)
            for state in {trial.state for trial in trials.after}
        },
    )


def _score(trials: list[Trial], robot_actions: int) -> Score:
    return Score(sum(trial.success for trial in trials), len(trials), robot_actions)
