"""Measure the default player against the baselines, in abstract worlds."""

import argparse
import random
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import worlds
from baselines import SimpleLearner
from curves import Curve, Maker, Robot
from paper import PLAIN, PUBLISHED, paper
from parallel import Map, add_worker_options, mapping
from player_plots import Drawing, draw_by_actions
from worlds import AbstractWorld, Family, Rules

from devrobo.play import Event, Player, ProjectivePlayer, frozen_policy
from devrobo.skills.spread import at_once

MODEL_BASED: dict[str, Maker] = {"Player": Player, "Simple model-based": SimpleLearner}
PROJECTIVE: dict[str, Maker] = {
    "Projective, heaviest edges": PLAIN,
    "Projective, as published": PUBLISHED,
    "Projective, as published, with boredom": partial(PUBLISHED, boredom=True),
    "Projective, heaviest edges, boredom and creativity": ProjectivePlayer,
}
PROTOCOL: dict[str, Family] = {
    "6 behaviours": worlds.book,
    "20 behaviours": partial(worlds.book, size=20),
    "quarter turn among 10": partial(worlds.book, size=10, turns=(1,)),
}
FAMILIES: dict[str, Family] = {
    "2 states": partial(worlds.tangle, count=2),
    "10 states": partial(worlds.tangle, count=10),
    "50 states": partial(worlds.tangle, count=50),
    "long chain": worlds.chain,
    "dead ends": worlds.dead_ends,
    "scramblers": worlds.scramblers,
    "repeated misreadings": worlds.sticky,
}
SLOW_FAMILIES = {"50 states"}  # They take long to simulate, so they get half of the robots.

Curves = dict[str, dict[str, Curve]]


def _compare(
    methods: Mapping[str, Maker], families: Mapping[str, Family], seeds: range, each: Map
) -> Curves:
    """Print the actions to 90% of each method, and how many times the player's they are."""

    def measure(pair: tuple[str, str]) -> Curve:
        title, name = pair
        return Curve(methods[name], families[title], seeds[:: 2 if title in SLOW_FAMILIES else 1])

    curves: Curves = {title: {} for title in families}
    pairs = list(product(families, methods))  # A curve's robots stop together, so it is one job.
    for (title, name), curve in zip(pairs, each(measure, pairs), strict=True):
        curves[title][name], actions = curve, curve.actions_to_mastery
        times = actions / curves[title]["Player"].actions_to_mastery
        reached = f"{curve.success[-1]:.0%} after {curve.actions[-1]}"
        print(f"{title:22} {name:51} {actions:5.0f} {times:5.1f}×  {reached}", flush=True)
    return curves


def protocol(seeds: range, each: Map) -> Drawing:
    """Robot actions to 90% success on the book."""
    return partial(draw_by_actions, _compare(MODEL_BASED | PROJECTIVE, PROTOCOL, seeds, each))


def families(seeds: range, each: Map) -> Drawing:
    """Robot actions to 90% success in the generated worlds."""
    return partial(draw_by_actions, _compare(MODEL_BASED, FAMILIES, seeds, each))


def _after_training(family: Family, seed: int) -> tuple[float, float]:
    robot = Robot(Player, family, seed)
    while robot.world.actions < 300:
        robot.play()
    return robot.score(40), robot.exam.actions / robot.exam.placements


def trained(seeds: range, each: Map) -> None:
    """Success on the book, and the actions that a performance takes, after 300 actions of play."""
    for title, family in PROTOCOL.items():
        success, actions = np.mean(list(each(partial(_after_training, family), seeds)), axis=0)
        print(f"{title:22} {success:.1%} success, {actions:.1f} actions a performance")


def _is_right(player: Player, rules: Rules) -> bool:
    """Whether the frozen policy leads from every start to a good state."""
    policy = frozen_policy(player.knowledge())
    for state in rules.starts:
        for behaviour in policy[rules.states[state]].behaviours:
            state = rules.effects[behaviour][state]
        if state not in rules.good:
            return False
    return True


def _finished_on_the_book(seed: int, accuracy: float) -> tuple[Player, AbstractWorld]:
    generator = random.Random(seed)
    rules = replace(worlds.book(generator, size=4), sensing={"slide": accuracy})
    player = Player(rules.states, rules.behaviours, rules.sensing, seed)
    world = AbstractWorld(rules, generator.getrandbits(64))
    while not player.finished:
        player.rollout(world.place())
    return player, world


def _spread(actions: Sequence[int]) -> str:
    low, median, high = np.percentile(actions, [5, 50, 95])
    return f"median {median:.0f} actions (5% to 95%: {low:.0f} to {high:.0f})"


def _at_the_finish(accuracy: float, seed: int) -> tuple[bool, int]:
    player, world = _finished_on_the_book(seed, accuracy)
    return _is_right(player, world.rules), world.actions


def finishing(seeds: range, each: Map) -> None:
    """When play ends by itself on the book with three turns, and whether it has learned it."""
    for accuracy in (0.97, 1.0):
        right, spent = zip(*each(partial(_at_the_finish, accuracy), seeds), strict=True)
        print(f"sensing {accuracy:.0%}: right in {sum(right)} of {len(seeds)}, {_spread(spent)}")


def _finished_together(room: Callable[[int], int], seed: int) -> tuple[bool, int]:
    """As with workers: a rollout knows nothing of those that are under way when it begins."""
    generator = random.Random(seed)
    rules = replace(worlds.book(generator, size=4), sensing={"slide": 0.97})
    names, world = (rules.states, rules.behaviours, rules.sensing), AbstractWorld(rules, seed)
    leader, under_way = Player(*names), deque[list[Event]]()
    ended = 0
    while under_way or not leader.finished:
        while len(under_way) < room(ended) and not leader.finished:
            model = Mock(wraps=deepcopy(leader.model))
            Player(*names, generator.getrandbits(63), model=model).rollout(world.place())
            under_way.append([call.args[0] for call in model.observe.call_args_list])
        for event in under_way.popleft():
            leader.model.observe(event)
        ended += 1
    return _is_right(leader, rules), world.actions


def together(seeds: range, each: Map) -> None:
    """What play costs in robot actions, by the rollouts that are under way at once."""
    rooms = {"in turn": lambda _: 1, "as with workers": at_once, "always 4": lambda _: 4}
    for name, room in rooms.items():
        right, spent = zip(*each(partial(_finished_together, room), seeds), strict=True)
        print(f"{name:15} right in {sum(right)} of {len(seeds)}, {_spread(spent)}")


def _recovery(seed: int) -> int:
    player, world = _finished_on_the_book(seed, 0.97)
    broken = max(p.behaviours for p in frozen_policy(player.knowledge()).values())[0]
    world.rules = replace(world.rules, effects={**world.rules.effects, broken: range(4)})
    world.actions = 0
    while world.actions < 500 and not _is_right(player, world.rules):
        player.rollout(world.place())
    return world.actions


def surprise(seeds: range, each: Map) -> None:
    """Actions until the policy is right again, after a turn on which it relies stops working."""
    spent = list(each(_recovery, seeds))
    print(f"recovered in {sum(s < 500 for s in spent)} of {len(spent)}, {_spread(spent)}")


def speed(seeds: range, _: Map, history: Sequence[int] = (100, 100_000)) -> None:
    """The time to learn from an action and choose the next, with 50 states and 100 behaviours."""
    rules = worlds.tangle(random.Random(seeds[0]), count=50, size=100)
    for stored in history:
        player = Player(rules.states, rules.behaviours, rules.sensing)
        world = AbstractWorld(rules, seeds[0])
        for event in worlds.random_play(world, player.skill, stored):
            player.model.observe(event)
        start = time.process_time()
        while world.actions < stored + 300:
            player.rollout(world.place())
        each = (time.process_time() - start) / (world.actions - stored)
        print(f"after {stored} stored actions: {1000 * each:.1f} ms an action")


def main() -> None:
    """Run the measurements that the command line names."""
    measurements = (protocol, trained, families, paper, finishing, together, surprise, speed)
    known: dict[str, Callable[..., Drawing | None]] = {f.__name__: f for f in measurements}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurements", nargs="*", help=f"of {', '.join(known)}; by default all")
    parser.add_argument("--robots", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first robot")
    parser.add_argument("--plots", type=Path, help="draw the learning curves into this folder")
    add_worker_options(parser)
    arguments = parser.parse_args()
    if unknown := set(arguments.measurements) - set(known):
        parser.error(f"unknown measurement {unknown.pop()!r}; known: {', '.join(known)}")
    if arguments.robots < 2:
        parser.error("--robots must be at least 2")
    seeds = range(arguments.seed, arguments.seed + arguments.robots)
    with mapping(arguments) as each:
        for name in arguments.measurements or known:
            print(known[name].__doc__)
            draw = known[name](seeds, each)
            if draw and arguments.plots:
                draw(arguments.plots / f"learning_{name}.webp")


if __name__ == "__main__":
    main()
