"""The part of a scenario that the simulated partner and the referee read. The robot never does."""

from collections.abc import Iterable
from math import inf
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeFloat, model_validator

from devrobo.config import Name, Section, Vector
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.skills.props import Build, Spread, moving_joints, twice

MOST_OBJECTS = 100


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


class Preparation(Layout):
    """How a state differs from the objects' own layouts. A lone object's keys may stand here.

    Attributes:
        fresh: False if the state is prepared only when asked for by name, as for haptic samples.
    """

    objects: dict[Name, Layout] = Field(default_factory=dict)
    fresh: bool = True


class Condition(Section):
    """What the referee requires of one object.

    Attributes:
        x: With `y` and `z`, bounds on its origin, in the frame of `relative_to` or of the world.
        max_tilt: The greatest angle between its z axis and the vertical.
    """

    x: Bounds = (None, None)
    y: Bounds = (None, None)
    z: Bounds = (None, None)
    relative_to: str | None = None
    joints: dict[str, Bounds] = Field(default_factory=dict)
    max_tilt: NonNegativeFloat | None = None


Ruling = Annotated[dict[Name, Condition], Field(min_length=1)]
"""Success as the referee sees it: a condition for each object that matters."""


class Staging(Section):
    """The perceptual states, and the objects that the partner lays down to prepare them."""

    objects: dict[Name, Prop] = Field(default_factory=dict, max_length=MOST_OBJECTS)
    states: dict[
        Name, Annotated[Preparation, BeforeValidator(lambda keys: {} if keys is None else keys)]
    ] = Field(default_factory=dict)

    @property
    def fresh_states(self) -> list[str]:
        """The states in which a skill may be asked to start."""
        return [name for name, state in self.states.items() if state.fresh]

    def layouts(self, state: str | None) -> dict[str, Layout]:
        """How each object that is present lies in a state, in the order of laying."""
        preparation, layouts = self.states[state] if state else Preparation(), {}
        for name, prop in self.objects.items():
            changes = preparation.given | preparation.objects.get(name, Layout()).given
            joints = prop.joints | changes.get("joints", {})
            layouts[name] = Layout(**prop.given | changes | {"joints": joints})
        return {name: layout for name, layout in layouts.items() if layout.present}

    def check_ruling(self, key: str, ruling: Ruling) -> None:
        """Refuse a ruling, found at this key of the file, that names what no object has."""
        for name, condition in ruling.items():
            _require(key, "object", name, self.objects)
            self._check_parts(f"{key}.{name}", name, condition, self.objects)

    @model_validator(mode="after")
    def _check_states(self) -> Self:
        if self.states and not self.fresh_states:
            raise ValueError("states: all have `fresh: false`, so no start can be dealt")
        for index, (name, prop) in enumerate(self.objects.items()):
            self._check_layout(f"objects.{name}", name, prop, list(self.objects)[:index])
        for state, preparation in self.states.items():
            key = f"states.{state}"
            if preparation.given and len(self.objects) != 1:
                raise ValueError(
                    f"{key}: say whose {min(preparation.given)} this is, as in `objects: "
                    f"{{NAME: {{...}}}}`. Known objects: {', '.join(self.objects) or 'none'}."
                )
            for name in preparation.objects:
                _require(f"{key}.objects", "object", name, self.objects)
            layouts = self.layouts(state)
            for index, (name, layout) in enumerate(layouts.items()):
                if name in preparation.objects or preparation.given or layout.relative_to:
                    where = key if preparation.given else f"{key}.objects.{name}"
                    self._check_layout(where, name, layout, list(layouts)[:index])
        return self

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


def _require(key: str, kind: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise BadInputError(f"{key}: {UnknownNameError(kind, name, known)}")
