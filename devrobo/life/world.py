"""The whole scene as the plan monitor's world: the subjects, and any objects to stack."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import inf

from devrobo.errors import DevroboError, ErrorCode
from devrobo.life.abilities import Abilities, Operator
from devrobo.life.goals import Goal
from devrobo.life.keys import SURPRISE
from devrobo.life.missing import missing_ability
from devrobo.life.pddl import Guess, steps_of, success, symbol, write_whole_domain
from devrobo.life.sensing import sense_state, unfamiliar
from devrobo.memory.records import Purpose
from devrobo.planning import Facts, Monitor, Problem, Step, read_domain
from devrobo.planning.pddl.model import TRUE
from devrobo.planning.states import solves
from devrobo.skills.actor import Actor
from devrobo.stacking.world import StackingWorld
from devrobo.symbols import Theory


class LifeWorld:
    """Implements `World`, for one episode. It knows no subject's state until a step has sensed it.

    In play, the last step that surprised it is kept in the memory, to be played with.

    Args:
        attempts: How many attempts of skills may fail before it gives up.

    Attributes:
        states: Of each subject, or None while it is unknown.
    """

    def __init__(self, actor: Actor, attempts: float = inf) -> None:
        self._actor, self._attempts = actor, attempts
        self._stacking: StackingWorld | None = None
        self._done: set[str] = set()
        self.recall()
        self.states: dict[str, str | None] = dict.fromkeys(self.abilities.states)

    def recall(self) -> None:
        """Plan with all that has been learned by now."""
        self.abilities: Abilities = self._actor.means.abilities()
        self._steps = steps_of(self.abilities)
        self._domain = read_domain(write_whole_domain(Theory(), self.abilities), "the skills")

    def pursue(self, text: str) -> Monitor:
        """The monitor that reaches a goal, as `achieve` is given it."""
        settings = self._actor.means.scenario.interactions
        self._goal = goal = Goal.read(text, self.abilities, stacks=bool(settings))
        if settings and goal.concerns_objects(self._domain):
            self._stacking = StackingWorld(self._actor, settings, goal.stacking)
        return Monitor(self, self._plan)

    def perceive(self, expected: Facts | None) -> Problem:
        """The subjects as they were last sensed, and the piles as they were last seen."""
        facts = {*(symbol(*each) for each in self.states.items()), *map(success, self._done)}
        problem = Problem(self._domain, {}, frozenset(), TRUE, has_costs=True)
        if self._stacking:
            problem = self._stacking.perceive(expected and expected - self._own_facts())
            operators = {name: self._domain.operators[name] for name in self._steps}
            domain = replace(
                problem.domain,
                predicates={**self._domain.predicates, **problem.domain.predicates},
                operators={**problem.domain.operators, **operators},
            )
            problem = replace(problem, domain=domain)
        return replace(problem, facts=problem.facts | facts, goal=self._goal.formula(problem))

    def _plan(self, problem: Problem) -> Sequence[Step]:
        """The cheapest. Sensing, which may change it, comes first; towers, which may fall, last."""
        explain = partial(missing_ability, self.abilities, self.states, problem.goal)
        steps = self._actor.means.plan(problem, True, explain)
        order = {Guess: 0, Operator: 1}
        tidy = sorted(steps, key=lambda step: order.get(type(self._steps.get(step[0])), 2))
        return tidy if solves(problem, tidy) else steps

    def act(self, step: Step) -> None:
        """Take a step, and sense each subject that it may have changed."""
        meant = self._steps.get(step[0])
        if meant is None:
            assert self._stacking
            self._stacking.act(step)
            return
        if isinstance(meant, Guess):
            self._sense(meant.subject)
        else:
            self._apply(meant)
        if self._stacking:
            self._stacking.glance()

    def carry_out(self, action: str) -> bool:
        """Run a behaviour or attempt a skill, and sense its subjects. False if it failed."""
        catalogue = self._actor.means.memory.catalogue()
        self.states |= dict.fromkeys(subjects := catalogue.subjects_of(action))
        if action not in catalogue.skills:
            self._actor.run(action)
            worked = not self._actor.complaint
        else:
            self._actor.skill = action
            if worked := self._actor.attempt():
                self._done.add(action)
        for subject in subjects:
            self._sense(subject)
        return worked

    def _apply(self, operator: Operator) -> None:
        expected, worked = self.states | operator.leads, self.carry_out(operator.action)
        self._attempts -= operator.is_skill and not worked
        if not self._attempts:
            why = f" {self._actor.complaint}" * bool(self._actor.complaint)
            self._actor.means.memory.keep(SURPRISE, operator.action)
            message = f"{operator.action} failed.{why} Try again, or play with it."
            raise DevroboError(ErrorCode.FAILED, message)
        astray = any(state not in (None, self.states[s]) for s, state in expected.items())
        if (astray or not worked) and self._actor.purpose is Purpose.PLAY:
            self._actor.means.memory.keep(SURPRISE, operator.action)
            self.recall()

    def _sense(self, subject: str) -> None:
        if (state := sense_state(self._actor, subject)) is None:
            raise unfamiliar(subject)
        self.states[subject] = state

    def _own_facts(self) -> Facts:
        states = [(n, s) for n, each in self.abilities.states.items() for s in [*each, None]]
        return frozenset([*(symbol(*s) for s in states), *map(success, self.abilities.skills)])
