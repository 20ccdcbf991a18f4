"""Reads a goal: any number of names and PDDL conditions, all of which must hold."""

from dataclasses import dataclass

from devrobo.errors import BadInputError, DevroboError, ErrorCode, UnknownNameError
from devrobo.life.abilities import Abilities
from devrobo.life.pddl import success, symbol
from devrobo.planning import Domain, Fact, Problem, pddl_name
from devrobo.planning.pddl.formulas import Scope
from devrobo.planning.pddl.model import Formula
from devrobo.planning.pddl.syntax import Block, parse
from devrobo.symbols import GOALS

NOTHING = "(and)"


@dataclass(frozen=True)
class Goal:
    """What is asked for.

    Attributes:
        stacking: One of the stacking goals, or `NOTHING`.
        facts: Those that the other names stand for.
    """

    stacking: str
    facts: list[Fact]
    conditions: list[Block]

    @classmethod
    def read(cls, text: str, abilities: Abilities, stacks: bool) -> "Goal":
        """`stacks` is whether the scenario has objects to stack."""
        parts = parse(f"({text}\n)", "goal")
        words = list(dict.fromkeys(str(part) for part in parts if not isinstance(part, Block)))
        if len(stacking := [word for word in words if stacks and word in GOALS]) > 1:
            raise BadInputError(f"Ask for one of {' and '.join(stacking)}, and not for both.")
        named = {pddl_name(skill): [success(skill)] for skill in abilities.skills}
        named |= {name: [symbol(*subgoal)] for name, subgoal in abilities.subgoals.items()}
        facts: list[Fact] = []
        for word in [word for word in words if word not in stacking] if parts else [text]:
            if word not in named and word not in abilities.shown:
                known = [*GOALS * stacks, *abilities.shown, *named, "or a PDDL goal in brackets"]
                raise UnknownNameError("goal", word, known)
            facts += named.get(word) or _shown(word, abilities.shown[word])
        conditions = [part for part in parts if isinstance(part, Block)]
        return cls(stacking[0] if stacking else NOTHING, facts, conditions)

    def concerns_objects(self, without_objects: Domain) -> bool:
        """Whether it takes more than the subjects' symbols to say it."""

        def mentions(condition: Block) -> bool:
            if condition.head in ("and", "or", "not", "imply"):
                return any(mentions(part) for part in condition if isinstance(part, Block))
            return bool(condition) and without_objects.predicates.get(condition.head) != ()

        return self.stacking != NOTHING or any(map(mentions, self.conditions))

    def formula(self, problem: Problem) -> Formula:
        """All of it, given the problem that has its stacking part for a goal."""
        scope = Scope(problem.domain, problem.objects)
        return ("and", problem.goal, *self.facts, *map(scope.condition, self.conditions))


def _shown(name: str, states: dict[str, str | None]) -> list[Fact]:
    if strange := [subject for subject, state in states.items() if state is None]:
        raise DevroboError(
            ErrorCode.UNTRAINED,
            f"When {name} was shown, the {strange[0]} felt like no state that the robot knows. "
            "Let it play until it has met that state, or show the goal again.",
        )
    return [symbol(*each) for each in states.items()]
