"""Random objects on the simulated table, for the benchmark and the tests of finding them."""

from dataclasses import dataclass
from itertools import product
from math import cos, pi, sin

import numpy as np

from devrobo.arrays import Array
from devrobo.robot.description import Description
from devrobo.robot.rotations import from_rpy
from devrobo.robot.sight import SeenObject
from devrobo.sim.items import Item, ObjectState, quaternion
from devrobo.skills.props import Build

KINDS = ("box", "ball", "upright cylinder", "lying cylinder", "cup")
AREA = np.array([[0.24, -0.22], [0.72, 0.22]])  # Of centres: in front of the arms at home.
GAP = 0.025
STAVES, WALL = 24, 0.004


@dataclass(frozen=True)
class Thing:
    """An object with the truth about its upright box."""

    kind: str
    size: Array
    place: Array
    yaw: float = 0.0

    @property
    def centre(self) -> Array:
        return np.append(self.place, self.size[2] / 2)

    @property
    def radius(self) -> float:
        is_round = self.kind not in ("box", "lying cylinder")
        return float(self.size[0] if is_round else np.hypot(*self.size[:2])) / 2

    def samples(self) -> Array:
        """Points throughout its box, one a row."""
        grid = np.array(list(product(np.linspace(-0.5, 0.5, 9), repeat=3)))
        if self.kind not in ("box", "lying cylinder"):
            grid = grid[np.hypot(*grid.T[:2]) <= 0.5]
        return self.centre + grid * self.size @ from_rpy((0, 0, self.yaw)).T

    def item(self) -> Item:
        length, width, height = self.size.tolist()
        origin, turn = np.append(self.place, 0), from_rpy((0, 0, self.yaw))
        if self.kind == "lying cylinder":
            origin = self.centre - turn[:, 0] * length / 2
            turn, height = from_rpy((0, pi / 2, self.yaw)), length
        shape = {"box": {"box": (length, width, height)}, "ball": {"sphere": width / 2}}
        build = Build.model_validate(shape.get(self.kind, {"cylinder": (width / 2, height)}))
        description = _cup(width / 2, height) if self.kind == "cup" else build.typical
        return Item(description, ObjectState(origin, quaternion(turn)))


def scatter(count: int, random: np.random.Generator) -> list[Thing]:
    """Objects of 3 to 12 cm whose bounding circles are at least `GAP` apart."""
    things: list[Thing] = []
    while len(things) < count:
        kind = KINDS[random.integers(len(KINDS))]
        width = random.uniform(0.05, 0.09) if kind == "cup" else random.uniform(0.03, 0.07)
        length = random.uniform(width, 0.12) if kind in ("box", "lying cylinder") else width
        height = width if kind in ("ball", "lying cylinder") else random.uniform(0.03, 0.1)
        size = np.array([length, width, height])
        for _ in range(100):
            new = Thing(kind, size, random.uniform(*AREA), random.uniform(-pi / 2, pi / 2))
            gaps = (np.hypot(*new.place - old.place) - new.radius - old.radius for old in things)
            if all(gap >= GAP for gap in gaps):
                things.append(new)
                break
    return things


def items(things: list[Thing]) -> dict[str, Item]:
    return {f"thing_{number}": thing.item() for number, thing in enumerate(things)}


def kind_of(seen: SeenObject) -> str:
    """The kind that the shape features say, each taken as 0 or 1."""
    has = {name: value > 0.5 for name, value in seen.features.items()}
    if has["hollow"]:
        return "cup"
    curves = has["curved_along"] + has["curved_across"]
    return ("upright cylinder" if has["round"] else "box", "lying cylinder", "ball")[curves]


def _cup(radius: float, height: float) -> Description:
    shapes = [(f'xyz="0 0 {WALL / 2}"', f'cylinder radius="{radius}" length="{WALL}"')]
    middle = radius - WALL / 2
    for angle in np.arange(STAVES) * 2 * pi / STAVES:
        pose = f'xyz="{middle * cos(angle)} {middle * sin(angle)} {height / 2}" rpy="0 0 {angle}"'
        shapes.append((pose, f'box size="{WALL} {2 * pi * radius / STAVES} {height}"'))
    solids = "".join(
        f"<{tag}><origin {pose}/><geometry><{shape}/></geometry></{tag}>"
        for pose, shape in shapes
        for tag in ("visual", "collision")
    )
    return Description(f'<robot name="cup"><link name="body">{solids}</link></robot>')
