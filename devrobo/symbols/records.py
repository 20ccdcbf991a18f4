"""An interaction: a behaviour on one object or two, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import hypot
from typing import Literal, Self

from devrobo.robot.sight import SeenObject

Features = Mapping[str, float]
"""An object's `length`, `width` and `height`, and the features of its shape."""

Meaning = Literal["on", "inside", "off"]

SIZES = ("length", "width", "height")
INSIDE = 0.75  # A ball that is seated in a cup's mouth sinks less.
STACK_UNITS = {"sunk": 0.25, "proud": 0.25, "strayed": 0.25}


def features_of(seen: SeenObject) -> dict[str, float]:
    """What is known of an object before it is touched. How well it was seen is no part of it."""
    shape = {name: float(value) for name, value in seen.features.items() if name != "hidden"}
    return dict(zip(SIZES, seen.size.tolist(), strict=True)) | shape


def record(
    features: Features,
    effects: Mapping[str, float],
    units: Mapping[str, float],
    base: Features | None = None,
) -> dict[str, float]:
    """An interaction as an action's `reading`.

    Args:
        effects: For stacking: the `rise` of the pile, and whether anything `strayed` from it.
        units: For each other effect, the least difference that matters.
        base: For stacking: the object underneath.
    """
    parts = {"object": features, "base": base or {}, "effect": effects, "unit": units}
    return {f"{part}.{k}": float(v) for part, values in parts.items() for k, v in values.items()}


@dataclass(frozen=True)
class Interaction:
    """The same, taken apart. `base` is empty unless it is a stacking."""

    behaviour: str
    object: Features
    base: Features
    effects: Mapping[str, float]
    units: Mapping[str, float]

    @classmethod
    def read(cls, behaviour: str, reading: Mapping[str, float]) -> Self:
        """From what `record` made."""
        parts: dict[str, dict[str, float]] = {"object": {}, "base": {}, "effect": {}, "unit": {}}
        for key, value in reading.items():
            part, _, name = key.partition(".")
            parts[part][name] = value
        top, base, effects, units = parts.values()
        if base:
            effects, units = stack_effects(top, base, effects), STACK_UNITS
        return cls(behaviour, top, base, effects, units)


def stack_effects(top: Features, base: Features, effects: Mapping[str, float]) -> dict[str, float]:
    """Free of the objects' sizes: `sunk` is 0 for one that lies on top, and 1 for one within.

    `proud` is the rest. Small values are told apart best, and both ends of that scale matter.
    """
    strayed = float(effects["strayed"] > 0.5)
    sunk = (top["height"] - effects["rise"]) / min(top["height"], base["height"])
    sunk = 0.0 if strayed else min(max(sunk, 0.0), 1.0)
    return {"sunk": sunk, "proud": 1 - sunk, "strayed": strayed}


def meaning_of(effects: Mapping[str, float]) -> Meaning:
    """What stacking effects, or the mean of some, amount to for a plan."""
    return "off" if effects["strayed"] > 0.5 else "inside" if effects["sunk"] > INSIDE else "on"


def stack_meaning(top: Features, base: Features, effects: Mapping[str, float]) -> Meaning:
    """The same, for effects as they were measured."""
    return meaning_of(stack_effects(top, base, effects))


def relations(top: Features, base: Features) -> dict[str, float]:
    """By how much an object's sizes exceed those of the one underneath."""
    # The farthest that its outline reaches: a rectangle's diagonal, or an ellipse's length.
    span = top["length"] if top.get("round", 0) > 0.5 else hypot(top["length"], top["width"])
    return {
        "width": top["width"] - base["width"],
        "length": top["length"] - base["width"],
        "span": span - base["width"],
        "height": top["height"] - base["height"],
    }
