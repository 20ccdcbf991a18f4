"""What a memory has taught, as plain data and as sentences. It is light enough for `status`."""

from dataclasses import dataclass
from statistics import fmean

from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.play import Knowledge, Preparation, frozen_policy
from devrobo.play.curiosity import experiment_gains


@dataclass(frozen=True)
class SkillSummary:
    """One skill. Until it is trained it has no expected success and no preparations.

    Attributes:
        finished: Whether play has nothing left to learn.
        expected_success: The robot's own estimate, over the fresh states.
        preparations: What it does before the attempt, by state.
        performances: Attempts outside play, and `successes` those that held.
    """

    trained: bool
    finished: bool
    expected_success: float | None
    preparations: dict[str, Preparation]
    performances: int
    successes: int


@dataclass(frozen=True)
class Summary:
    """A memory at a glance. `dataclasses.asdict` makes it fit for JSON.

    Attributes:
        robot_actions: Those of learning: haptic samples and play, failed ones included.
        compositions: The steps of each behaviour that the robot has composed.
        categories: Those of objects, or None in a scenario that has no interactions.
        sensing: The chosen sensing actions, with the accuracy that play assumes of each.
    """

    scenario: str
    rig: str
    backend: str
    robot_actions: int
    haptic_samples: int
    sensing: dict[str, float]
    skills: dict[str, SkillSummary]
    compositions: dict[str, list[str]]
    categories: list[str] | None

    def text(self) -> str:
        """The same in sentences, one a line."""
        lines = [
            f"Scenario {self.scenario} on the rig {self.rig}, with the backend {self.backend}.",
            f"Robot actions of learning: {self.robot_actions:,} "
            f"(haptic samples: {self.haptic_samples:,}).",
        ]
        if self.sensing:
            lines.append(f"The robot tells the states apart by {', '.join(self.sensing)}.")
        elif self.skills:
            lines.append("No sensing action is chosen yet.")
        if self.categories:
            lines.append(f"It knows these kinds of object: {', '.join(self.categories)}.")
        elif self.categories is not None:
            lines.append("It knows nothing of objects yet. Run `devrobo play objects`.")
        for name, skill in self.skills.items():
            if not skill.trained:
                lines.append(f"{name} is not trained. Run `devrobo play {name}`.")
                continue
            hope = f"expects {skill.expected_success:.0%} success"
            lines.append(
                f"{name} is trained, and {hope}."
                if skill.finished
                else f"{name} is partly trained, and {hope}. These ways may still be wrong: "
                f"`devrobo play {name}` carries on."
            )
            lines += [
                f"  In {state}: {', then '.join([*way.behaviours, 'attempt'])} "
                f"({way.expected_success:.0%})."
                for state, way in skill.preparations.items()
            ]
            if skill.performances:
                lines.append(
                    f"  Performed {skill.performances:,} times, {skill.successes:,} with success."
                )
        lines += [
            f"The robot has composed {name}: {', then '.join(steps)}."
            for name, steps in self.compositions.items()
        ]
        return "\n".join(lines)


def expected_success(knowledge: Knowledge, catalogue: Catalogue) -> float:
    """The chance of success in the best known way, with all fresh states equally likely."""
    ways = frozen_policy(knowledge).items()
    return fmean(way.expected_success for state, way in ways if state not in catalogue.never_fresh)


def summarise(memory: MemoryReader, model: RememberedModel | None = None) -> Summary:
    """Sum up a memory. A model that already follows it saves replaying the log."""
    model = model or RememberedModel(memory)
    catalogue, sensing = memory.catalogue(), memory.sensing()
    samples = memory.count(Purpose.SAMPLE)

    def skill(name: str) -> SkillSummary:
        record = memory.performances(name)
        if not memory.is_trained(name):
            return SkillSummary(False, False, None, {}, *record)
        knowledge = model.knowledge(name)
        finished = not (experiment_gains(knowledge).any() or memory.has_failed_since_play(name))
        return SkillSummary(
            True,
            finished,
            expected_success(knowledge, catalogue),
            frozen_policy(knowledge),
            *record,
        )

    return Summary(
        scenario=catalogue.scenario,
        rig=catalogue.rig,
        backend=catalogue.backend,
        robot_actions=memory.spent_learning(),
        haptic_samples=samples,
        sensing=sensing,
        skills={name: skill(name) for name in catalogue.skills},
        compositions=memory.compositions(),
        categories=_categories(memory) if catalogue.interactions else None,
    )


def _categories(memory: MemoryReader) -> list[str]:
    from devrobo.symbols import RememberedSymbols  # Slow to import, and most scenarios have none.

    return [category.name for category in RememberedSymbols(memory).theory().categories]
