"""The part of a scenario that the simulated partner and the referee read. The robot never does."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from math import inf, pi, prod
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeFloat, model_validator

from devrobo.config import Name, Section, Vector
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.skills.props import Build, Spread, moving_joints, twice

MOST_OBJECTS, MOST_COMBINATIONS = 100, 1000


def _in_order(ends: tuple[float | None, float | None]) -> tuple[float | None, float | None]:
    low, high = ends
    if low is not None and high is not None and low > high:
        raise ValueError(f"write the lower end first: [{high}, {low}]")
    return ends


Bounds = Annotated[tuple[float | None, float | None], AfterValidator(_in_order)]
"""The least and the most that is allowed. None leaves that end open."""


def within(value: float, bounds: Bounds) -> bool:
    """Whether the bounds allow this value."""
    low, high = bounds
    return bool((-inf if low is None else low) <= value <= (inf if high is None else high))


class Layout(Section):
    """Where the partner lays an object. Each scatter is the most that it errs, either way.

    Attributes:
        relative_to: `OBJECT` or `OBJECT/LINK`, in whose frame the pose is. By default the world's.
        roll: With `pitch`, tips the object over. Its lowest point then lies at `position`'s height.
    """

    position: Vector = (0, 0, 0)
    roll: float = 0
    pitch: float = 0
    yaw: float = 0
    relative_to: str | None = None
    joints: dict[str, Spread] = Field(default_factory=dict)
    position_scatter: Annotated[
        tuple[NonNegativeFloat, NonNegativeFloat], BeforeValidator(twice)
    ] = (0, 0)
    yaw_scatter: NonNegativeFloat = 0
    present: bool = True

    @property
    def given(self) -> dict[str, Any]:
        """The keys of a layout that the file spells out."""
        return {key: getattr(self, key) for key in self.model_fields_set & {*Layout.model_fields}}


class Prop(Layout, Build):
    """An object: how it is made, and how it lies unless a state says otherwise."""

    position: Vector = Field()


class Condition(Section):
    """What the referee requires of one object.

    Attributes:
        x: With `y` and `z`, bounds on its origin, in the frame of `relative_to` or of the world.
        yaw: The ends of the arc, anticlockwise, in which its x axis must point in that frame.
        max_tilt: The greatest angle between its z axis and the vertical.
    """

    x: Bounds = (None, None)
    y: Bounds = (None, None)
    z: Bounds = (None, None)
    yaw: Annotated[tuple[float, float], AfterValidator(_in_order)] = (-pi, pi)
    relative_to: str | None = None
    joints: dict[str, Bounds] = Field(default_factory=dict)
    max_tilt: NonNegativeFloat | None = None


Ruling = Annotated[dict[Name, Condition], Field(min_length=1)]
"""Success as the referee sees it: a condition for each object that matters."""


class Preparation(Layout):
    """How a start differs from the objects' own layouts. A lone object's keys may stand here.

    Attributes:
        fresh: False if it is prepared only when asked for by name, as for haptic samples.
        referee: When the objects count as lying so, for a goal that names it.
    """

    objects: dict[Name, Layout] = Field(default_factory=dict)
    fresh: bool = True
    referee: Ruling | None = None

    def changes(self, name: str) -> dict[str, Any]:
        """The keys that it gives for this object."""
        return self.given | self.objects.get(name, Layout()).given


Group = dict[
    Name, Annotated[Preparation, BeforeValidator(lambda keys: {} if keys is None else keys)]
]
"""Alternatives, of which each placement takes one."""


class Staging(Section):
    """The perceptual states, and the objects that the partner lays down to prepare them.

    Attributes:
        layouts: Groups of further ways to lay the objects, of which the robot is never told.
    """

    objects: dict[Name, Prop] = Field(default_factory=dict, max_length=MOST_OBJECTS)
    states: Group = Field(default_factory=dict)
    layouts: dict[Name, Annotated[Group, Field(min_length=1)]] = Field(default_factory=dict)

    @property
    def groups(self) -> dict[str, Group]:
        """The states, if there are any, and each group of layouts, by their keys in the file."""
        groups = {f"layouts.{name}": group for name, group in self.layouts.items()}
        return {"states": self.states} | groups if self.states else groups

    @property
    def preparations(self) -> Group:
        """Every state and layout that the partner can be asked for."""
        return {name: each for group in self.groups.values() for name, each in group.items()}

    @property
    def fresh_states(self) -> list[str]:
        """The states in which a skill may be asked to start."""
        return fresh(self.states)

    @property
    def fresh_starts(self) -> list[str]:
        """What trials are dealt from: those states, or else each combination of fresh layouts."""
        combinations = product(*map(fresh, self.layouts.values()))
        return self.fresh_states or [" ".join(names) for names in combinations]

    def named(self, start: str) -> list[str]:
        """The states and layouts that a text names, with spaces between them."""
        names = [start] if start in self.states else start.split()
        for name in names:
            if name not in self.preparations:
                kind = "layout" if self.layouts else "state"
                raise UnknownNameError(kind, name if self.layouts else start, self.preparations)
        for key, group in self.groups.items():
            if len(rivals := [name for name in names if name in group]) > 1:
                raise BadInputError(f"Name only one of {', '.join(rivals)}: all are in {key}.")
        return names

    def arrangement(self, names: Iterable[str]) -> dict[str, Layout]:
        """How each object that is present lies, in the order of laying. Later names prevail."""
        preparations, layouts = [self.preparations[name] for name in names], {}
        for name, prop in self.objects.items():
            keys = prop.given
            for preparation in preparations:
                changes = preparation.changes(name)
                keys |= changes | {"joints": keys.get("joints", {}) | changes.get("joints", {})}
            layouts[name] = Layout(**keys)
        return {name: layout for name, layout in layouts.items() if layout.present}

    def check_ruling(self, key: str, ruling: Ruling) -> None:
        """Refuse a ruling, found at this key of the file, that names what no object has."""
        for name, condition in ruling.items():
            _require(key, "object", name, self.objects)
            self._check_parts(f"{key}.{name}", name, condition, self.objects)

    @model_validator(mode="after")
    def _check_groups(self) -> Self:
        for index, (name, prop) in enumerate(self.objects.items()):
            self._check_layout(f"objects.{name}", name, prop, list(self.objects)[:index])
        keys, counts = {}, Counter(name for group in self.groups.values() for name in group)
        for group_key, group in self.groups.items():
            if not fresh(group):
                raise ValueError(f"{group_key}: all have `fresh: false`, so no start can be dealt")
            for name, preparation in group.items():
                keys[name] = key = f"{group_key}.{name}"
                if counts[name] > 1 or (self.layouts and " " in name):
                    raise ValueError(f"{key}: give it a name of one word that no other has")
                self._check_preparation(key, preparation)
        if prod(map(len, self.groups.values())) > MOST_COMBINATIONS:
            raise ValueError(f"the states and layouts make over {MOST_COMBINATIONS:,} combinations")
        for names in product(*self.groups.values()):
            self._check_combination(names, keys)
        return self

    def _check_preparation(self, key: str, preparation: Preparation) -> None:
        if preparation.given and len(self.objects) != 1:
            raise ValueError(
                f"{key}: say whose {min(preparation.given)} this is, as in `objects: "
                f"{{NAME: {{...}}}}`. Known objects: {', '.join(self.objects) or 'none'}."
            )
        for name in preparation.objects:
            _require(f"{key}.objects", "object", name, self.objects)
        self.check_ruling(f"{key}.referee", preparation.referee or {})

    def _check_combination(self, names: Sequence[str], keys: dict[str, str]) -> None:
        layouts, known = self.arrangement(names), self.preparations
        for index, (name, layout) in enumerate(layouts.items()):
            authors = [each for each in names if known[each].changes(name)]
            if authors or (names and layout.relative_to):
                last = (authors or names)[-1]
                where = keys[last] if known[last].given else f"{keys[last]}.objects.{name}"
                self._check_layout(where, name, layout, list(layouts)[:index])

    def _check_layout(self, key: str, name: str, layout: Layout, earlier: list[str]) -> None:
        self._check_parts(key, name, layout, earlier)
        for joint, limits in self.objects[name].typical.limits.items():
            if not all(limits.lower <= end <= limits.upper for end in layout.joints.get(joint, ())):
                raise ValueError(
                    f"{key}.joints.{joint}: it must lie between {limits.lower} and {limits.upper}"
                )

    def _check_parts(
        self, key: str, name: str, part: Layout | Condition, anchors: Iterable[str]
    ) -> None:
        for joint in part.joints:
            _require(f"{key}.joints", "joint", joint, moving_joints(self.objects[name].typical))
        if part.relative_to is not None:
            other, _, link = part.relative_to.partition("/")
            kind = "earlier object" if isinstance(part, Layout) else "object"
            _require(f"{key}.relative_to", kind, other, anchors)
            if link:
                _require(f"{key}.relative_to", "link", link, self.objects[other].typical.links)


def fresh(group: Group) -> list[str]:
    """Those of a group that may be drawn at random."""
    return [name for name, preparation in group.items() if preparation.fresh]


def _require(key: str, kind: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise BadInputError(f"{key}: {UnknownNameError(kind, name, known)}")
