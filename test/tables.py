"""A small world for players, given as a table."""

import random

from devrobo.play import Attempted, Began, Ran, Sensed

TURNS = {"quarter": "bcda", "half": "cdab", "three_quarters": "dabc"}
SENSING = {"slide": 0.97}


class Cancelled(Exception):
    pass


class Table:
    """The states are letters, of which "a" is good. A behaviour lists where each one leads."""

    def __init__(self, effects, seed=0, noise=0.0, states="abcd"):
        self.effects, self.noise, self.states = dict(effects), noise, list(states)
        self.random, self.log, self.cancel_at = random.Random(seed), [], None

    def place(self, state=None):
        self.state = state or self.random.choice(self.states)
        return self

    def sense(self, action):
        self.note(action)
        return self.random.choice(self.states) if self.slips() else self.state

    def run(self, behaviour):
        self.note(behaviour)
        if not self.slips():
            self.state = self.effects[behaviour][self.states.index(self.state)]

    def attempt(self):
        self.note("attempt")
        return self.state == "a" and not self.slips()

    def note(self, action):
        if len(self.log) == self.cancel_at:
            self.cancel_at = None
            raise Cancelled
        self.log.append(action)

    def slips(self):
        return self.random.random() < self.noise


class Recorded:
    """A table whose robot actions are noted as events, as a memory notes them."""

    def __init__(self, table, events, skill="skill"):
        self.table, self.events, self.skill = table, events, skill
        events.append(Began())

    def sense(self, action):
        self.events.append(Sensed(action, self.table.sense(action)))
        return self.events[-1].reading

    def run(self, behaviour):
        self.table.run(behaviour)
        self.events.append(Ran(behaviour))

    def attempt(self):
        self.events.append(Attempted(self.skill, self.table.attempt()))
        return self.events[-1].success


def play_out(player, world, limit, start=None):
    """Play until the player is finished, which must be within so many robot actions."""
    limit += len(world.log)
    while not player.finished:
        player.rollout(world.place(start))
        assert len(world.log) < limit, "play does not end"
    return player
