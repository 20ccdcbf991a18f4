"""Finds the sensing action that tells the states apart, and reads states with it."""

from fractions import Fraction

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo.memory.subjects import by_subject
from devrobo.perception.haptic_reader import HapticReader
from devrobo.perception.haptic_samples import Sample, SampleLog
from devrobo.perception.haptic_validation import cross_validate
from devrobo.robot.trace import Trace
from devrobo.skills.estimation import Survey, cautious
from devrobo.states.readings import Rereader

FIRST_SCORED_ROUND = 2
FEWEST_ROUNDS = 4
MOST_ROUNDS = 6
GOOD_ACCURACY = 0.93
FORGIVEN_MISTAKES = 1  # A sensing action further behind the best one is no longer paid for.

_Samples = tuple[Sample, ...]
_BLANK = Survey([], {}, {})


class StateEstimator:
    """Implements `Estimator` by following a memory.

    The sensing actions race: each round samples every state once with those still in the running.
    Imported samples stand in for rounds, and all of them count from the start. The race is a
    function of the log alone, so it resumes wherever it was cut off.

    A scenario without states has no such race. Its samples are those that discovery has kept.
    """

    def __init__(self, memory: MemoryReader) -> None:
        self._log, self._rereader = SampleLog(memory), Rereader(memory)
        self.about = by_subject(self, memory, StateEstimator)
        self._accuracies: dict[_Samples, Fraction] = {}
        self._readers: dict[str, tuple[_Samples, HapticReader]] = {}

    def survey(self) -> Survey:
        """Score the sensing actions on the samples so far."""
        catalogue = self._log.catch_up()
        if not catalogue.is_labelled:
            found = self._rereader.found()
            return Survey([], {found.action: found.accuracy}, found.sensing) if found else _BLANK
        states = catalogue.states
        samples = {action: self._log.trusted(action) for action in catalogue.sensing}
        running = self._starters(samples)
        accuracy: dict[str, float] = {}
        for rounds in range(1, MOST_ROUNDS + 1):
            wanted = [(a, s) for a in running for s in states if len(samples[a][s]) < rounds]
            if wanted:
                return Survey(wanted, accuracy, {})
            if rounds < (FIRST_SCORED_ROUND if len(running) > 1 else FEWEST_ROUNDS):
                continue
            scored = {action: _after(rounds, samples[action]) for action in running}
            scores = {action: self._accuracy(scored[action]) for action in running}
            accuracy |= {action: float(score) for action, score in scores.items()}
            best, margin = max(scores.values()), Fraction(FORGIVEN_MISTAKES, rounds * len(states))
            running = [action for action in running if scores[action] >= best - margin]
            if rounds >= FEWEST_ROUNDS and best >= GOOD_ACCURACY:
                break
        # Worth its cost only if at least halfway from chance to certainty.
        useful = {a: len(scored[a]) for a in running if accuracy[a] > (1 + 1 / len(states)) / 2}
        return Survey([], accuracy, {a: cautious(accuracy[a], n) for a, n in useful.items()})

    def estimate(self, action: str, trace: Trace) -> dict[str, float] | None:
        """The probability of each state, or None for a trace unlike any."""
        if not self._log.catch_up().is_labelled:
            return self._rereader.estimate(action, trace)
        by_state = self._log.trusted(action)
        if not all(by_state.values()):
            raise DevroboError(
                ErrorCode.UNTRAINED, f"{action!r} has not been sampled in every state. Play first."
            )
        samples = tuple(sample for group in by_state.values() for sample in group)
        if action not in self._readers or self._readers[action][0] != samples:
            traces = {state: [s.trace for s in group] for state, group in sorted(by_state.items())}
            self._readers[action] = samples, HapticReader(traces)
        return self._readers[action][1](trace)

    def _starters(self, samples: dict[str, dict[str, list[Sample]]]) -> list[str]:
        """Where an import already tells the states apart, no robot time goes to its rivals."""
        ready = {
            action: _after(FEWEST_ROUNDS, by_state)
            for action, by_state in samples.items()
            if min(map(len, by_state.values())) >= FEWEST_ROUNDS
        }
        settled = any(
            any(sample.imported for sample in scored) and self._accuracy(scored) >= GOOD_ACCURACY
            for scored in ready.values()
        )
        return list(ready if settled else samples)

    def _accuracy(self, samples: _Samples) -> Fraction:
        if samples not in self._accuracies:
            score = cross_validate(*_labelled(samples)).accuracy
            self._accuracies[samples] = Fraction(score).limit_denominator(len(samples))
        return self._accuracies[samples]


def _after(rounds: int, by_state: dict[str, list[Sample]]) -> _Samples:
    """What is scored after some rounds: that many samples a state, or all up to its last import."""
    scored: list[Sample] = []
    for samples in by_state.values():
        given = max((n for n, sample in enumerate(samples, 1) if sample.imported), default=0)
        scored += samples[: max(rounds, given)]
    return tuple(scored)


def _labelled(samples: _Samples) -> tuple[list[Trace], list[str]]:
    return [sample.trace for sample in samples], [sample.state for sample in samples]
