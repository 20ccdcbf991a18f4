"""The robot as the world in which plans for a user's own domain are carried out."""

from collections.abc import Iterator
from dataclasses import replace

from devrobo.errors import DevroboError, ErrorCode, UnknownNameError
from devrobo.life.sensing import sense_state, unfamiliar
from devrobo.memory.records import Purpose
from devrobo.planning import Fact, Facts, Problem, Step, pddl_name, read_fact, read_goal, to_text
from devrobo.planning.pddl.model import Formula
from devrobo.planning.states import bind
from devrobo.skills.learner import Learner
from devrobo.skills.own_domain import DEFAULT_GOAL, Deed, OwnDomain


class OwnWorld:
    """Implements `World`, for one goal. It learns nothing."""

    def __init__(self, learner: Learner, own: OwnDomain, goal: str) -> None:
        self._learner, self._means, self._own = learner, learner.means, own
        self._goal_name, self._problem = goal, own.start
        self._deed: Deed | None = None
        self._has_failed = self._is_holding = False
        if own.seen is None:
            self._goal()  # A mistake in it is told before anything moves.
        if own.states and not self._means.memory.sensing():
            raise DevroboError(
                ErrorCode.UNTRAINED,
                "Facts here rest on perceptual states, which the robot cannot tell yet. Run "
                "`devrobo play SKILL` first.",
            )

    def perceive(self, expected: Facts | None) -> Problem:
        """What can be told is perceived. The rest is believed, unless the last step failed."""
        if expected is not None and not self._has_failed:
            self._problem = replace(self._problem, facts=expected)
        if self._deed and not self._deed.run:
            return self._problem
        self._learner.pursuit.check()
        self._find_objects()
        goal, listed = self._goal(), {name.lower() for name in self._own.lists}
        facts = {fact for fact in self._problem.facts if fact[0] not in listed}
        facts.update(self._listed_facts())
        for fact, holds in self._verdicts():
            (facts.add if holds else facts.discard)(fact)
        self._problem = replace(self._problem, facts=frozenset(facts), goal=goal)
        return self._problem

    def act(self, step: Step) -> None:
        """Run what its operator is bound to, as far as that works."""
        self._deed = deed = self._own.deeds[step[0]]
        arms, self._has_failed = self._means.arms, False
        arms.wanted_object = bind(self._problem, step)[deed.object.lower()] if deed.object else ""
        for count, name in enumerate(deed.run, start=1):
            if not self._run(name, keeps=deed.keep and count == len(deed.run)):
                self._has_failed = True
                break
        arms.wanted_object = ""

    def _run(self, name: str, keeps: bool) -> bool:
        is_skill = name in self._means.scenario.skills
        actor = self._learner.actor(name if is_skill else "", Purpose.PERFORM)
        if is_skill:
            actor.keeps = keeps
            worked = bool(actor.perform(actor))
        else:
            actor.run(name)
            worked = not actor.complaint
        self._is_holding = worked and actor.keeps
        return worked

    def _goal(self) -> Formula:
        name, named = self._goal_name, self._own.goals
        if name not in named and name == DEFAULT_GOAL:
            return self._own.start.goal
        if name not in named and "(" not in name:
            raise UnknownNameError("goal", name, [*named, DEFAULT_GOAL, "or PDDL in brackets"])
        text, file = (named[name], f"goals.{name}") if name in named else (name, "goal")
        return read_goal(text, self._problem.domain, self._problem.objects, file)

    def _find_objects(self) -> None:
        """One that is out of sight stays an object, since a hand or a drawer may hide it."""
        if self._own.seen is not None:
            seen = {
                pddl_name(each.name): self._own.seen.lower() for each in self._means.arms.look()
            }
            self._problem = replace(self._problem, objects={**seen, **self._problem.objects})

    def _listed_facts(self) -> Iterator[Fact]:
        domain, objects = self._problem.domain, self._problem.objects
        for predicate, listing in self._own.lists.items():
            for arguments in listing(self._means.arms):
                text = to_text((predicate, *arguments))
                yield read_fact(text, domain, objects, f"planning.lists.{predicate} gave {text}")

    def _verdicts(self) -> Iterator[tuple[Fact, bool]]:
        own, means = self._own, self._means
        for text, test in own.tests.items():
            yield own.fact(text), test(means.arms, means.outside, skill=text)
        if self._is_holding:
            return  # Sensing needs the hands.
        if own.tests or own.lists:
            means.park()
        if own.states:
            state = self._sense_state()
            yield from ((own.fact(text), state in states) for text, states in own.states.items())

    def _sense_state(self) -> str:
        subject = self._means.scenario.name
        if (state := sense_state(self._learner.actor("", Purpose.PERFORM), subject)) is None:
            raise unfamiliar(subject)
        return state
