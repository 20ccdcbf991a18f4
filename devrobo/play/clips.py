"""The memory of projective simulation: weighted edges, and a model of what behaviours do.

The formulas and constants are those of Hangl et al., whose damping is zero.
"""

from collections.abc import Collection, Iterator
from math import exp, log

from devrobo.play.creativity import Chain
from devrobo.play.knowledge import Path
from devrobo.play.vocabulary import Vocabulary

FIRST_WEIGHT, LEAST_WEIGHT = 200.0, 1.0
REWARD, PENALTY = 1000.0, -30.0
SENSING_STRETCH = 25.0  # How strongly a sensing action's first weight grows with its accuracy.
OBSERVATION = 10.0  # What one observed transition weighs against the uniform prior.
LONGEST_PATH, CONFIDENT = 4, 0.4
MASTERED = 0.8  # The probability of its best behaviour above which a state is a target.
INSPIRATION = 3.0  # How much confidence adds to the first weight of a composed behaviour.


def normalised_entropy(weights: Collection[float]) -> float:
    """From 0, if one weight is all that counts, to 1, if they are alike."""
    total = sum(weights)
    entropy = -sum(weight / total * log(weight / total) for weight in weights)
    return entropy / log(max(len(weights), 2))


class ForwardModel:
    """Counts where each behaviour leads from each state. It trusts every reading."""

    def __init__(self, states: tuple[str, ...]) -> None:
        self._states = states
        self._weights: dict[tuple[str, str], dict[str, float]] = {}
        self._steps: dict[str, dict[str, tuple[str, float]]] = {state: {} for state in states}

    def add(self, before: str, behaviour: str, after: str) -> None:
        """Count one transition."""
        weights = self._weights.setdefault((before, behaviour), dict.fromkeys(self._states, 1.0))
        weights[after] += OBSERVATION
        likeliest = max(weights, key=weights.__getitem__)
        self._steps[before][behaviour] = likeliest, 1 - normalised_entropy(weights.values())

    def paths(self, start: str) -> Iterator[tuple[str, Path]]:
        """The confident paths to other states, each with its end: the best of each length."""
        ends = {start: Path((), 1.0)}
        for _ in range(LONGEST_PATH):
            onward: dict[str, Path] = {}
            for state, path in ends.items():
                for behaviour, (end, confidence) in self._steps[state].items():
                    confidence *= path.confidence
                    least = onward[end].confidence if end in onward else CONFIDENT
                    if end not in (start, state) and confidence > least:
                        onward[end] = Path((*path.behaviours, behaviour), confidence)
            yield from (ends := onward).items()


class Clips:
    """Edges from the skill to sensing actions, and from what each reads to chains of behaviours.

    The empty chain is doing nothing.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        chance = 1 / len(vocabulary.states)
        accuracies = zip(vocabulary.sensing_actions, vocabulary.accuracies, strict=True)
        self.sensing = {a: exp(SENSING_STRETCH * max(0, right - chance)) for a, right in accuracies}
        chains: list[Chain] = [(), *((behaviour,) for behaviour in vocabulary.behaviours)]
        self.preparing = {
            action: {state: dict.fromkeys(chains, FIRST_WEIGHT) for state in vocabulary.states}
            for action in self.sensing
        }

    def reward(self, action: str, state: str, chain: Chain, success: bool) -> None:
        """Strengthen or weaken the two edges of a walk."""
        reward, edges = REWARD if success else PENALTY, self.preparing[action][state]
        self.sensing[action] = max(LEAST_WEIGHT, self.sensing[action] + reward)
        edges[chain] = max(LEAST_WEIGHT, edges[chain] + reward)

    def compose(self, action: str, state: str, model: ForwardModel) -> None:
        """Add the most confident path to a target, followed by what works there, as a chain."""
        by_state = self.preparing[action]
        if _solution(by_state[state]) is not None:
            return
        ideas = [
            (path.confidence, path.behaviours + solution)
            for end, path in model.paths(state)
            if (solution := _solution(by_state[end])) is not None
        ]
        confidence, chain = max(ideas, default=(0.0, ()))
        if chain not in by_state[state]:
            for others in self.preparing.values():
                for edges in others.values():
                    edges[chain] = FIRST_WEIGHT
            by_state[state][chain] *= 1 + INSPIRATION * confidence


def _solution(edges: dict[Chain, float]) -> Chain | None:
    """The best chain of a state that is a target."""
    best = max(edges, key=edges.__getitem__)
    return best if edges[best] > MASTERED * sum(edges.values()) else None


def is_solved(edges: dict[Chain, float]) -> bool:
    """Whether a walk from this state mostly takes a chain that has earned rewards."""
    rewarded = sum(weight for weight in edges.values() if weight > REWARD)
    return rewarded > MASTERED * sum(edges.values())


def is_hopeless(edges: dict[Chain, float]) -> bool:
    """Whether every chain has failed in this state until its edge could weaken no more."""
    return max(edges.values()) <= LEAST_WEIGHT
