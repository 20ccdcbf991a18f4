"""The paper's player: projective simulation, with its boredom and creativity."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from devrobo.errors import BadInputError
from devrobo.play.clips import Clips, ForwardModel, is_hopeless, is_solved, normalised_entropy
from devrobo.play.creativity import Chain, named
from devrobo.play.events import Attempted, Began, Event, Ran, Sensed
from devrobo.play.method import Result, World, action_limit, whole_number
from devrobo.play.sensing import likeliest_state
from devrobo.play.vocabulary import Vocabulary

IMMUNITY = 0.9  # The chance of not being bored in a state about which nothing is known.
HASTE = 0.05  # How much a bored robot prefers a short path.
ABSENCE = 10  # A state that goes unmet for this many attempts per state is not waited for.

Clip = TypeVar("Clip")


@dataclass
class _Leg:
    """A reading, and the behaviours that ran before the next."""

    action: str
    state: str | None
    chain: Chain = ()


def _draw(edges: Mapping[Clip, float], random: Random) -> Clip:
    return random.choices(list(edges), list(edges.values()))[0]


def _fitting(edges: Mapping[Chain, float], room: int) -> dict[Chain, float]:
    return {chain: weight for chain, weight in edges.items() if len(chain) <= max(room, 0)}


class ProjectivePlayer:
    """Widens one skill by random walks from a sensing action to a state to a behaviour.

    It learns through `recall` alone, so replaying a log rebuilds it.

    Args:
        states: The names of the perceptual states.
        behaviours: The names of the preparatory behaviours. Doing nothing is implied.
        sensing: The accuracy of each sensing action, by name.
        seed: Decides the walks.
        skill: Only attempts of this skill are rewarded.
        boredom: Whether it leaves a state that it has mastered for one that it has not.
        creativity: Whether it composes new behaviours.
        greedy: Whether a performance takes the heaviest edges. The paper draws them, as in play.
    """

    def __init__(
        self,
        states: Iterable[str],
        behaviours: Iterable[str],
        sensing: Mapping[str, float],
        seed: int = 0,
        *,
        skill: str = "skill",
        boredom: bool = True,
        creativity: bool = True,
        greedy: bool = True,
    ) -> None:
        self._vocabulary = names = Vocabulary(states, behaviours, sensing)
        self.skill = skill
        self.clips = Clips(names)
        self._model = ForwardModel(names.states)
        self._boredom, self._creativity, self._greedy = boredom, creativity, greedy
        self._seed = whole_number("seed", seed, least=0)
        self._performing = Random(self._seed)
        self._legs: list[_Leg] = []
        self._attempts = 0
        self._last_met = dict.fromkeys(names.states, 0)

    @property
    def finished(self) -> bool:
        """Whether every state is solved, hopeless or no longer met."""
        long_ago = self._attempts - ABSENCE * len(self._last_met)
        return all(
            is_solved(edges) or is_hopeless(edges) or self._last_met[state] <= long_ago
            for state, edges in self._main_edges().items()
        )

    @property
    def default_max_actions(self) -> int:
        """As many as the default player has."""
        return self._vocabulary.episode_actions

    def compositions(self) -> dict[str, Chain]:
        """The composed behaviours that solve a state, by name."""
        solved = filter(is_solved, self._main_edges().values())
        chains = (max(edges, key=edges.__getitem__) for edges in solved)
        return named(chains, self._vocabulary.behaviours)

    def rollout(self, world: World, max_actions: int | None = None) -> Result:
        """Sense, move on if bored, prepare, sense what that did, attempt, and reward the walk."""
        limit = action_limit(self, max_actions)
        # Seeded by the log, so that a player rebuilt from it walks as this one would have.
        random = Random(f"{self._seed} {self._attempts}")
        action = _draw(self.clips.sensing, random)
        self.recall(Began())

        def run_and_sense(chain: Chain, sense: bool = True) -> int:
            for behaviour in chain:
                world.run(behaviour)
                self.recall(Ran(behaviour))
            if sense:
                self.recall(Sensed(action, world.sense(action)))
            return len(chain) + sense

        spent = 1  # The attempt.
        if limit > spent:
            spent += run_and_sense(())
            if escape := self._escape(self._legs[-1], limit - spent - 2, random):
                spent += run_and_sense(escape)
            modelling = self._boredom or self._creativity
            edges = self._edges(action, self._legs[-1].state)
            chain = _draw(_fitting(edges, limit - spent - modelling), random)
            # After an escape it senses even if it does nothing, or the log would be ambiguous.
            spent += run_and_sense(chain, sense=modelling and bool(chain or escape))
        success = bool(world.attempt())
        self.recall(Attempted(self.skill, success))
        return Result(success, spent, attempted=True)

    def perform(self, world: World, max_actions: int | None = None) -> Result:
        """Sense, prepare and attempt, and learn nothing."""
        limit = action_limit(self, max_actions)
        if limit == 1:
            return Result(bool(world.attempt()), 1, attempted=True)
        action = self._follow(self.clips.sensing)
        state = likeliest_state(self._vocabulary, world.sense(action))
        chain = self._follow(_fitting(self._edges(action, state), limit - 2))
        for behaviour in chain:
            world.run(behaviour)
        return Result(bool(world.attempt()), len(chain) + 2, attempted=True)

    def recall(self, event: Event) -> None:
        """Learn from an event of play, with any skill. One that is refused changes nothing."""
        match event:
            case Sensed(action, reading):
                self._vocabulary.sensing_action(action)
                self._sensed(_Leg(action, likeliest_state(self._vocabulary, reading)))
            case Ran(behaviour):
                if self._legs:
                    self._legs[-1].chain += (behaviour,)
            case Attempted(skill, success):
                if skill == self.skill:
                    self._attempted(bool(success))
                self._legs = []
            case Began():
                self._legs = []
            case _:
                raise BadInputError(f"{event!r} is not a Began, Sensed, Ran or Attempted event.")

    def _sensed(self, leg: _Leg) -> None:
        if leg.state:
            match self._legs:
                case [*_, _Leg(_, str(before), (behaviour,))]:
                    if behaviour in self._vocabulary.behaviours:
                        self._model.add(before, behaviour, leg.state)
            if self._creativity:
                self.clips.compose(leg.action, leg.state, self._model)
        self._legs = [*self._legs[-1:], leg]

    def _attempted(self, success: bool) -> None:
        self._attempts += 1
        if self._legs:
            # A reading just before the attempt only shows what the walk did.
            walk = self._legs[-1 if self._legs[-1].chain else 0]
            if walk.state and walk.chain in self._edges(walk.action, walk.state):
                self.clips.reward(walk.action, walk.state, walk.chain, success)
                self._last_met[walk.state] = self._attempts

    def _escape(self, here: _Leg, room: int, random: Random) -> Chain:
        """If bored, the confident path to the state whose behaviour is least settled."""
        if not (self._boredom and here.state):
            return ()

        def interest(state: str) -> float:
            return normalised_entropy(self._edges(here.action, state).values())

        if random.random() < IMMUNITY * interest(here.state):
            return ()
        desires = {
            path.behaviours: interest(end) * path.confidence + HASTE / (len(path.behaviours) + 1)
            for end, path in self._model.paths(here.state)
        }
        return max(_fitting(desires, room), key=desires.__getitem__, default=())

    def _edges(self, action: str, state: str | None) -> Mapping[Chain, float]:
        return self.clips.preparing[action][state] if state else {(): 1.0}

    def _main_edges(self) -> dict[str, dict[Chain, float]]:
        return self.clips.preparing[max(self.clips.sensing, key=self.clips.sensing.__getitem__)]

    def _follow(self, edges: Mapping[Clip, float]) -> Clip:
        least = max(edges.values()) if self._greedy else 0.0
        return _draw({clip: w for clip, w in edges.items() if w >= least}, self._performing)
