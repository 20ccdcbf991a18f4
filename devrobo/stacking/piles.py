"""Keeps track of which objects are in which pile, though the camera sees each pile as one blob."""

from dataclasses import dataclass, replace
from itertools import product
from math import hypot
from typing import Literal

import numpy as np

from devrobo.robot.sight import SeenObject
from devrobo.symbols import features_of, stack_meaning
from devrobo.symbols.records import SIZES

SAME_PLACE = 0.025
HEIGHT_SLACK = 0.006
OUTLINE_SLACK = 0.015
SIZE_SLACK = 0.008
SHAPE_SLACK = 0.6
HOLLOW, ROUND = 0.25, 0.5
THINNEST_WALLS = 0.002
HAS_MOVED = 0.3  # Against a difference of 1, at which two sightings are different objects.


@dataclass(frozen=True)
class Layer:
    """An object in a pile, and the pile's height once it had joined."""

    name: str
    how: Literal["table", "on", "inside"]
    height: float


@dataclass
class Pile:
    """Its layers from the bottom up, and how it last looked, centred on its lowest object."""

    layers: list[Layer]
    seen: SeenObject

    @property
    def hidden(self) -> list[str]:
        """The objects of which its height says nothing."""
        pairs = zip(self.layers, self.layers[1:], strict=False)
        return [upper.name for lower, upper in pairs if upper.height < lower.height + HEIGHT_SLACK]


class Piles:
    """What is believed of the table. Every belief is checked against each new look.

    Attributes:
        features: Of each object ever met, as it first looked by itself.
        piles: Each object now on the table is in one. A loose object is a pile of one.
    """

    def __init__(self, blobs: list[SeenObject], widest: float) -> None:
        self._widest = widest
        self.features: dict[str, dict[str, float]] = {}
        self.piles: list[Pile] = []
        self._blobs: list[SeenObject] = []
        self.see(blobs)

    @property
    def present(self) -> dict[str, dict[str, float]]:
        """The features of the objects that are on the table."""
        names = {layer.name for pile in self.piles for layer in pile.layers}
        return {name: features for name, features in self.features.items() if name in names}

    @property
    def highest(self) -> float:
        """The height of the highest thing in sight."""
        return max((float(blob.size[2]) for blob in self._blobs), default=0)

    def holding(self, name: str) -> Pile | None:
        """The pile that an object is in, unless it is out of sight."""
        return next((p for p in self.piles if any(each.name == name for each in p.layers)), None)

    def see_stacked(self, top: str, base: str, blobs: list[SeenObject]) -> dict[str, float]:
        """Take in the look after an object was put on the pile of another. Gives the effects."""
        pile, rise, strayed = self.holding(base), 0.0, True
        if pile and (blob := _blob_at(pile.seen, blobs)):
            rise = float(blob.size[2] - pile.seen.size[2])
            members = [self.features[name] for name in (top, *(each.name for each in pile.layers))]
            outline = max(hypot(each["length"], each["width"]) for each in members)
            # Only what is hollow, wider and about as high can take an object in without growing.
            swallowed = (
                pile.seen.features["hollow"] > HOLLOW
                and rise > -HEIGHT_SLACK
                and self.features[top]["width"] < self.features[base]["width"] - THINNEST_WALLS
                and self.features[top]["height"] < self.features[base]["height"] + HEIGHT_SLACK
            )
            strayed = (
                len(blobs) >= len(self._blobs)
                or blob.size[0] > outline + OUTLINE_SLACK
                or not (rise > HEIGHT_SLACK or swallowed)
            )
        effects = {"rise": rise, "strayed": float(strayed)}
        how = stack_meaning(self.features[top], self.features[base], effects)
        if pile and how != "off":
            pile.layers.append(Layer(top, how, float(pile.seen.size[2]) + rise))
        self.see(blobs)
        return effects

    def see(self, blobs: list[SeenObject]) -> None:
        """Keep as much of each pile as its height bears out, and recognise all that is loose."""
        places = {pile.layers[0].name: pile.seen for pile in self.piles}
        standing, loose = [], list(blobs)
        for pile in self.piles:
            if len(pile.layers) > 1 and (blob := _blob_at(pile.seen, loose)):
                while pile.layers and pile.layers[-1].height > blob.size[2] + HEIGHT_SLACK:
                    pile.layers.pop()
                if len(pile.layers) > 1:
                    centre = np.append(pile.seen.position[:2], blob.position[2])
                    standing.append(Pile(pile.layers, replace(blob, position=centre)))
                    loose = [each for each in loose if each is not blob]
        proven = {each.name for p in standing for each in p.layers if each.name not in p.hidden}
        named = self._recognise(loose, [n for n in self.features if n not in proven], places)
        for pile in standing:
            pile.layers = [layer for layer in pile.layers if layer.name not in named]
        alone = [Pile([Layer(name, "table", blob.size[2])], blob) for name, blob in named.items()]
        self.piles, self._blobs = standing + alone, blobs

    def _recognise(
        self, blobs: list[SeenObject], names: list[str], places: dict[str, SeenObject]
    ) -> dict[str, SeenObject]:
        """By looks, with the place as a tie-break. What looks like nothing known is new."""
        matches = []
        for (row, blob), name in product(enumerate(blobs), names):
            stayed = name in places and _blob_at(places[name], [blob])
            unlike = _difference(_features(blob), self.features[name]) / (2 if stayed else 1)
            if unlike < 1:
                matches.append((unlike + (0 if stayed else HAS_MOVED), row, name))
        found: dict[int, str] = {}
        for _, row, name in sorted(matches):
            if row not in found and name not in found.values():
                found[row] = name
        for row, blob in enumerate(blobs):
            if row not in found and blob.size[1] <= self._widest:
                found[row] = f"object_{len(self.features) + 1}"
                self.features[found[row]] = _features(blob)
        return {name: blobs[row] for row, name in found.items()}


def distance(one: SeenObject, other: SeenObject) -> float:
    """Between two sightings, along the table."""
    return float(np.linalg.norm((one.position - other.position)[:2]))


def _features(blob: SeenObject) -> dict[str, float]:
    """The least box around a circle seizes on noise for its width, so both sides are averaged."""
    features = features_of(blob)
    if features.get("round", 0) > ROUND and blob.size[0] - blob.size[1] < SIZE_SLACK:
        features["length"] = features["width"] = float(blob.size[:2].mean())
    return features


def _blob_at(place: SeenObject, blobs: list[SeenObject]) -> SeenObject | None:
    return next((blob for blob in blobs if distance(blob, place) < SAME_PLACE), None)


def _difference(one: dict[str, float], other: dict[str, float]) -> float:
    return max(abs(one[k] - other[k]) / (SIZE_SLACK if k in SIZES else SHAPE_SLACK) for k in one)
