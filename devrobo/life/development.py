"""The record of how the robot's knowledge has grown, stage by stage."""

from dataclasses import asdict, dataclass, replace

from devrobo.life.keys import DEVELOPMENT
from devrobo.memory.reader import MemoryReader
from devrobo.memory.writer import MemoryWriter

MOST_MILESTONES = 1000


@dataclass(frozen=True)
class Milestone:
    """What the robot knew after so many robot actions of learning, and what it had spent them on.

    Attributes:
        stage: One of sensing, play, symbols and planning.
        topic: A subject, the objects, or the skills that were practised.
    """

    robot_actions: int
    stage: str
    topic: str
    states: int
    operators: int
    categories: int
    rules: int


def read_development(memory: MemoryReader) -> list[Milestone]:
    """In order."""
    return [Milestone(**fields) for fields in memory.fact(DEVELOPMENT) or []]


def note_milestone(memory: MemoryWriter, new: Milestone) -> None:
    """A stretch in which nothing changes keeps its first milestone and its last."""
    known = read_development(memory)
    if known and known[-1].robot_actions == new.robot_actions:
        return
    if [replace(each, robot_actions=new.robot_actions) for each in known[-2:]] == [new, new]:
        known.pop()
    if len(known) >= MOST_MILESTONES:
        known = known[::2]
    memory.keep(DEVELOPMENT, [asdict(each) for each in [*known, new]])
