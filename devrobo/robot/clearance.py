"""Whether a path is clear of the table, the arms, the fixtures and the keep-out zones."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from math import ceil

import mujoco
import numpy as np

from devrobo.arrays import Array
from devrobo.errors import UnknownNameError
from devrobo.robot.puppet import Puppet, collision_spec
from devrobo.robot.rig import Rig

STRIDE = 0.015  # No link goes further between two checks, so no finger steps over a thin wall.
CONTACT_SLACK = 0.001
HELD_SLACK = 0.01  # A held object's box is an estimate, and it is set down on things.

Depths = dict[tuple[int, int], float]


@dataclass(frozen=True)
class Held:
    """The box around what a hand holds, in the hand's frame."""

    centre: Array
    size: Array
    rotation: Array


class Clearance:
    """The cell's collision shapes. It knows nothing of objects that lie loose.

    Attributes:
        held: By arm. Change it through `hold`.
    """

    def __init__(self, rig: Rig) -> None:
        spec = collision_spec(rig)
        for name, arm in rig.arms.items():
            hand = spec.body(arm.hand.frame)
            own = [hand, *hand.find_all(mujoco.mjtObj.mjOBJ_BODY)]
            box = hand.add_body(name=_held_by(name))
            box.add_geom(name=box.name, type=mujoco.mjtGeom.mjGEOM_BOX, size=[1, 1, 1], mass=0)
            for link in own:
                spec.add_exclude(bodyname1=link.name, bodyname2=box.name)
        # The held boxes change size, which the bounding volumes of that phase would not follow.
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MIDPHASE
        puppet = Puppet(rig, spec)
        self._model = model = puppet.model
        self._data, self._place = puppet.data, puppet.place
        self._zones = {model.body(name).id for name in rig.keep_out}
        self._solids = set(np.flatnonzero(model.body_weldid == 0).tolist()) - self._zones
        self._boxes = {model.body(_held_by(name)).id for name in rig.arms}
        self._parts = {link: {model.body(link).id} for link in rig.model.links}
        self._parts |= {name: puppet.bodies_from(arm.hand.frame) for name, arm in rig.arms.items()}
        self._hands = {body for name in rig.arms for body in self._parts[name]}
        self.held: dict[str, Held] = {}
        for name in rig.arms:
            self.hold(name, None)

    def hold(self, arm: str, held: Held | None) -> None:
        """Say what a hand holds from now on."""
        body, geom = self._model.body(_held_by(arm)), self._model.geom(_held_by(arm))
        geom.contype = geom.conaffinity = held is not None
        self.held.pop(arm, None)
        if held:
            self.held[arm] = held
            body.pos = held.centre
            mujoco.mju_mat2Quat(body.quat, held.rotation.ravel())
            geom.size = self._model.geom_aabb[geom.id, 3:] = held.size / 2
            geom.rbound = np.linalg.norm(held.size) / 2

    def obstruction(self, path: Array, onto: Collection[str] | None = None) -> str | None:
        """What a path of joint positions would drive into what, or None if it is clear.

        What touches at the start may leave, but not go deeper.

        Args:
            onto: For a motion that contact ends: the links, and the hands by their arms' names,
                that a hand may meet. What is held may then be set down on the table or a fixture.
        """
        for name in onto or ():
            if name not in self._parts:
                raise UnknownNameError("link or arm", name, self._parts)
        touchable = {body for name in onto or () for body in self._parts[name]}
        depths = self._along(path)
        touching = next(depths)
        for overlaps in depths:
            for pair, depth in overlaps.items():
                is_zone, is_held = self._zones.intersection(pair), self._boxes.intersection(pair)
                slack = HELD_SLACK if is_held and not is_zone else CONTACT_SLACK
                meant = any(a in self._hands and b in touchable for a, b in (pair, pair[::-1]))
                meant |= onto is not None and bool(is_held and self._solids.intersection(pair))
                if depth > touching.get(pair, 0) + slack and not meant:
                    ids = sorted(pair, key=lambda body: bool(self._model.body_weldid[body]))
                    still, moving = (self._model.body(body).name for body in ids)
                    zone = "the keep-out zone " * bool(is_zone)
                    return f"{moving} into {zone}{still}"
        return None

    def trespass(self, path: Array) -> str | None:
        """The keep-out zone that a path would go into, or deeper into, whatever else it meets."""
        depths = self._along(path) if self._zones else iter([Depths()])
        inside = next(depths)
        for overlaps in depths:
            for pair, depth in overlaps.items():
                if depth > inside.get(pair, 0) + CONTACT_SLACK:
                    for zone in self._zones.intersection(pair):
                        return str(self._model.body(zone).name)
        return None

    def contacts(self, positions: Array) -> list[tuple[str, str]]:
        """The pairs of links that overlap in a posture."""
        [overlaps] = self._along(positions[None])
        pairs = [pair for pair, depth in overlaps.items() if depth > CONTACT_SLACK]
        return [(self._model.body(a).name, self._model.body(b).name) for a, b in pairs]

    def permits(self, start: Array, end: Array) -> bool:
        """Whether a step too small for `obstruction` to notice takes nothing deeper in."""
        before, *_, after = self._along(np.array([start, end]))
        return all(
            depth <= max(before.get(pair, 0), CONTACT_SLACK) for pair, depth in after.items()
        )

    def _along(self, path: Array) -> Iterator[Depths]:
        before, centres = path[0], None
        for knot in path:
            self._place(knot)
            earlier, centres = centres, self._data.geom_xpos.copy()
            yield self._overlaps()
            if earlier is not None:
                steps = ceil(np.square(centres - earlier).sum(axis=1).max() ** 0.5 / STRIDE)
                for step in range(1, steps):
                    self._place(before + (knot - before) * (step / steps))
                    yield self._overlaps()
            before = knot

    def _overlaps(self) -> Depths:
        mujoco.mj_collision(self._model, self._data)
        depths: Depths = {}
        if self._data.ncon:
            contacts = self._data.contact
            pairs = np.sort(self._model.geom_bodyid[contacts.geom]).tolist()
            for (first, second), distance in zip(pairs, contacts.dist.tolist(), strict=True):
                depths[first, second] = max(depths.get((first, second), 0), -distance)
        return depths


def _held_by(arm: str) -> str:
    return f"what the {arm} hand holds"
