"""A world of synthetic traces, played by the real loop of play into a real memory."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from types import SimpleNamespace

import numpy as np

from devrobo.errors import DevroboError, ErrorCode
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.memory.writer import MemoryWriter
from devrobo.perception.estimator import StateEstimator
from devrobo.play import Player
from devrobo.robot.trace import Trace
from devrobo.skills.playing import Playing
from devrobo.skills.pursuit import SpentError
from devrobo.skills.spread import in_turn

SKILL = "skill"
TIMES = np.linspace(0, 1, 60)


def bump(place, random, faint=0.0):
    """A push of about 8 N at one of six places. `faint` is a steady force in another channel."""
    wrenches = random.normal(0, 0.2, (len(TIMES), 6))
    moment = 0.25 + 0.5 * (place % 2) + random.uniform(-0.01, 0.01)
    wrenches[:, place // 2] += random.uniform(7, 9) * np.exp(-(((TIMES - moment) / 0.1) ** 2))
    wrenches[:, 3:] /= 15
    wrenches[:, 5] += faint / 5
    return Trace(TIMES, wrenches)


def ring(count):
    return {"turn": [(state + 1) % count for state in range(count)]}


@dataclass
class World:
    """`moves` has each behaviour's effect by state, and `feels` each sensing action's trace."""

    moves: dict
    starts: list
    good: int | None = 0
    feels: dict = field(default_factory=lambda: {"stroke": bump})
    seed: int = 0
    limit: float = 400
    spent: int = 0
    state: int = 0

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        self.truth = {}

    def place(self, _=None):
        self.state = self.starts[self.random.integers(len(self.starts))]

    def check(self):
        if self.spent >= self.limit:
            raise SpentError

    @property
    def catalogue(self):
        skills = [] if self.good is None else [SKILL]
        names = (dict.fromkeys(each, "1") for each in (self.feels, self.moves, skills))
        return Catalogue("felt", "rig", "mujoco", ["right"], [], *names)


class Actor:
    def __init__(self, world, means, purpose):
        self.world, self.means, self.purpose = world, means, purpose
        self.episode = means.memory.next_episode()

    def record(self, kind, name, **outcome):
        self.world.check()
        self.world.spent += 1
        number = self.means.memory.note(self.episode, self.purpose, kind, name)
        self.means.memory.commit(number, Outcome(**outcome), Trace(TIMES[:2], np.zeros((2, 6))))
        self.world.truth[number] = self.world.state

    def sense(self, action):
        trace = self.world.feels[action](self.world.state, self.world.random)
        if trace is None:
            self.record(Kind.SENSE, action, error="OBJECT_NOT_FOUND: It is gone.")
            raise DevroboError(ErrorCode.OBJECT_NOT_FOUND, "It is gone.")
        reading = (
            self.means.estimator.estimate(action, trace) if self.means.memory.sensing() else None
        )
        self.record(Kind.SENSE, action, haptic=trace, reading=reading)
        return reading

    def run(self, behaviour):
        self.record(Kind.RUN, behaviour)
        self.world.state = self.world.moves[behaviour][self.world.state]

    def attempt(self):
        success = self.world.state == self.world.good
        self.record(Kind.ATTEMPT, SKILL, success=success)
        return success


@contextmanager
def playing_in(world, folder):
    """A `Playing` as after a restart, on whatever memory the folder holds."""
    with MemoryWriter(folder, world.catalogue) as memory:
        memory._database.execute("PRAGMA synchronous = OFF")
        means = SimpleNamespace(
            memory=memory,
            estimator=StateEstimator(memory),
            model=RememberedModel(memory),
            scenario=SimpleNamespace(hierarchy=lambda skill: [skill], budget=inf),
        )

        def player(skill):
            names = memory.catalogue().states, list(world.moves), memory.sensing()
            return Player(*names, skill=skill, model=means.model)

        def actor(_skill, purpose, _prepared=None):
            return Actor(world, means, purpose)

        world.max_actions, world.rollouts = inf, 0  # It serves as the pursuit too.
        yield Playing(means, world, world, actor, player, world.random, 100, inf, in_turn)


def succeeds_from(state, playing):
    playing.partner.state = state
    return playing.player(SKILL).perform(playing.actor(SKILL, Purpose.PERFORM)).success
