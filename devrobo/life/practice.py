"""Practice by planning: go where a behaviour or a skill is in doubt, try it, and sense again."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from devrobo.errors import DevroboError, ErrorCode
from devrobo.life.abilities import Experiment
from devrobo.life.pddl import symbol
from devrobo.life.world import LifeWorld
from devrobo.memory.records import Purpose
from devrobo.planning import to_text
from devrobo.skills.playing import Playing

PATIENCE = 4  # Placements in a row from which no experiment is reached, after which it is over.
MOST_TRIES = 8  # Of one experiment. Two states that feel alike may keep it in doubt for ever.
AT_ONCE = 30  # Experiments that one plan chooses among.
DEAD_ENDS = (ErrorCode.UNSOLVABLE, ErrorCode.FAILED, ErrorCode.OBJECT_NOT_FOUND)


@dataclass
class Practice:
    """Raises `SpentError` when the pursuit's limits end it.

    Attributes:
        actions: The behaviours and skills to practise.
        revise: Takes in the new traces of all subjects.
        again: Experiments to make once, even if nothing about them is in doubt.
    """

    playing: Playing
    actions: Collection[str]
    revise: Callable[[], object]
    again: list[Experiment] = field(default_factory=list)
    _tries: Counter[str] = field(default_factory=Counter)

    def run(self) -> bool:
        """Practise until nothing within reach is in doubt. True if nothing else is either."""
        idle = 0
        while idle < PATIENCE and self._wanted(self.playing.means.abilities().experiments):
            self.playing.place(None)
            tried = self._tries.total()
            try:
                self._experiment(LifeWorld(self.playing.actor("", Purpose.PLAY, None)))
            except DevroboError as error:
                if error.code not in DEAD_ENDS:
                    raise
                self.playing.means.park()
            self.revise()
            idle = 0 if self._tries.total() > tried else idle + 1
        return idle < PATIENCE

    def _experiment(self, world: LifeWorld) -> None:
        """With the objects as they lie. Each plan leads to whichever experiment is nearest."""
        while wanted := self._wanted(world.abilities.experiments)[:AT_ONCE]:
            situations = [[symbol(*each) for each in e.situation.items()] for e in wanted]
            world.pursue(to_text(("or", *(("and", *facts) for facts in situations)))).run()
            chosen = next(e for e in wanted if e.situation.items() <= world.states.items())
            self._tries[str(chosen)] += 1
            self.again = [experiment for experiment in self.again if experiment != chosen]
            world.carry_out(chosen.action)
            world.recall()

    def _wanted(self, experiments: list[Experiment]) -> list[Experiment]:
        mine = [experiment for experiment in experiments if experiment.action in self.actions]
        return [e for e in [*self.again, *mine] if self._tries[str(e)] < MOST_TRIES]
