"""A scenario's `planning` key: a user's PDDL domain, bound to what the robot can do and tell."""

from collections.abc import Collection
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from devrobo.config import Name, OwnFile, Section
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.planning import (
    Fact,
    Problem,
    pddl_name,
    read_domain,
    read_fact,
    read_goal,
    read_problem,
    read_text,
)
from devrobo.robot.arms import Arms
from devrobo.skills.function_call import FunctionCall
from devrobo.skills.success import Success

DEFAULT_GOAL = "default"

Names = Annotated[list[Name], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


class Deed(Section):
    """What the robot does for an operator.

    Attributes:
        run: Skills or behaviours, in turn. None at all, for a step that only keeps the books.
        object: The parameter that names the object which they are about, such as `?p`.
        keep: Whether the hands keep what they hold once its last skill has succeeded.
    """

    run: Names
    object: str | None = None
    keep: bool = False

    @model_validator(mode="before")
    @classmethod
    def _allow_names_alone(cls, given: Any) -> Any:
        return {"run": given} if isinstance(given, str | list) else given


class Listing(FunctionCall):
    """A function that gives all that a predicate holds of: names, or tuples of names."""

    def __call__(self, arms: Arms) -> list[tuple[str, ...]]:
        """The arguments of each fact, as PDDL names."""
        listed = self._call(arms)
        try:
            rows = [[row] if isinstance(row, str) else row for row in listed]
            if not isinstance(listed, str):
                return [tuple(map(pddl_name, row)) for row in rows]
        except (TypeError, AttributeError):
            pass
        raise BadInputError(f"A function in planning.lists must list names, not give {listed!r}.")

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        self._require_one_of("function")
        return self


class OwnDomain(Section):
    """A fact that nothing here perceives starts as the problem says, and follows the steps.

    Attributes:
        problem: The objects, the costs, the facts at the start, and the goal called `default`.
        seen: The type of the further objects that the camera finds.
        states: Facts, each with the perceptual states in which it holds.
        tests: Facts, each with the test that tells it.
        lists: Predicates, each with the function that lists its facts.
        optimal: Whether plans must be the cheapest.
    """

    domain: OwnFile
    problem: OwnFile
    operators: dict[str, Deed]
    seen: str | None = None
    states: dict[str, Names] = Field(default_factory=dict)
    tests: dict[str, Success] = Field(default_factory=dict)
    lists: dict[str, Listing] = Field(default_factory=dict)
    goals: dict[Name, str] = Field(default_factory=dict)
    optimal: bool = True

    @cached_property
    def start(self) -> Problem:
        """The two files, as they were when the scenario was loaded."""
        domain = read_domain(read_text(self.domain), str(self.domain))
        return read_problem(read_text(self.problem), domain, str(self.problem))

    @cached_property
    def deeds(self) -> dict[str, Deed]:
        """By the operators' names as PDDL reads them."""
        return {name.lower(): deed for name, deed in self.operators.items()}

    def fact(self, text: str) -> Fact:
        """A key of `states` or of `tests`."""
        return read_fact(text, self.start.domain, self.start.objects, text)

    @model_validator(mode="after")
    def _check(self) -> Self:
        domain = self.start.domain
        for name, deed in self.deeds.items():
            _require("operators", "action", name, domain.operators)
            parameters = dict(domain.operators[name].parameters)
            if deed.object is not None:
                _require(f"operators.{name}.object", "parameter", deed.object.lower(), parameters)
        if unbound := [name for name in domain.operators if name not in self.deeds]:
            raise ValueError(
                f"operators: bind {', '.join(unbound)} to a skill or a behaviour, or to [] if the "
                "robot has nothing to do for it"
            )
        if self.seen is not None:
            _require("seen", "type", self.seen.lower(), domain.types)
        for name in self.lists:
            _require("lists", "predicate", name.lower(), domain.predicates.keys() - domain.derived)
        told = [self.fact(text) for text in (*self.states, *self.tests)]
        for text, fact in zip((*self.states, *self.tests), told, strict=True):
            if told.count(fact) > 1 or fact[0] in map(str.lower, self.lists):
                raise ValueError(f"{text} is perceived in two ways. Keep one")
        for text, test in self.tests.items():
            if test.learned:
                raise ValueError(f"tests.{text}: `learned` judges a run, so it belongs to a skill")
        for name, text in self.goals.items() if self.seen is None else ():
            read_goal(text, domain, self.start.objects, f"goals.{name}")
        return self


def _require(key: str, kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise ValueError(f"{key}: {UnknownNameError(kind, name, sorted(known))}")
