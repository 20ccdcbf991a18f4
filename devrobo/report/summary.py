"""What a memory has taught, as plain data and as sentences. It is light enough for `status`."""

from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from devrobo.life.keys import SHOWN, SURPRISE
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.play import Knowledge, Preparation, frozen_policy
from devrobo.play.curiosity import experiment_gains
from devrobo.states.readings import Rereader

if TYPE_CHECKING:
    from devrobo.life.abilities import Abilities


@dataclass(frozen=True)
class SkillSummary:
    """One skill. Until it is trained it has no expected success and no preparations.

    Attributes:
        subjects: Those that it is about. With several, plans prepare it and no player does.
        finished: Whether play has nothing left to learn.
        expected_success: The robot's own estimate, over the fresh states.
        preparations: What it does before the attempt, by state.
        performances: Attempts outside play, and `successes` those that held.
    """

    subjects: list[str]
    trained: bool
    finished: bool
    expected_success: float | None
    preparations: dict[str, Preparation]
    performances: int
    successes: int

    def sentences(self, name: str) -> list[str]:
        """What `status` says of it."""
        record = f"  Performed {self.performances:,} times, {self.successes:,} with success."
        performed = [record] if self.performances else []
        if len(self.subjects) > 1 and self.trained:
            return [
                f"{name} involves {' and '.join(self.subjects)}, so plans prepare it.",
                *performed,
            ]
        if not self.trained:
            return [f"{name} is not trained. Run `devrobo play {name}`."]
        hope = f"expects {self.expected_success:.0%} success"
        standing = (
            f"{name} is trained, and {hope}."
            if self.finished
            else f"{name} is partly trained, and {hope}. These ways may still be wrong: "
            f"`devrobo play {name}` carries on."
        )
        ways = [
            f"  In {state}: {', then '.join([*way.behaviours, 'attempt'])} "
            f"({way.expected_success:.0%})."
            for state, way in self.preparations.items()
        ]
        return [standing, *ways, *performed]


@dataclass(frozen=True)
class Summary:
    """A memory at a glance. `dataclasses.asdict` makes it fit for JSON.

    Attributes:
        robot_actions: Those of learning: haptic samples and play, failed ones included.
        compositions: The steps of each behaviour that the robot has composed.
        categories: Those of objects, or None in a scenario that has no interactions.
        abilities: Its operators, subgoals and shown goals in sentences, where it plans with them.
        sensing: The chosen sensing actions, with the accuracy that play assumes of each.
        found: For each subject whose states the robot has found, how.
    """

    scenario: str
    rig: str
    backend: str
    robot_actions: int
    haptic_samples: int
    sensing: dict[str, float]
    found: dict[str, str]
    skills: dict[str, SkillSummary]
    compositions: dict[str, list[str]]
    categories: list[str] | None
    abilities: list[str]
    found_skills: list[str]
    next_practice: str

    def text(self) -> str:
        """The same in sentences, one a line."""
        samples = f" (haptic samples: {self.haptic_samples:,})" * bool(self.haptic_samples)
        lines = [
            f"Scenario {self.scenario} on the rig {self.rig}, with the backend {self.backend}.",
            f"Robot actions of learning: {self.robot_actions:,}{samples}.",
        ]
        if self.sensing:
            lines.append(f"The robot tells the states apart by {', '.join(self.sensing)}.")
        elif self.skills:
            lines.append("No sensing action is chosen yet.")
        for subject, sentence in self.found.items():
            lines.append(f"{subject}: {sentence}" if len(self.found) > 1 else sentence)
        if self.categories:
            lines.append(f"It knows these kinds of object: {', '.join(self.categories)}.")
        elif self.categories is not None:
            lines.append("It knows nothing of objects yet. Run `devrobo play objects`.")
        for name, skill in self.skills.items():
            lines += skill.sentences(name)
        lines += [
            f"The robot has composed {name}: {', then '.join(steps)}."
            for name, steps in self.compositions.items()
        ]
        return "\n".join([*lines, *self.abilities, self.next_practice])


def expected_success(knowledge: Knowledge, catalogue: Catalogue) -> float:
    """The chance of success in the best known way, with all fresh states equally likely."""
    ways = frozen_policy(knowledge).items()
    return fmean(way.expected_success for state, way in ways if state not in catalogue.never_fresh)


def summarise(memory: MemoryReader, model: RememberedModel | None = None) -> Summary:
    """Sum up a memory. A model that already follows it need not catch up."""
    model, catalogue = model or RememberedModel(memory), memory.catalogue()
    known, abilities, doubt = None, list[str](), None
    if catalogue.subjects or memory.fact(SHOWN):
        known, abilities, doubt = _abilities(memory, model)
    skills = {name: _skill(memory, model, name, known) for name in catalogue.skills}
    categories = _categories(memory) if catalogue.interactions else None
    return Summary(
        scenario=catalogue.scenario,
        rig=catalogue.rig,
        backend=catalogue.backend,
        robot_actions=memory.spent_learning(),
        haptic_samples=memory.count(Purpose.SAMPLE),
        sensing={
            action: accuracy
            for subject in catalogue.parts
            for action, accuracy in memory.about(subject).sensing().items()
        },
        found={
            subject: found.sentence()
            for subject in catalogue.parts
            if (found := Rereader(memory.about(subject)).found())
        },
        skills=skills,
        compositions=memory.compositions(),
        categories=categories,
        abilities=abilities,
        found_skills=list(known.subgoals) if known else [],
        next_practice=_next_practice(memory, skills, categories, doubt),
    )


def _skill(
    memory: MemoryReader, model: RememberedModel, name: str, known: "Abilities | None"
) -> SkillSummary:
    subjects, record = memory.catalogue().subjects_of(name), memory.performances(name)
    if len(subjects) > 1 and known:
        chance = max((each.chance for each in known.operators if each.action == name), default=None)
        finished = bool(chance) and all(each.action != name for each in known.experiments)
        return SkillSummary(subjects, bool(chance), finished, chance, {}, *record)
    if not (part := memory.about(subjects[0])).is_trained(name):
        return SkillSummary(subjects, False, False, None, {}, *record)
    knowledge = model.about(subjects[0]).knowledge(name)
    finished = not (experiment_gains(knowledge).any() or part.has_failed_since_play(name))
    hope = expected_success(knowledge, part.catalogue())
    return SkillSummary(subjects, True, finished, hope, frozen_policy(knowledge), *record)


def _next_practice(
    memory: MemoryReader,
    skills: dict[str, SkillSummary],
    categories: list[str] | None,
    doubt: str | None,
) -> str:
    if surprise := memory.fact(SURPRISE):
        return f"Next it would practise {surprise}, which last surprised it."
    unfinished = [name for name, s in skills.items() if len(s.subjects) == 1 and not s.finished]
    if unfinished:
        return f"Next it would practise {unfinished[0]}."
    if categories == []:
        return "Next it would poke and stack objects."
    return doubt or "It has nothing left to practise."


def _abilities(
    memory: MemoryReader, model: RememberedModel
) -> tuple["Abilities", list[str], str | None]:
    from devrobo.life.following import RememberedAbilities  # Slow to import, as below.
    from devrobo.life.sentences import describe_abilities, next_practice

    abilities = RememberedAbilities(memory, model)()
    return abilities, list(describe_abilities(abilities)), next_practice(abilities)


def _categories(memory: MemoryReader) -> list[str]:
    from devrobo.symbols import RememberedSymbols  # Slow to import, and most scenarios have none.

    return [category.name for category in RememberedSymbols(memory).theory().categories]
