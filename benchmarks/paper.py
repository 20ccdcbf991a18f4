"""The paper's figure 2: how projective simulation learns the book, rollout by rollout."""

from collections import defaultdict
from functools import partial
from statistics import fmean, median

import worlds
from curves import Maker, Robot
from parallel import Map
from player_plots import Drawing, draw_by_rollouts
from worlds import Family

from devrobo.play import ProjectivePlayer

PLAIN = partial(ProjectivePlayer, boredom=False, creativity=False)
PUBLISHED = partial(PLAIN, greedy=False)
QUARTER_ONLY = partial(worlds.book, turns=(1,))
ROLLOUTS = 160
AROUND_FIRST_IDEA = range(-40, 81)


def _has_composed(robot: Robot) -> bool:
    assert isinstance(robot.learner, ProjectivePlayer)
    edges = robot.learner.clips.preparing["slide"][robot.rules.states[0]]
    return any(len(chain) > 1 for chain in edges)


def _life(method: Maker, family: Family, seed: int) -> tuple[list[float], int]:
    """A robot's success before each rollout, and the rollouts before it composed a behaviour."""
    robot, success, uncreative = Robot(method, family, seed), [], 0
    for _ in range(ROLLOUTS):
        success.append(robot.score(len(robot.rules.starts)))
        robot.play()
        uncreative += not _has_composed(robot)
    return success, uncreative


class Lives:
    """The success of many robots, against their rollouts."""

    def __init__(self, method: Maker, family: Family, seeds: range, each: Map = map) -> None:
        self._lives = list(each(partial(_life, method, family), seeds))
        self.first_idea = median(idea for _, idea in self._lives)
        """The rollouts after which half of the robots have composed a behaviour."""

    def mean(self, aligned: bool = False) -> dict[int, float]:
        """The mean success by rollout, counted from the start or from each one's first idea."""
        scores = defaultdict(list)
        for success, idea in self._lives:
            for rollout, score in enumerate(success, -idea if aligned else 0):
                if not aligned or rollout in AROUND_FIRST_IDEA:
                    scores[rollout].append(score)
        return {rollout: fmean(scores[rollout]) for rollout in sorted(scores)}


def paper(seeds: range, each: Map) -> Drawing:
    """The paper's figure 2: the success of projective simulation, after every 20th rollout."""
    drawn = Lives(partial(ProjectivePlayer, greedy=False), QUARTER_ONLY, seeds, each)
    heaviest = Lives(ProjectivePlayer, QUARTER_ONLY, seeds, each)
    panels = {
        "(a) Three turns": {
            "no extensions": Lives(PUBLISHED, worlds.book, seeds, each).mean(),
            "boredom": Lives(partial(PUBLISHED, boredom=True), worlds.book, seeds, each).mean(),
        },
        "(b) The quarter turn only": {
            "no extensions": Lives(PUBLISHED, QUARTER_ONLY, seeds, each).mean(),
            "boredom and creativity": drawn.mean(),
        },
        "(c) As (b), from each first composition": {
            "by the heaviest edges": heaviest.mean(aligned=True),
            "boredom and creativity": drawn.mean(aligned=True),
        },
    }
    for title, curves in panels.items():
        for name, curve in curves.items():
            points = (f"{rollout}: {curve[rollout]:.0%}" for rollout in curve if not rollout % 20)
            print(f"{title}, {name}.", *points, sep="  ")
    print(f"Half of the robots compose a behaviour within {drawn.first_idea:.0f} rollouts.")
    return partial(draw_by_rollouts, panels)
