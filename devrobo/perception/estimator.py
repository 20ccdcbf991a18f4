"""Finds the sensing action that tells the states apart, and reads states with it."""

from collections import defaultdict

from devrobo.arrays import Array
from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Purpose
from devrobo.perception.haptic_classifier import HapticClassifier
from devrobo.perception.haptic_validation import cross_validate
from devrobo.robot.trace import Trace
from devrobo.skills.estimation import Survey

FIRST_SCORED_ROUND = 2
FEWEST_ROUNDS = 4
MOST_ROUNDS = 6
GOOD_ACCURACY = 0.93
FORGIVEN_MISTAKES = 1  # A sensing action further behind the best one is no longer paid for.


class StateEstimator:
    """Implements `Estimator` by following a memory.

    The sensing actions race: each round samples every state once with those still in the running.
    The race is a function of the log alone, so it resumes wherever it was cut off.
    """

    def __init__(self, memory: MemoryReader) -> None:
        self._memory = memory
        self._catalogue: Catalogue | None = None

    def survey(self) -> Survey:
        """Score the sensing actions on the samples so far."""
        catalogue = self._catch_up()
        states, running = catalogue.states, list(catalogue.sensing)
        accuracy: dict[str, float] = {}
        for rounds in range(1, MOST_ROUNDS + 1):
            wanted = [(a, s) for a in running for s in states if len(self._samples[a, s]) < rounds]
            if wanted:
                return Survey(wanted, accuracy, {})
            if rounds < (FIRST_SCORED_ROUND if len(running) > 1 else FEWEST_ROUNDS):
                continue
            total = rounds * len(states)
            right = {action: self._held_out_hits(action, states, rounds) for action in running}
            accuracy |= {action: hits / total for action, hits in right.items()}
            best = max(right.values())
            running = [action for action in running if right[action] >= best - FORGIVEN_MISTAKES]
            if rounds >= FEWEST_ROUNDS and best >= GOOD_ACCURACY * total:
                break
        # Worth its cost only if at least halfway from chance to certainty.
        useful = [action for action in running if accuracy[action] > (1 + 1 / len(states)) / 2]
        return Survey([], accuracy, {a: (right[a] + 0.5) / (total + 1) for a in useful})

    def estimate(self, action: str, trace: Trace) -> dict[str, float] | None:
        """The probability of each state, or None for a trace unlike any."""
        states = self._catch_up().states
        if action not in self._classifiers:
            if not all(self._samples[action, state] for state in states):
                raise DevroboError(
                    ErrorCode.UNTRAINED,
                    f"{action!r} has not been sampled in every state. Play first.",
                )
            self._classifiers[action] = HapticClassifier().fit(*self._labelled(action, states))
        classifier = self._classifiers[action]
        if classifier.is_unknown([trace.wrenches])[0]:
            return None
        [probabilities] = classifier.predict_proba([trace.wrenches]).tolist()
        return dict(zip(classifier.classes_.tolist(), probabilities, strict=True))

    def _catch_up(self) -> Catalogue:
        catalogue = self._memory.catalogue()
        if catalogue != self._catalogue:
            self._catalogue, self._checkpoint = catalogue, 0
            self._samples: dict[tuple[str, str | None], list[Array]] = defaultdict(list)
            self._classifiers: dict[str, HapticClassifier] = {}
            self._hits: dict[tuple[str, int], int] = {}
        for action in self._memory.actions(self._checkpoint, Purpose.SAMPLE):
            if action.seconds is None:
                break
            if action.counts_in(catalogue):
                trace = self._memory.trace(action.id, "haptic")
                self._samples[action.name, action.prepared].append(trace.wrenches)
                self._classifiers.pop(action.name, None)
            self._checkpoint = action.id
        return catalogue

    def _labelled(
        self, action: str, states: list[str], rounds: int | None = None
    ) -> tuple[list[Array], list[str]]:
        pairs = [(trace, s) for s in states for trace in self._samples[action, s][:rounds]]
        return [trace for trace, _ in pairs], [state for _, state in pairs]

    def _held_out_hits(self, action: str, states: list[str], rounds: int) -> int:
        if (action, rounds) not in self._hits:
            score = cross_validate(*self._labelled(action, states, rounds)).accuracy
            self._hits[action, rounds] = round(score * rounds * len(states))
        return self._hits[action, rounds]
