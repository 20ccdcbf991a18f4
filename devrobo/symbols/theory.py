"""All that has been learned of objects. It is plain data, so it travels between nodes as JSON."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from devrobo.symbols.records import Features, Meaning, meaning_of, relations
from devrobo.symbols.trees import Rule, Test, fitting

SPAN = "relation.span"
SIZE_ERROR = 0.002  # Of a size relation: the camera's and the hand's together.

Pile = Sequence[tuple[str, Literal["table", "on", "inside"]]]
"""Objects from the bottom up, each with how it lies on what was there before it."""


class Effect(BaseModel):
    """A kind of effect that one behaviour has.

    Attributes:
        mean: Of each measured quantity.
        exemplar: An object that it is expected of, if there is one.
    """

    name: str
    count: int
    mean: dict[str, float]
    exemplar: dict[str, float] | None = None


class Regularities(BaseModel):
    """What one behaviour does, and when.

    Attributes:
        rules: Their outcomes index `effects`.
        tried: The inputs of each trial, `outcomes` its effect, and `measured` its quantities.
    """

    effects: list[Effect]
    rules: list[Rule]
    tried: list[dict[str, float]]
    outcomes: list[int]
    measured: list[dict[str, float]]

    def rule(self, inputs: Features) -> Rule:
        """The one that applies."""
        return self.rules[fitting(self.rules, inputs)]

    def expected(self, inputs: Features) -> Effect:
        """The likeliest effect."""
        return self.effects[self.rule(inputs).likeliest]

    def trend(self, effect: int, quantity: str, along: str, at: float) -> float:
        """What to expect of a quantity within one effect, by a straight line through its trials."""
        rows = [row for row, outcome in enumerate(self.outcomes) if outcome == effect]
        x, y = np.array([(self.tried[row][along], self.measured[row][quantity]) for row in rows]).T
        slope = (x - x.mean()) @ y / (len(x) * x.var() + SIZE_ERROR**2)
        return float(np.clip(y.mean() + slope * (at - x.mean()), y.min(), y.max()))


class Category(BaseModel):
    """The objects on which each behaviour has the same effect.

    Attributes:
        members: The features of those that were met, the most typical first.
    """

    name: str
    effects: list[str]
    members: list[dict[str, float]]


class Theory(BaseModel):
    """Categories from single objects, and rules from stacking them.

    Attributes:
        behaviours: Those on single objects, by name. Their inputs are an object's features.
        stacking: Its inputs are those of `situation`.
    """

    behaviours: dict[str, Regularities] = Field(default_factory=dict)
    categories: list[Category] = Field(default_factory=list)
    stacking: Regularities | None = None

    @property
    def rules(self) -> list[Rule]:
        """Those of stacking."""
        return self.stacking.rules if self.stacking else []

    def effects_on(self, features: Features) -> list[str]:
        """The effect that each behaviour is expected to have on an object: its category."""
        return [known.expected(features).name for known in self.behaviours.values()]

    def category(self, features: Features) -> Category | None:
        """An object's category, unless none like it has been met."""
        effects = self.effects_on(features)
        return next((each for each in self.categories if each.effects == effects), None)

    def situation(self, top: Features, base: Features) -> dict[str, float]:
        """All that a stacking rule may ask: the two categories, and their size relations."""
        pair = {"top": top, "base": base}
        kinds = {f"{role}.{name}": 1.0 for role, it in pair.items() for name in self.effects_on(it)}
        return kinds | {f"relation.{name}": size for name, size in relations(top, base).items()}

    def chances(self, rule: Rule) -> dict[Meaning, float]:
        """How likely a stacking rule makes it that the object ends on, inside or off its base."""
        return self._by_meaning(rule.chances.tolist())

    def near_miss(self, top: Features, base: Features, meaning: Meaning) -> float:
        """How likely the sizes make it, given their error, that a rule for another end applies."""
        situation = self.situation(top, base)
        return sum(
            prod(
                test.chance(situation, SIZE_ERROR) if is_relation(test) else test.holds(situation)
                for test in rule.tests
            )
            for rule in self.rules
            if self.meaning(rule) != meaning
        )

    def meaning(self, rule: Rule) -> Meaning:
        """The likeliest end under a stacking rule."""
        chances = self.chances(rule)
        return max(chances, key=chances.__getitem__)

    def seen(self, rule: Rule) -> dict[Meaning, float]:
        """How often each of those has happened under it."""
        return self._by_meaning(rule.counts)

    def rise(self, top: Features, base: Features, meaning: Meaning | None = None) -> float:
        """By how much a pile is expected to grow, if the object stays on it or inside it."""
        if self.stacking is None:
            return top["height"]
        situation = self.situation(top, base)
        chances = self.stacking.rule(situation).chances
        fitting = [
            index
            for index, effect in enumerate(self.stacking.effects)
            if meaning_of(effect.mean) in ([meaning] if meaning else ["on", "inside"])
        ]
        if not fitting:
            return top["height"]
        likeliest = max(fitting, key=chances.__getitem__)
        sunk = self.stacking.trend(likeliest, "sunk", SPAN, situation[SPAN])
        return top["height"] - sunk * min(top["height"], base["height"])

    def disappears_in(self, top: Features, base: Features) -> bool:
        """Whether an object inside another leaves that one to carry whatever comes next."""
        return top["height"] < base["height"] and not self._is_container(top)

    def support(self, objects: Mapping[str, Features], pile: Pile) -> str:
        """The object of a pile that the next one would meet."""
        support = pile[0][0]
        for name, how in pile[1:]:
            if how != "inside" or not self.disappears_in(objects[name], objects[support]):
                support = name
        return support

    @property
    def _stack_effects(self) -> list[Effect]:
        return self.stacking.effects if self.stacking else []

    def _by_meaning(self, by_effect: Sequence[float]) -> dict[Meaning, float]:
        sums: dict[Meaning, float] = {"on": 0, "inside": 0, "off": 0}
        for effect, amount in zip(self._stack_effects, by_effect, strict=True):
            sums[meaning_of(effect.mean)] += amount
        return sums

    def _is_container(self, features: Features) -> bool:
        """Whether a small thing of any category would go inside it."""
        for category in self.categories if self.stacking else ():
            small = self.situation(category.members[0], features)
            small |= {key: -features["width"] / 2 for key in small if key.startswith("relation.")}
            if self.stacking and self.chances(self.stacking.rule(small))["inside"] > 0.5:
                return True
        return False


def is_relation(test: Test) -> bool:
    """Whether a stacking rule's test is of sizes, and not of a category."""
    return test.input.startswith("relation.")
