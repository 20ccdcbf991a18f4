"""Abstract worlds for players: the book of the published protocol, and generated families."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from devrobo.play import Attempted, Began, Event, Ran, Sensed

SCRAMBLE = -1
"""In a behaviour's table: it leaves the object in any state."""

BOOK_SENSING = {"slide": 0.954, "poke": 0.606, "press": 0.346}


@dataclass(frozen=True)
class Rules:
    """The truth of a world, which no player sees.

    Attributes:
        states: The names of the states.
        effects: For each behaviour, the state to which it leads from each state.
        good: The states in which the basic behaviour succeeds.
        starts: The states in which the object is placed, each as often as the next.
        sensing: The accuracy of each sensing action.
        performance_actions: The robot actions that a performance may take.
        failure: The share of behaviours and attempts that fail. A failed behaviour does nothing.
        sticky: Whether a sensing action repeats its reading until the object moves.
    """

    states: Sequence[str]
    effects: Mapping[str, Sequence[int]]
    good: frozenset[int]
    starts: Sequence[int]
    sensing: Mapping[str, float] = field(default_factory=BOOK_SENSING.copy)
    performance_actions: int = 8
    failure: float = 0.02
    sticky: bool = False

    @property
    def behaviours(self) -> list[str]:
        """The names of the behaviours."""
        return list(self.effects)


class AbstractWorld:
    """Plays out rules, and counts robot actions and placements."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self.rules = rules
        self.actions = self.placements = 0
        self.state = rules.starts[0]
        self.before_action: Callable[[], None] = lambda: None
        self._random = random.Random(seed)
        self._readings: dict[str, int] = {}

    def place(self, state: int | None = None) -> "AbstractWorld":
        """Place the object anew, by default in a random start."""
        self.placements += 1
        self.state = self._random.choice(self.rules.starts) if state is None else state
        self._readings.clear()
        return self

    def sense(self, action: str) -> str:
        """Read the state, or else any other."""
        self._spend()
        if not (self.rules.sticky and action in self._readings):
            count = len(self.rules.states)
            right = self._random.random() < self.rules.sensing[action]
            error = 0 if right else self._random.randrange(1, count)
            self._readings[action] = (self.state + error) % count
        return self.rules.states[self._readings[action]]

    def run(self, behaviour: str) -> None:
        """Run a behaviour."""
        self._spend()
        target = self.rules.effects[behaviour][self.state]
        if self._random.random() >= self.rules.failure and target != self.state:
            self.state = (
                self._random.randrange(len(self.rules.states)) if target == SCRAMBLE else target
            )
            self._readings.clear()

    def attempt(self) -> bool:
        """Run the basic behaviour."""
        self._spend()
        return self.state in self.rules.good and self._random.random() >= self.rules.failure

    def _spend(self) -> None:
        self.before_action()
        self.actions += 1


def random_play(world: AbstractWorld, skill: str, actions: int) -> Iterator[Event]:
    """The log of aimless play, in episodes of eight actions, until so many have been spent."""
    rng, sensing = random.Random(actions), next(iter(world.rules.sensing))
    while world.actions < actions:
        world.place()
        yield Began()
        yield Sensed(sensing, world.sense(sensing))
        for behaviour in rng.choices(world.rules.behaviours, k=3):
            world.run(behaviour)
            yield Ran(behaviour)
            yield Sensed(sensing, world.sense(sensing))
        yield Attempted(skill, world.attempt())


def _disguised(rng: random.Random, tables: list[list[int]], actions: int, pits: int = 0) -> Rules:
    """Rules whose names and order give nothing away. State 0 is good; pits come last."""
    count = len(tables[0])
    order = rng.sample(range(count), count)
    position = {old: new for new, old in enumerate(order)} | {SCRAMBLE: SCRAMBLE}
    names = [f"b{number}" for number in rng.sample(range(1000), len(tables))]
    shuffled = rng.sample(tables, len(tables))
    return Rules(
        states=[f"s{number}" for number in rng.sample(range(1000), count)],
        effects={
            name: [position[table[old]] for old in order]
            for name, table in zip(names, shuffled, strict=True)
        },
        good=frozenset([position[0]]),
        starts=[position[state] for state in range(count - pits)],
        performance_actions=actions,
    )


def _idle(count: int, behaviours: int) -> list[list[int]]:
    return [list(range(count))] * behaviours


def _solvable(rng: random.Random, count: int, behaviours: int, acts: float) -> list[list[int]]:
    """Behaviours that act at random in a share of the states, with a way from each to state 0."""
    tables = [
        [rng.randrange(count) if rng.random() < acts else state for state in range(count)]
        for _ in range(behaviours)
    ]
    for state in range(1, count):
        rng.choice(tables)[state] = rng.randrange(state)
    return tables


def book(rng: random.Random, size: int = 6, turns: Sequence[int] = (1, 2, 3)) -> Rules:
    """Four orientations, and `size` behaviours: the turns, doing nothing and useless padding."""
    tables = [[(state + turn) % 4 for state in range(4)] for turn in turns]
    tables += _idle(4, size - len(turns) - 1)
    return _disguised(rng, tables, actions=8 if len(turns) > 1 else 10)


def tangle(rng: random.Random, count: int, size: int = 8) -> Rules:
    """Half of `size` behaviours have unrelated effects in each state, and half are useless."""
    tables = _solvable(rng, count, size // 2, acts=0.8) + _idle(count, size // 2)
    return _disguised(rng, tables, actions=4 + 2 * count.bit_length() + 2 * (count > 4))


def chain(rng: random.Random, count: int = 12) -> Rules:
    """A line of states. In each, one of three behaviours leads on and another leads back."""
    tables = [list(range(count)) for _ in range(3)]
    for state in range(count):
        on, back = rng.sample(tables, 2)
        on[state], back[state] = max(state - 1, 0), min(state + 1, count - 1)
    return _disguised(rng, tables + _idle(count, 2), actions=2 * count + 4)


def dead_ends(rng: random.Random, count: int = 8) -> Rules:
    """A tangle with two more states that nothing leaves, and behaviours that may fall into them."""
    pits = [count, count + 1]
    tables = _solvable(rng, count, 3, acts=0.8)
    tables += [
        [rng.choice(pits) if rng.random() < 0.6 else rng.randrange(count) for _ in range(count)]
        for _ in range(2)
    ]
    tables = [table + pits for table in tables] + _idle(count + 2, 2)
    return _disguised(rng, tables, actions=14, pits=len(pits))


def scramblers(rng: random.Random, count: int = 8) -> Rules:
    """A tangle in which three more behaviours throw the object into any state."""
    tables = _solvable(rng, count, 3, acts=0.8) + [[SCRAMBLE] * count] * 3 + _idle(count, 2)
    return _disguised(rng, tables, actions=14)


def sticky(rng: random.Random, count: int = 6) -> Rules:
    """A tangle with two mediocre sensing actions, which repeat a misreading until a move."""
    return replace(tangle(rng, count), sensing={"slide": 0.9, "poke": 0.8}, sticky=True)


Family = Callable[[random.Random], Rules]
