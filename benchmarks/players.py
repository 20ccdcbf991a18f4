"""Measure the default player against the baselines, in abstract worlds."""

import argparse
import random
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np
import worlds
from baselines import SimpleLearner
from curves import MASTERY, Curve, Method, Robot
from matplotlib.figure import Figure
from worlds import AbstractWorld, Family, Rules

from devrobo.play import Player, ProjectivePlayer, frozen_policy

MODEL_BASED: dict[str, Method] = {"Player": Player, "Simple model-based": SimpleLearner}
PLAIN = partial(ProjectivePlayer, boredom=False, creativity=False)
PROJECTIVE: dict[str, Method] = {
    "Projective simulation, heaviest edges": PLAIN,
    "Projective simulation, as published": partial(PLAIN, greedy=False),
    "Projective simulation, with boredom": partial(PLAIN, greedy=False, boredom=True),
}
PROTOCOL: dict[str, Family] = {
    "6 behaviours": worlds.book,
    "20 behaviours": partial(worlds.book, size=20),
    "quarter turn among 10": partial(worlds.book, size=10, turns=(1,)),
}
# Each with the share of the robots that it gets, since large worlds take long to simulate.
FAMILIES: dict[str, tuple[Family, float]] = {
    "2 states": (partial(worlds.tangle, count=2), 1.0),
    "10 states": (partial(worlds.tangle, count=10), 0.25),
    "50 states": (partial(worlds.tangle, count=50), 0.05),
    "long chain": (worlds.chain, 0.15),
    "dead ends": (worlds.dead_ends, 0.25),
    "scramblers": (worlds.scramblers, 0.25),
    "repeated misreadings": (worlds.sticky, 0.5),
}


def _compare(title: str, methods: Mapping[str, Method], family: Family, seeds: range) -> None:
    """Print the actions to 90% of each method, and how many times the first one's they are."""
    spent = {name: Curve(m, family, seeds).actions_to_mastery for name, m in methods.items()}
    for name, actions in spent.items():
        print(f"{title:22} {name:38} {actions:6.0f} {actions / spent['Player']:6.1f}×", flush=True)


def protocol(seeds: range) -> None:
    """Robot actions to 90% success on the book."""
    for title, family in PROTOCOL.items():
        # Projective simulation runs one behaviour before the attempt, so it cannot chain turns.
        _compare(title, MODEL_BASED | ({} if "quarter" in title else PROJECTIVE), family, seeds)


def families(seeds: range) -> None:
    """Robot actions to 90% success in the generated worlds."""
    for title, (family, share) in FAMILIES.items():
        _compare(title, MODEL_BASED, family, seeds[: ceil(share * len(seeds))])


def trained(seeds: range) -> None:
    """Success on the book, and the actions that a performance takes, after 300 actions of play."""
    for title, family in PROTOCOL.items():
        robots = [Robot(Player, family, seed) for seed in seeds]
        for robot in robots:
            while robot.world.actions < 300:
                robot.play()
        success = np.mean([robot.score(40) for robot in robots])
        actions = np.mean([robot.exam.actions / robot.exam.placements for robot in robots])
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


def finishing(seeds: range) -> None:
    """When play ends by itself on the book with three turns, and whether it has learned it."""
    for accuracy in (0.97, 1.0):
        played = [_finished_on_the_book(seed, accuracy) for seed in seeds]
        right = sum(_is_right(player, world.rules) for player, world in played)
        spent = _spread([world.actions for _, world in played])
        print(f"sensing {accuracy:.0%}: right in {right} of {len(played)}, {spent}")


def surprise(seeds: range) -> None:
    """Actions until the policy is right again, after a turn on which it relies stops working."""
    spent = []
    for seed in seeds:
        player, world = _finished_on_the_book(seed, 0.97)
        broken = max(p.behaviours for p in frozen_policy(player.knowledge()).values())[0]
        world.rules = replace(world.rules, effects={**world.rules.effects, broken: range(4)})
        world.actions = 0
        while world.actions < 500 and not _is_right(player, world.rules):
            player.rollout(world.place())
        spent.append(world.actions)
    print(f"recovered in {sum(s < 500 for s in spent)} of {len(spent)}, {_spread(spent)}")


def speed(seeds: range, history: Sequence[int] = (100, 100_000)) -> None:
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


def plot(seeds: range, file: Path) -> None:
    """Draw the learning curves on the book."""
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    panels = figure.subplots(1, len(PROTOCOL), sharey=True)
    for panel, (title, family) in zip(panels, PROTOCOL.items(), strict=True):
        for name, method in (MODEL_BASED | PROJECTIVE).items():
            curve = Curve(method, family, seeds, limit=1000)
            panel.semilogx(curve.actions, curve.success, label=name)
        panel.axhline(MASTERY, color="grey", linestyle=":")
        panel.set(title=title, xlabel="robot actions of play", ylim=(0, 1))
    panels[0].set_ylabel("success of the frozen policy")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.savefig(file)


def main() -> None:
    """Run the measurements that the command line names."""
    known = {f.__name__: f for f in (protocol, trained, families, finishing, surprise, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurements", nargs="*", help=f"of {', '.join(known)}; by default all")
    parser.add_argument("--robots", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first robot")
    parser.add_argument("--plot", type=Path, help="draw the learning curves into this file")
    arguments = parser.parse_args()
    if unknown := set(arguments.measurements) - set(known):
        parser.error(f"unknown measurement {unknown.pop()!r}; known: {', '.join(known)}")
    if arguments.robots < 2:
        parser.error("--robots must be at least 2")
    seeds = range(arguments.seed, arguments.seed + arguments.robots)
    for name in arguments.measurements or ([] if arguments.plot else known):
        print(known[name].__doc__)
        known[name](seeds)
    if arguments.plot:
        plot(seeds, arguments.plot)


if __name__ == "__main__":
    main()
