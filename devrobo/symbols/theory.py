"""All that has been learned of objects. It is plain data, so it travels between nodes as JSON."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from devrobo.symbols.records import Features, Meaning, meaning_of, relations
from devrobo.symbols.trees import Rule, fitting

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
        tried: The inputs of each trial, and `outcomes` its effect.
    """

    effects: list[Effect]
    rules: list[Rule]
    tried: list[dict[str, float]]
    outcomes: list[int]

    def rule(self, inputs: Features) -> Rule:
        """The one that applies."""
        return self.rules[fitting(self.rules, inputs)]

    def expected(self, inputs: Features) -> Effect:
        """The likeliest effect."""
        return self.effects[self.rule(inputs).likeliest]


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

    def seen(self, rule: Rule) -> dict[Meaning, float]:
        """How often each of those has happened under it."""
        return self._by_meaning(rule.counts)

    def rise(self, top: Features, base: Features, meaning: Meaning | None = None) -> float:
        """By how much a pile is expected to grow, if the object stays on it or inside it."""
        if self.stacking is None:
            return top["height"]
        chances = self.stacking.rule(self.situation(top, base)).chances.tolist()
        fitting = [
            (chance, effect.mean["sunk"])
            for chance, effect in zip(chances, self._stack_effects, strict=True)
            if meaning_of(effect.mean) in ([meaning] if meaning else ["on", "inside"])
        ]
        _, sunk = max(fitting, default=(0, 0))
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
