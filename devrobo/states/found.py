"""What a memory keeps of the states that the robot has found."""

from dataclasses import dataclass

from devrobo.skills.estimation import cautious

FACT = "states"


@dataclass(frozen=True)
class Found:
    """One revision of the states. `Catalogue.with_found` shows them to everything else.

    Attributes:
        action: The sensing action that tells them, and `version` its version.
        samples: For each state, the ids of the actions whose traces stand for it.
        never_fresh: The states in which no episode has begun.
        accuracy: How often a sample that is held out reads as its own state.
        names: How many have been given, so that none is given twice.
        traces: How many were sorted, and `last` the id of the latest one's action.
        splits: How often a cluster was split, and `merges` how often two were merged.
    """

    revision: int
    action: str
    version: str
    samples: dict[str, list[int]]
    never_fresh: list[str]
    accuracy: float
    names: int
    traces: int
    last: int
    splits: int
    merges: int

    @property
    def ids(self) -> list[int]:
        """Of all the samples."""
        return [number for numbers in self.samples.values() for number in numbers]

    @property
    def sensing(self) -> dict[str, float]:
        """What play may assume of the sensing action."""
        return {self.action: cautious(self.accuracy, len(self.ids))}

    def sentence(self) -> str:
        """How the states were found."""
        changes = {"split": self.splits, "merge": self.merges}
        made = " and ".join(f"{n} {what}{'s' * (n > 1)}" for what, n in changes.items() if n)
        return (
            f"The robot found {len(self.samples)} states by itself, by clustering {self.traces} "
            f"traces of {self.action}. What its actions did called for "
            f"{made or 'no split or merge'}."
        )
