"""Recorded trials, whether they came from tables or from bags."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from devrobo.errors import BadInputError
from devrobo.perception.haptic_traces import Floats
from devrobo.robot.trace import Trace

MAX_TRIALS = 5_000
MAX_SIGNALS = 50_000  # Trials times channels, which is what the classifier's memory grows with.


def most_trials(channels: int) -> int:
    """How many trials a recording may hold."""
    return min(MAX_TRIALS, MAX_SIGNALS // channels)


def fold(name: str) -> str:
    """The spelling in which names are compared: lower case, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class Trial:
    """One run of a sensing action. The label is empty if nobody gave one."""

    name: str
    label: str
    trace: Trace


@dataclass(frozen=True)
class Recording:
    """Trials in the order in which they were recorded. Labels and channels are in lower case."""

    channels: list[str]
    trials: list[Trial]

    @property
    def labels(self) -> list[str]:
        """Each trial's label."""
        return [trial.label for trial in self.trials]

    @property
    def timed(self) -> list[Trace]:
        """Each trial's readings with their times."""
        return [trial.trace for trial in self.trials]

    @property
    def traces(self) -> list[Floats]:
        """Each trial's (samples, channels) readings."""
        return [trial.trace.wrenches for trial in self.trials]

    def select(self, wanted: Sequence[str]) -> "Recording":
        """Keep the `wanted` channels, in that order.

        `left_fx` and `/left/fx` are the same name. A bare `fx` stands for either, as long as there
        is only one sensor that it could mean.
        """
        columns = [self._column(name, wanted) for name in wanted]
        trials = [
            replace(trial, trace=Trace(trial.trace.times, trial.trace.wrenches[:, columns]))
            for trial in self.trials
        ]
        return Recording(list(wanted), trials)

    def _column(self, name: str, wanted: Sequence[str]) -> int:
        if name in self.channels:
            return self.channels.index(name)
        words, present = _words(name), [_words(channel) for channel in self.channels]
        if words in present:
            return present.index(words)
        claims = [other for other in wanted if _words(other)[-1:] == words[-1:]]
        offers = [index for index, other in enumerate(present) if other[-1:] == words[-1:]]
        if len(claims) == len(offers) == 1 and 1 in (len(words), len(present[offers[0]])):
            return offers[0]
        raise BadInputError(
            f"There is no channel {name!r}. Needed: {', '.join(wanted)}. "
            f"Recorded: {', '.join(self.channels)}. Rename the columns, or name a bag's topics "
            "with --topic."
        )


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(name))
